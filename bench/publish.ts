import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { noFacts, releaseKey } from '@/lib/domain/fact-keys';
import { SITE_FILES } from '@/lib/domain/site-files';
import { HistoryFile } from '@/lib/store/history-file';
import { changedFiles, filesIn, temporaryFolder } from '@/test/support/folders';
import { installation } from '@/test/support/product';
import { sum, timed } from './support/measure';
import { command } from './support/product';
import { against, megabytes, type Result } from './support/results';

/** Each publish has a new data folder, so that no cache helps it. */
const publish = (site: string): Promise<number> =>
  timed(() => command(['publish', site, '--url', 'https://example.org/etcd-skew'], installation()));

const bytesOf = (files: Iterable<Buffer | undefined>): number =>
  sum([...files].map((bytes) => bytes?.length ?? 0));

const size = (work: string, figures: string, bytes: number, atMost: number): Result => ({
  work,
  figures,
  value: bytes / 1e6,
  unit: ' MB',
  target: { atMost },
});

const snapshotsIn = (site: string): number => readdirSync(join(site, 'at')).length;

/** Adds a copy of a bundled release as a later patch. The next publish judges it, which makes one snapshot more. */
async function addSnapshot(site: string): Promise<void> {
  const file = join(site, SITE_FILES.history);
  const history = await HistoryFile.open(file);
  const { releases = [], judgements = [] } = history.newest ?? {};
  const release = releases.find(({ ref }) => /^v\d+\.\d+\.1$/.test(ref));
  const judgement = release && judgements.find((each) => releaseKey(each) === releaseKey(release));
  if (!judgement) throw new Error('the bundled data has no release to copy');
  const ref = `${release.ref}00`;
  const takenAt = new Date().toISOString();
  await history.write((writer) =>
    writer.append({
      header: { id: 'added', takenAt, origin: 'ingest', failingSources: [] },
      put: { ...noFacts(), releases: [{ ...release, ref }], judgements: [{ ...judgement, ref }] },
      withdrawn: [],
      events: [],
    }),
  );
  await history.saveAs(file, history);
}

export async function benchPublish(): Promise<Result[]> {
  const site = temporaryFolder();
  const firstMs = await publish(site);
  const first = filesIn(site);
  const againMs = await publish(site);
  const again = filesIn(site);
  const changed = changedFiles(first, again);
  const [whole, rewritten] = [
    bytesOf(first.values()),
    bytesOf(changed.map((name) => again.get(name))),
  ];
  await addSnapshot(site);
  await publish(site);
  const [grown, added] = [bytesOf(filesIn(site).values()), snapshotsIn(site) - 1];
  return [
    size('a published site of all bundled data', `${first.size} files`, whole, 300),
    size(
      'its growth with each snapshot',
      `${megabytes(whole)}, then ${megabytes(grown)} with ${added} more`,
      (grown - whole) / added,
      1,
    ),
    {
      work: 'a publish with no change, against the first',
      figures: against(againMs, firstMs),
      value: againMs / firstMs,
      unit: '×',
      target: { atMost: 0.2 },
    },
    {
      work: 'the share of the site that it rewrites',
      figures: `${changed.length} files, ${megabytes(rewritten)}`,
      value: (100 * rewritten) / whole,
      unit: '%',
      target: { atMost: 1 },
    },
  ];
}
