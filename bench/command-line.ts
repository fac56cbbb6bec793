import { installation } from '@/test/support/product';
import { cpuTimed } from './support/measure';
import { command } from './support/product';
import { forBoth, inTurns } from './support/released';
import { against, type Result } from './support/results';

const ROUNDS = 3;
const QUESTIONS = [
  ['verdict', '--server', '3.5.9', '--kubernetes', '1.30'],
  ['matrix'],
  ['upgrade', '1.33', '1.34'],
];

/** Questions about the bundled data in the embedded database, with no server running. */
export async function benchCommandLine(): Promise<Result[]> {
  const both = await forBoth(async (root) => {
    const env = installation();
    // The first command fills the database.
    await command(['matrix'], env, root);
    return { env, root };
  });
  const results: Result[] = [];
  for (const args of QUESTIONS) {
    const { ours, released } = await inTurns(ROUNDS, both, ({ env, root }) =>
      cpuTimed(() => command(args, env, root)),
    );
    results.push({
      work: `\`${args[0] ?? ''}\` in CPU time, against 0.2.0`,
      figures: against(ours, released),
      value: released / ours,
      unit: '× faster',
      target: { atLeast: 4 },
    });
  }
  return results;
}
