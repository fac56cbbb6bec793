import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { run } from './measure';

/** The first release, against which later work is measured. */
export const RELEASED = '237611f';

/**
 * A folder with that commit built. `BENCH_RELEASED` can name one. Otherwise it is built once, from
 * this repository's history, which needs the npm registry.
 */
export async function releasedRoot(commit = RELEASED): Promise<string> {
  if (process.env.BENCH_RELEASED) return resolve(process.env.BENCH_RELEASED);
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
