import { isDeepStrictEqual } from 'node:util';
import type { Facts } from '@/lib/domain/facts';

const withoutTitles = (facts: Facts): Facts => ({
  ...facts,
  pulls: facts.pulls.map((pull) => ({ ...pull, title: '' })),
  pullLists: facts.pullLists.map((list) => ({ ...list, changedAt: '' })),
});

/** No verdict depends on a pull request's title, so a new one waits for the next snapshot. */
export const differOnlyInTitles = (stored: Facts, read: Facts): boolean =>
  isDeepStrictEqual(withoutTitles(stored), withoutTitles(read));
