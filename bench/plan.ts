import { installation } from '@/test/support/product';
import { median, repeated, timed } from './support/measure';
import { download, serving } from './support/product';
import { releasedRoot } from './support/released';
import { against, type Result } from './support/results';

const ROUNDS = 5;
const BEFORE_PLANS = 'c1f99f6';
const LONGEST = '/api/v1/upgrade?from=v1.16.0&to=1.36';

/** Each time is the first such question of a new server, since a second one reuses the search. */
const firstAnswer = (env: Record<string, string>, root?: string): Promise<number> =>
  serving(
    env,
    async ({ url }) => {
      await download(`${url}/api/v1/upgrade?project=talos&from=1.12&to=1.13`);
      return timed(() => download(url + LONGEST));
    },
    root,
  );

export async function benchPlan(): Promise<Result[]> {
  const root = await releasedRoot(BEFORE_PLANS);
  const [ours, released] = [installation(), installation()];
  const rounds = await repeated(ROUNDS, async () => ({
    ours: await firstAnswer(ours),
    released: await firstAnswer(released, root),
  }));
  const ms = median(rounds.map((each) => each.ours));
  const releasedMs = median(rounds.map((each) => each.released));
  return [
    {
      work: "the longest plan, against that upgrade's answer in 0.2.0",
      figures: against(ms, releasedMs),
      value: ms / releasedMs,
      unit: '×',
      target: { atMost: 2 },
    },
  ];
}
