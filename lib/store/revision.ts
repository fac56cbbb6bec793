import { isDeepStrictEqual } from 'node:util';
import { indexBy } from '@/lib/domain/collections';
import { COLLECTIONS, FACT_KEYS, forEachCollection } from '@/lib/domain/fact-keys';
import type { Collection, FeedEvent, Items, JudgedFacts, SnapshotHeader } from '@/lib/domain/facts';

/** How one snapshot differs from the one before. */
export interface Delta {
  /** New facts, and new versions of old ones. */
  put: JudgedFacts;
  withdrawn: { collection: Collection; key: string }[];
}

export interface Revision extends Delta {
  header: SnapshotHeader;
  events: FeedEvent[];
}

export function keysOf<C extends Collection>(name: C, facts: Pick<JudgedFacts, C>): string[] {
  const items: Items[C][] = facts[name];
  return items.map(FACT_KEYS[name]);
}

export function deltaBetween(previous: JudgedFacts, next: JudgedFacts): Delta {
  const put = forEachCollection(<C extends Collection>(name: C) => {
    const before = indexBy<Items[C], string>(previous[name], FACT_KEYS[name]);
    const items: Items[C][] = next[name];
    return items.filter((item) => !isDeepStrictEqual(item, before.get(FACT_KEYS[name](item))));
  });
  const withdrawn = COLLECTIONS.flatMap((collection) => {
    const kept = new Set(keysOf(collection, next));
    return keysOf(collection, previous)
      .filter((key) => !kept.has(key))
      .map((key) => ({ collection, key }));
  });
  return { put, withdrawn };
}

export const isEmptyDelta = ({ put, withdrawn }: Delta): boolean =>
  withdrawn.length === 0 && COLLECTIONS.every((name) => put[name].length === 0);
