import type { IncomingMessage } from 'node:http';
import { visits, type Lookups, type Visit } from '@/lib/api/visit';
import { enabledProjectIds } from '@/lib/config/config';
import type { Settings } from '@/lib/config/settings';
import { UserError } from '@/lib/domain/errors';
import { daySchema } from '@/lib/domain/scalars';
import { dayOf } from '@/lib/domain/wording';
import { frozenScene, liveScene, momentOf, quoted, type Scene } from '@/lib/views/scene';
import { addressOf, type Address } from './address';
import { CORS_HEADERS, IMMUTABLE, SAFETY_HEADERS } from './headers';
import { METRICS_TYPE, metricsOf } from './metrics';
import type { Renderer } from './next-renderer';
import { PageCache, toPage, type Page } from './page-cache';
import type { LiveState, SiteState } from './site-state';

export interface SiteParts {
  settings: Settings;
  state: SiteState;
  render: Renderer;
  lookups: Lookups;
}

const SHOWS_RUNS = /^(?:\/api\/v1)?\/status$/;
const IGNORED_PARAMETERS = /^(?:utm_|fbclid$|gclid$)/;

/** Chooses the snapshot for each request, and keeps what Next renders from it. */
export class Site {
  private readonly cache = new PageCache();

  constructor(private readonly parts: SiteParts) {}

  async isReady(): Promise<boolean> {
    return !(await this.parts.state.current()).isDatabaseDown;
  }

  async metrics(): Promise<Page> {
    const live = await this.parts.state.current();
    const text = await metricsOf(this.liveScene(live), live.health, this.cache.bytes);
    return toPage(
      200,
      { ...SAFETY_HEADERS, 'content-type': METRICS_TYPE, 'cache-control': 'no-store' },
      Buffer.from(text),
    );
  }

  async page(request: IncomingMessage): Promise<Page> {
    const address = addressOf(request, this.parts.settings.publicUrl);
    const { url, origin, at } = address;
    for (const name of [...url.searchParams.keys()])
      if (IGNORED_PARAMETERS.test(name)) url.searchParams.delete(name);
    const live = await this.parts.state.current();
    const render = (): Promise<Page> => this.render(request, address, live);

    if (url.pathname.startsWith('/_next/static/')) return this.cache.get(url.pathname, render);
    if (request.headers.rsc !== undefined || SHOWS_RUNS.test(url.pathname)) return render();
    const version = at === null ? `live ${live.stamp} ${dayOf(new Date())}` : `at ${at}`;
    return this.cache.get(`${origin}${url.pathname}${url.search} ${version}`, render);
  }

  private liveScene({ index, health }: LiveState): Scene {
    const failing = health.filter(({ state }) => state === 'failing').map(({ id }) => id);
    return liveScene(
      index,
      dayOf(new Date()),
      enabledProjectIds(this.parts.settings.config),
      failing,
    );
  }

  private async frozenScene(id: string, on: string | null): Promise<Scene | UserError> {
    if (on !== null && !daySchema.safeParse(on).success)
      return new UserError(`on: ${quoted(on)} is not a date such as 2026-08-23.`);
    // An outage must not read as "this link is dead".
    const index = await this.parts.state.snapshot(id).catch(() => undefined);
    if (index === undefined)
      return new UserError(
        'The database cannot be reached, so this snapshot cannot be read now. Try again shortly.',
        'unavailable',
      );
    return index
      ? frozenScene(index, on)
      : new UserError(
          `There is no snapshot ${quoted(id)} here. The link may be cut short, or from another installation.`,
          'not-found',
        );
  }

  private async render(
    request: IncomingMessage,
    { url, origin, at, isData }: Address,
    live: LiveState,
  ): Promise<Page> {
    const on = url.searchParams.get('on');
    const frozen = at === null ? null : await this.frozenScene(at, on);
    const isFrozen = frozen !== null && !(frozen instanceof UserError);
    const scene = isFrozen ? frozen : this.liveScene(live);
    let pageStatus: number | undefined;
    const visit: Visit = {
      url,
      origin,
      scene,
      moment: isFrozen ? { snapshot: scene.index.facts.id, on } : momentOf(scene),
      isFrozen,
      problem: frozen instanceof UserError ? frozen : null,
      health: live.health,
      isDatabaseDown: live.isDatabaseDown,
      revision: `${live.stamp}-${scene.day}`,
      lookups: this.parts.lookups,
      setStatus: (status) => (pageStatus = status),
    };

    const rendered = await visits.run(visit, () =>
      this.parts.render(url.pathname + url.search, request.headers),
    );
    if (isData && rendered.status >= 500 && !visit.problem)
      throw new Error(`${url.pathname} failed`);
    const status = rendered.status === 200 ? (pageStatus ?? 200) : rendered.status;
    // A frozen page's facts never change, but its scripts do with each release.
    const isFinal =
      status === 200 && ((isFrozen && isData) || url.pathname.startsWith('/_next/static/'));
    const headers = {
      ...SAFETY_HEADERS,
      ...(isData && CORS_HEADERS),
      ...rendered.headers,
      'cache-control': isFinal ? IMMUTABLE : 'no-cache',
    };
    return toPage(status, headers, rendered.body);
  }
}
