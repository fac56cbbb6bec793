import { remembered } from '@/lib/domain/collections';
import type { SnapshotIndex } from './context';

/** A link can ask for any day, so the results kept for one snapshot need a bound. */
const MOST_RESULTS = 32;

/**
 * Makes a view keep its results for as long as their snapshot is in memory. It is for views that go
 * through every release and that many addresses share. Callers must not change a result.
 */
export function cachedBySnapshot<Context extends { index: SnapshotIndex }, Subject, Result>(
  view: (context: Context, subject: Subject) => Result,
): (context: Context, subject: Subject) => Result {
  const bySnapshot = new WeakMap<SnapshotIndex, Map<string, Result>>();
  return (context, subject) => {
    const results = remembered(bySnapshot, context.index, () => new Map<string, Result>());
    if (results.size > MOST_RESULTS) results.clear();
    const key = JSON.stringify([{ ...context, index: null }, subject]);
    return remembered(results, key, () => view(context, subject));
  };
}
