import { expect, it } from 'vitest';
import { lineOf, resolveRevision } from '@/lib/cli/local/checkout';
import { rke2 } from '@/lib/projects/rke2/rke2';
import { openLocalRepository } from '@/lib/sources/git/local-repository';
import { TestRepository } from './support/git';

const change = (text: string) => ({ 'README.md': text });

/** As in RKE2, 1.35 began with a tag on master, and 1.36 has tags only on its own branch. */
const history = new TestRepository()
  .release('v1.33.0+rke2r1', 'master', change('1.33, whose branch is gone'))
  .commit('old', change('a fix'), { from: 'master' })
  .release('v1.35.0+rke2r1', 'master', change('1.35'))
  .commit('release-1.35', change('a pick'), { from: 'master' })
  .commit('pick', change('another pick'), { from: 'release-1.35' })
  .commit('release-1.35', change('a later pick'))
  .commit('master', change('for 1.36'))
  .commit('master', change('the last for 1.36'))
  .release('v1.36.0+rke2r1', 'release-1.36', change('1.36'), { from: 'master' })
  .commit('master', change('for 1.37'))
  .commit('bump', change('a bump'), { from: 'master' })
  .commit('master', change('the newest'));

it.each([
  ['master', '1.37'],
  ['master~1', '1.37'],
  ['bump', '1.37'],
  ['master~3', '1.36'],
  ['release-1.35~1', '1.35'],
  ['pick', '1.35'],
  ['old', '1.33'],
])("a distribution's commit %s is on line %s", async (ref, line) => {
  const repository = openLocalRepository(history.path);
  const revision = await resolveRevision(repository, rke2, ref);
  expect(await lineOf(repository, rke2, revision)).toBe(line);
});
