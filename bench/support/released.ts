import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { repeated, run } from './measure';

/** Release 0.2.0, against which later work is measured. */
const COMMIT = 'c1f99f6';

/** "No worse" allows this ratio, since two runs of one program differ too. */
export const NO_WORSE = 1.15;

export type Both<T> = Record<'ours' | 'released', T>;

/**
 * A folder with a commit built, unless one is `given`. Otherwise it is built once, from
 * this repository's history, which needs the npm registry.
 */
export async function builtAt(commit: string, given: string | undefined): Promise<string> {
  if (given) return resolve(given);
  const root = join(PACKAGE_ROOT, '.build', commit);
  const done = join(root, 'built');
  if (existsSync(done)) return root;

  console.error(`building ${commit}…`);
  rmSync(root, { recursive: true, force: true });
  mkdirSync(root, { recursive: true });
  await run('git', ['archive', '--output', join(root, 'tree.tar'), commit], PACKAGE_ROOT);
  await run('tar', ['-xf', 'tree.tar'], root);
  await run('npm', ['ci', '--include=dev', '--ignore-scripts'], root);
  await run(process.execPath, ['scripts/prepare.js'], root);
  writeFileSync(done, '');
  return root;
}

/** Does the same for this package and for the release, given the folder of each. */
export async function forBoth<T>(work: (root: string) => Promise<T>): Promise<Both<T>> {
  const released = await builtAt(COMMIT, process.env.BENCH_RELEASED);
  return { ours: await work(PACKAGE_ROOT), released: await work(released) };
}

/** The round with the median ratio. A machine's speed drifts, so only figures of one round compare. */
export const medianRound = <T>(rounds: readonly T[], ratioOf: (round: T) => number): T =>
  rounds.toSorted((a, b) => ratioOf(a) - ratioOf(b))[rounds.length >> 1] as T;

/** They take turns, so that whatever else the machine does slows both alike. */
export async function inTurns<T>(
  rounds: number,
  both: Both<T>,
  measure: (subject: T, round: number) => Promise<number>,
): Promise<Both<number>> {
  const all = await repeated(rounds, async (round) => ({
    ours: await measure(both.ours, round),
    released: await measure(both.released, round),
  }));
  return medianRound(all, ({ ours, released }) => ours / released);
}
