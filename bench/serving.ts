import type { DatabaseKind } from '@/test/support/install';
import type { Served } from '@/test/support/product';
import { listen } from '@/test/support/registry-http';
import { generatedHistory } from './support/history';
import { peakBytes } from './support/measure';
import {
  command,
  download,
  MATRIX_JSON,
  MATRIX_PAGE,
  readingKubernetes,
  serving,
} from './support/product';
import { against, type Result } from './support/results';
import { load } from './support/wrk';

const SECONDS = 3;
const LONGEST_INGEST_SECONDS = 60;
const MEMORY_LIMITS_MB: Readonly<Record<DatabaseKind, number>> = { embedded: 700, postgres: 450 };

async function rateOf(name: string, url: string): Promise<Result> {
  const { type, body } = await download(url);
  const headers = { 'content-type': type, 'content-length': body.length };
  const bare = await listen((_, response) => response.writeHead(200, headers).end(body));
  const ceiling = await load(bare.url, SECONDS).finally(() => bare.close());
  const ours = await load(url, SECONDS);
  return {
    work: `${name} (${Math.round(body.length / 1000)} kB), against bare \`node:http\``,
    figures: `${Math.round(ours.perSecond)} against ${Math.round(ceiling.perSecond)} a second`,
    value: (100 * ours.perSecond) / ceiling.perSecond,
    unit: '%',
    target: { atLeast: 4 },
  };
}

/** Fills the page cache, and renders each kind of page. */
async function browse({ url }: Served): Promise<void> {
  const pages = [
    '/kubernetes/history',
    '/advisories',
    '/status',
    '/cozystack',
    '/feed.atom',
    '/preview.png',
    '/api/v1/projects/kubernetes/releases',
  ];
  for (let minor = 12; minor < 36; minor++) {
    pages.push(`/kubernetes/1.${minor}`);
    for (let patch = 0; patch < 8; patch++) pages.push(`/kubernetes/v1.${minor}.${patch}`);
  }
  for (const page of pages) await download(url + page);
}

async function onDatabase(kind: DatabaseKind): Promise<Result[]> {
  const install = await readingKubernetes(kind, generatedHistory());
  install.configure({ baseline: true, projects: undefined });
  const ingest = (): Promise<void> => command(['ingest'], install.env);
  return serving(install.env, async (site) => {
    const results: Result[] = [];
    if (kind === 'embedded') {
      const page = site.url + MATRIX_PAGE;
      await load(page, 1);
      const idle = await load(page, SECONDS);
      const busy = await load(page, LONGEST_INGEST_SECONDS, ingest);
      results.push(
        await rateOf('matrix page', page),
        await rateOf('matrix JSON', site.url + MATRIX_JSON),
        {
          work: "the matrix's p99 during a first ingest, against idle",
          figures: against(busy.p99Ms, idle.p99Ms),
          value: busy.p99Ms / idle.p99Ms,
          unit: '×',
          target: { atMost: 5 },
        },
      );
    } else {
      await ingest();
      await load(site.url + MATRIX_PAGE, SECONDS);
    }
    await browse(site);
    return results.concat({
      work: `peak memory of a serving process, ${kind}`,
      figures: 'an ingest, load and 220 pages',
      value: peakBytes(site.child.pid) / 1e6,
      unit: ' MB',
      target: { atMost: MEMORY_LIMITS_MB[kind] },
    });
  });
}

export const benchServing = async (): Promise<Result[]> => [
  ...(await onDatabase('embedded')),
  ...(await onDatabase('postgres')),
];
