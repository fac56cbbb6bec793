// Reads a published site's files in the browser.
import { askApi, renderAnswer } from '@/lib/api/ask';
import { remembered } from '@/lib/domain/collections';
import { noFacts } from '@/lib/domain/fact-keys';
import { snapshotHeaderSchema, type Snapshot } from '@/lib/domain/facts';
import { SITE_FILES, type SiteState } from '@/lib/domain/site-files';
import type { Run } from '@/lib/domain/source';
import { dayOf } from '@/lib/domain/wording';
import { SnapshotIndex } from '@/lib/answers/context';
import { unpack } from '@/lib/domain/packed';
import { requestFor, type Site } from './request';

/** The site's own path on its host, which is empty at the root. */
export const BASE = new URL(import.meta.url).pathname.split(`${SITE_FILES.assets}/`)[0] ?? '';

async function read<T>(path: string): Promise<T> {
  const response = await fetch(BASE + path, { cache: 'no-cache' });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return (await response.json()) as T;
}

async function readSnapshot(id: string): Promise<SnapshotIndex | null> {
  if (!snapshotHeaderSchema.shape.id.safeParse(id).success) return null;
  const response = await fetch(`${BASE}${SITE_FILES.snapshot(id)}?v=${BUILD_ID}`);
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(`snapshot ${id} answered ${response.status}`);
  const text = new Response(response.body?.pipeThrough(new DecompressionStream('gzip'))).text();
  // While a site is being upgraded, a host's cache may still have a file that lacks a collection.
  return new SnapshotIndex({ ...noFacts(), ...unpack<Snapshot>(await text) });
}

const snapshots = new Map<string, Promise<SnapshotIndex | null>>();

const lookups: Site['lookups'] = {
  async snapshot(id) {
    const reading = remembered(snapshots, id, () => readSnapshot(id));
    // A read that gave nothing is tried again the next time.
    if (!(await reading.catch(() => null))) snapshots.delete(id);
    return reading;
  },
  runs: async (limit) => (await read<Run[]>(SITE_FILES.runs)).slice(0, limit),
  events: () => Promise.reject(new Error('the feeds are files')),
};

export const siteNow = async (): Promise<Site> => ({
  state: await read<SiteState>(SITE_FILES.state),
  lookups,
  day: dayOf(new Date()),
});

export const siteAsRendered = async (): Promise<Site> => ({
  state: await read<SiteState>(SITE_FILES.renderedState),
  lookups,
});

/** What a server's API would answer. `href` may start with the site's own path. */
export async function answerApi(href: string): Promise<string> {
  const target = href.startsWith(`${BASE}/api/`) ? href.slice(BASE.length) : href;
  const request = await requestFor(target, await siteNow());
  if (request.problem) throw new Error(request.problem.message);
  const { answer, format } = askApi(request);
  return renderAnswer(answer, format);
}
