import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { chooseSnapshot, parseAddress } from '@/lib/answers/address';
import type { Lookups, MonitoringPath } from '@/lib/answers/request-context';
import { enabledProjectIds } from '@/lib/config/config';
import type { Settings } from '@/lib/config/settings';
import { errorMessage, INTERNAL_ERROR, UserError } from '@/lib/domain/errors';
import { SHOWS_RUNS } from '@/lib/domain/links';
import { dayOf } from '@/lib/domain/wording';
import { lastReadOf } from '@/lib/rules/age';
import { liveContext, type ViewContext } from '@/lib/answers/context';
import { originOf } from './origin';
import type { LiveData } from './live-data';
import type { Logger } from './logger';
import { METRICS_TYPE, metricsOf } from './metrics';
import type { Render } from './next';
import { failure, reply, type Reply } from './replies';

/** How long the cache waits for each of these before it repeats the last answer. */
export const PROBES = { '/healthz': 250, '/readyz': 250, '/metrics': 5000 };
const METRICS_PATIENCE_MS = 1000;

export interface AppParts {
  live: LiveData;
  render: Render;
  lookups: Lookups;
  /** Where the server listens, for a request that names no host. */
  address: string;
}

/** Answers HTTP requests: it chooses the snapshot for each one, and has Next render from that. */
export class App {
  private parts: AppParts | undefined;
  private onOpen: (parts: AppParts) => void = () => undefined;
  private readonly opened = new Promise<AppParts>((resolve) => (this.onOpen = resolve));

  constructor(
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {}

  /** Until this is called, the probes say that it is starting and other requests wait. */
  open(parts: AppParts): void {
    this.onOpen((this.parts = parts));
  }

  readonly handle: RequestListener = (request, response) => {
    this.answer(request, response)
      .catch((error: unknown) => {
        if (error instanceof UserError) return failure(error.status, error);
        this.logger.error(errorMessage(error));
        return failure(500, INTERNAL_ERROR);
      })
      .then((own) => own && response.writeHead(own.status, own.headers).end(own.body))
      .catch(() => response.destroy());
  };

  /** Returns null when Next has answered. */
  private async answer(request: IncomingMessage, response: ServerResponse): Promise<Reply | null> {
    if (request.method === 'OPTIONS') return reply(204, '');
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      const message = 'The site is read-only: use GET.';
      return failure(405, { code: 'method-not-allowed', message }, { allow: 'GET, HEAD, OPTIONS' });
    }
    const path = request.url?.split('?')[0];
    switch (path) {
      case '/healthz':
      case '/readyz':
        await this.parts?.live.refresh();
        return this.probe(path);
      case '/metrics':
        await Promise.race([(await this.opened).live.refresh(), sleep(METRICS_PATIENCE_MS)]);
        return this.metrics(Number(request.headers['x-cache-bytes'] ?? 0));
    }
    await this.render(request, response);
    return null;
  }

  /** Answers from what was last read of the database. */
  private async probe(path: MonitoringPath): Promise<Reply> {
    if (path === '/metrics') return this.metrics(0);
    return path === '/healthz' ? this.liveness() : this.readiness();
  }

  /** A database that is away does not count, since a restart would not bring it back. */
  private liveness(): Reply {
    return this.parts?.live.isWorkerSilent
      ? failure(503, { code: 'unavailable', message: 'The database thread stopped answering.' })
      : reply(200, 'ok\n');
  }

  /** Its ETag is the revision, by which the cache knows when its pages are out of date. */
  private readiness(): Reply {
    if (!this.parts) return failure(503, { code: 'unavailable', message: 'Still starting.' });
    const { live } = this.parts;
    const headers = { etag: `"${live.revision}"` };
    return live.isDatabaseDown
      ? failure(503, { code: 'unavailable', message: 'The database cannot be reached.' }, headers)
      : reply(200, 'ok\n', headers);
  }

  private async metrics(cacheBytes: number): Promise<Reply> {
    const { live } = await this.opened;
    const text = await metricsOf(this.liveContext(live), live.health, cacheBytes);
    return reply(200, text, { 'content-type': METRICS_TYPE });
  }

  private async render(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const asked = parseAddress(request.url ?? '');
    const { live, render, lookups, address } = await this.opened;
    const chosen = await chooseSnapshot(asked, lookups, () => this.liveContext(live));

    if (request.headers.rsc !== undefined || SHOWS_RUNS.includes(asked.url.pathname))
      response.setHeader('cdn-cache-control', 'no-store');
    else if (chosen.isFrozen) response.setHeader('cdn-cache-control', 'immutable');

    await render(request, response, {
      ...chosen,
      origin: this.settings.publicUrl ?? originOf(request.headers) ?? address,
      health: live.health,
      storageProblem: live.storageProblem,
      isDatabaseDown: live.isDatabaseDown,
      revision: live.revision,
      lookups,
      probe: async (path) => (await this.probe(path)).body,
      setStatus: (status) => (response.statusCode = status),
    });
  }

  private liveContext({ index, health }: LiveData): ViewContext {
    const failing = health.filter(({ state }) => state === 'failing').map(({ id }) => id);
    const projects = enabledProjectIds(this.settings.config);
    return liveContext(
      index,
      dayOf(new Date()),
      projects,
      failing,
      lastReadOf(index.facts, health),
    );
  }
}
