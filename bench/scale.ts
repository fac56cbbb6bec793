import { noFacts } from '@/lib/domain/fact-keys';
import { Snapshots } from '@/lib/store/snapshots';
import type { Install } from '@/test/support/install';
import { generatedHistory } from './support/history';
import { median, repeated, sum, timed } from './support/measure';
import {
  command,
  download,
  readingKubernetes,
  runLengths,
  serving,
  uncachedPages,
} from './support/product';
import { ratio, type Result } from './support/results';

const ROUNDS = 5;
const SNAPSHOTS = 1000;
const RELEASES_A_SNAPSHOT = 5;

/** Writes snapshots straight to the store, since so many runs would take minutes. Returns their ids. */
async function addSnapshots(install: Install, count: number): Promise<string[]> {
  const { releases, judgements, takenAt } = await install.newest();
  return install.withDatabase((database) =>
    new Snapshots(database).write(async (writer) => {
      for (let added = 0; added < count; added++) {
        const seq = writer.ids.length;
        const from = (seq * RELEASES_A_SNAPSHOT) % (releases.length - RELEASES_A_SNAPSHOT);
        const some = <T>(items: T[]): T[] => items.slice(from, from + RELEASES_A_SNAPSHOT);
        await writer.append({
          header: { id: `snapshot${seq}`, takenAt, origin: 'ingest', failingSources: [] },
          put: { ...noFacts(), releases: some(releases), judgements: some(judgements) },
          withdrawn: [],
          events: [],
        });
      }
      return writer.ids.slice(-count);
    }),
  );
}

/** Times the five uncached pages, and the matrix of each snapshot that is not yet in memory. */
function pageTimes(
  install: Install,
  snapshots: readonly string[] = [],
): Promise<Record<'live' | 'frozen', number>> {
  return serving(install.env, async ({ url }) => {
    const timeOf = (path: string): Promise<number> => timed(() => download(url + path));
    const live = await repeated(ROUNDS, (round) => uncachedPages(url, round));
    const frozen = await repeated(snapshots.length, (at) => timeOf(`/at/${snapshots[at] ?? ''}`));
    return { live: median(live), frozen: median(frozen) };
  });
}

async function ingested(scale: number): Promise<{ install: Install; ms: number }> {
  const install = readingKubernetes(generatedHistory(scale));
  await command(['ingest'], install.env);
  return { install, ms: sum(await runLengths(install)) };
}

export async function benchScale(): Promise<Result[]> {
  const [today, larger] = [await ingested(1), await ingested(4)];
  const past = async (count: number): Promise<string[]> =>
    (await addSnapshots(today.install, count)).slice(-ROUNDS - 1, -1);
  const few = await pageTimes(today.install, await past(ROUNDS + 1));
  const many = await pageTimes(today.install, await past(SNAPSHOTS));
  const large = await pageTimes(larger.install);
  return [
    ratio('an ingest of 4,000 tags, against 1,000', larger.ms, today.ms, 5),
    ratio('five uncached pages at 4,000 tags, against 1,000', large.live, few.live, 5),
    ratio('five uncached pages after 1,000 more snapshots', many.live, few.live, 2),
    ratio("a permalink's first visit after 1,000 more snapshots", many.frozen, few.frozen, 2),
  ];
}
