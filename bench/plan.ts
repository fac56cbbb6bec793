import { installation } from '@/test/support/product';
import { timed } from './support/measure';
import { download, serving } from './support/product';
import { forBoth, inTurns } from './support/released';
import { ratio, type Result } from './support/results';

const ROUNDS = 3;
const LONGEST = '/api/v1/upgrade?from=v1.16.0&to=1.36';

/** Each time is the first such question of a new server, since a second one reuses the search. */
const firstAnswer = ({
  env,
  root,
}: {
  env: Record<string, string>;
  root: string;
}): Promise<number> =>
  serving(
    env,
    async ({ url }) => {
      await download(`${url}/api/v1/upgrade?project=talos&from=1.12&to=1.13`);
      return timed(() => download(url + LONGEST));
    },
    root,
  );

export async function benchPlan(): Promise<Result[]> {
  const both = await forBoth((root) => Promise.resolve({ env: installation(), root }));
  const { ours, released } = await inTurns(ROUNDS, both, firstAnswer);
  return [ratio("the longest plan, against that upgrade's answer in 0.2.0", ours, released, 2)];
}
