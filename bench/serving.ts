import { temporaryFolder } from '@/test/support/folders';
import { installation, type Env, type Served } from '@/test/support/product';
import { listen } from '@/test/support/registry-http';
import { whileCrawled } from './support/crawl';
import { generatedEtcdSources } from './support/etcd-sources';
import { generatedHistory } from './support/history';
import { peakBytes, repeated, run, timed } from './support/measure';
import {
  command,
  download,
  MATRIX_PAGE,
  RELEASES_JSON,
  serving,
  uncachedPages,
} from './support/product';
import { forBoth, inTurns, NO_WORSE, type Both } from './support/released';
import { megabytes, ratio, type Result } from './support/results';
import { load } from './support/wrk';

const ROUNDS = { permalink: 5, uncached: 31, cached: 11 };
const LONGEST_INGEST_SECONDS = 120;

/** An installation whose first server has come and gone. */
interface Site {
  env: Env;
  root: string;
  peak: number;
  p99: Record<'idle' | 'ingesting', number>;
  pastSnapshots: string[];
}

type Open = Site & Served;

/** Fills the page cache, and renders each kind of page. */
async function browse({ url }: Served): Promise<void> {
  const pages = [
    '/kubernetes/history',
    '/advisories',
    '/status',
    '/cozystack',
    '/feed.atom',
    '/preview.png',
  ];
  for (let minor = 12; minor < 36; minor++) {
    pages.push(`/kubernetes/1.${minor}`);
    for (let patch = 0; patch < 8; patch++) pages.push(`/kubernetes/v1.${minor}.${patch}`);
  }
  // The largest answer comes last, on top of all the rest.
  for (const page of [...pages, RELEASES_JSON]) await download(url + page);
}

/** The very first start takes the most memory. Each later run reads one new tag, and so makes a snapshot. */
async function firstLife(root: string, etcdSources: object): Promise<Site> {
  const mirror = temporaryFolder();
  await run('git', ['clone', '-q', '--mirror', generatedHistory(), mirror]);
  const env = installation({
    mirrors: { 'github.com/kubernetes/kubernetes': mirror, ...etcdSources },
  });
  async function addSnapshot(round: number): Promise<string> {
    await run('git', ['tag', `v1.34.${100 + round}`, 'release-1.34'], mirror);
    const log = await command(['ingest', '--project', 'kubernetes'], env, root);
    const id = /published snapshot (\w+)/.exec(log)?.[1];
    if (!id) throw new Error(`a run made no snapshot: ${log}`);
    return id;
  }
  async function live(server: Served): Promise<Site> {
    const page = server.url + MATRIX_PAGE;
    // The first render can take longer than the warm-up, and must not count as idle time.
    await download(page);
    await load(page, 1);
    const idle = await load(page, 2);
    const busy = await load(page, LONGEST_INGEST_SECONDS, async () => {
      await command(['ingest'], env, root);
      await download(page);
    });
    await browse(server);
    const [peak, p99] = [peakBytes(server.child.pid), { idle: idle.p99Ms, ingesting: busy.p99Ms }];
    const ids = await repeated(ROUNDS.permalink + 1, addSnapshot);
    return { env, root, peak, p99, pastSnapshots: ids.slice(0, -1) };
  }
  return serving(env, live, root);
}

const rate = (work: string, ours: number, other: number, atLeast: number): Result => ({
  work,
  figures: `${Math.round(ours)} against ${Math.round(other)} a second`,
  value: (100 * ours) / other,
  unit: '%',
  target: { atLeast },
});

async function bareRate(url: string): Promise<number> {
  const { type, body } = await download(url);
  const headers = { 'content-type': type, 'content-length': body.length };
  const bare = await listen((_, response) => response.writeHead(200, headers).end(body));
  return (await load(bare.url, 3).finally(() => bare.close())).perSecond;
}

async function sideBySide(both: Both<Open>): Promise<Result[]> {
  const uncached = await inTurns(ROUNDS.uncached, both, ({ url }, round) =>
    uncachedPages(url, round),
  );
  const permalink = await inTurns(ROUNDS.permalink, both, ({ url, pastSnapshots }, round) =>
    timed(() => download(`${url}/at/${pastSnapshots[round] ?? ''}`)),
  );
  const cached = await inTurns(
    ROUNDS.cached,
    both,
    async ({ url }) => (await load(url + MATRIX_PAGE, 1)).perSecond,
  );
  const bare = await bareRate(both.ours.url + MATRIX_PAGE);
  return [
    ratio("a permalink's first visit, against 0.2.0", permalink.ours, permalink.released, 1.5),
    ratio('five uncached pages, against 0.2.0', uncached.ours, uncached.released, NO_WORSE),
    rate(
      'the cached matrix, against 0.2.0',
      cached.ours,
      cached.released,
      Math.round(100 / NO_WORSE),
    ),
    rate('the cached matrix, against bare `node:http`', cached.ours, bare, 50),
    await whileCrawled(both.ours),
  ];
}

const reopened = <T>(site: Site, work: (open: Open) => Promise<T>): Promise<T> =>
  serving(site.env, (server) => work({ ...site, ...server }), site.root);

export async function benchServing(): Promise<Result[]> {
  const etcdSources = generatedEtcdSources();
  const sites = await forBoth((root) => firstLife(root, etcdSources));
  const [{ peak, p99 }, releasedPeak] = [sites.ours, sites.released.peak];
  return [
    ...(await reopened(sites.ours, (ours) =>
      reopened(sites.released, (released) => sideBySide({ ours, released })),
    )),
    ratio("the matrix's p99 during a first ingest, against idle", p99.ingesting, p99.idle, 5),
    {
      work: "a server's peak memory, against 0.2.0",
      figures: `${megabytes(peak)} against ${megabytes(releasedPeak)}`,
      value: peak / releasedPeak,
      unit: '×',
      target: { atMost: NO_WORSE },
    },
  ];
}
