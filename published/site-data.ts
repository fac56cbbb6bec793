// Reads a published site's files in the browser.
import { askApi, renderAnswer } from '@/lib/api/ask';
import { remembered } from '@/lib/domain/collections';
import { snapshotHeaderSchema } from '@/lib/domain/facts';
import { SITE_FILES, type SiteState } from '@/lib/domain/site-files';
import type { Run } from '@/lib/domain/source';
import { dayOf } from '@/lib/domain/wording';
import { SnapshotIndex } from '@/lib/answers/context';
import { snapshotReader } from './join-snapshot';
import { requestFor, type Site } from './request';

/** The site's own path on its host, which is empty at the root. */
export const BASE = new URL(import.meta.url).pathname.split(`${SITE_FILES.assets}/`)[0] ?? '';

async function read<T>(path: string): Promise<T> {
  const response = await fetch(BASE + path, { cache: 'no-cache' });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return (await response.json()) as T;
}

const readJoined = snapshotReader((path) => fetch(`${BASE}${path}?v=${BUILD_ID}`));

const listed = new WeakMap<SnapshotIndex, string[]>();
const listedIn: Site['listedIn'] = (index) => listed.get(index) ?? [];

async function readSnapshot(id: string): Promise<SnapshotIndex | null> {
  const joined = snapshotHeaderSchema.shape.id.safeParse(id).success && (await readJoined(id));
  if (!joined) return null;
  const index = new SnapshotIndex(joined.snapshot);
  listed.set(index, joined.projects);
  return index;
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
  listedIn,
  day: dayOf(new Date()),
});

export const siteAsRendered = async (): Promise<Site> => ({
  state: await read<SiteState>(SITE_FILES.renderedState),
  lookups,
  listedIn,
});

/** What a server's API would answer. `href` may start with the site's own path. */
export async function answerApi(href: string): Promise<string> {
  const target = href.startsWith(`${BASE}/api/`) ? href.slice(BASE.length) : href;
  const request = await requestFor(target, await siteNow());
  if (request.problem) throw new Error(request.problem.message);
  const { answer, format } = askApi(request);
  return renderAnswer(answer, format);
}
