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
  return [
    {
      work: 'a published site of all bundled data',
      figures: `${first.size} files`,
      value: whole / 1e6,
      unit: ' MB',
      target: { atMost: 300 },
    },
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
