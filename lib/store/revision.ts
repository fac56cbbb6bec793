import { isDeepStrictEqual } from 'node:util';
import { indexBy } from '@/lib/domain/collections';
import { COLLECTIONS, FACT_KEYS, forEachCollection, mergeByKey } from '@/lib/domain/fact-keys';
import {
  COLLECTION_SCHEMAS,
  type Collection,
  type FeedEvent,
  type Items,
  type JudgedFacts,
  type SnapshotHeader,
} from '@/lib/domain/facts';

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

/**
 * Returns a fact as it will be read back, field order included. Reading uses the same schema, so a
 * fact that fails here would have made every later snapshot unreadable.
 */
function asStored<C extends Collection>(name: C, item: Items[C]): Items[C] {
  const { data, error } = COLLECTION_SCHEMAS[name].safeParse(item);
  if (!error) return data as Items[C];
  const field = error.issues[0]?.path.join('.') ?? '';
  throw new Error(`${FACT_KEYS[name](item)} of the ${name} has an invalid ${field}`);
}

export function deltaBetween(previous: JudgedFacts, next: JudgedFacts): Delta {
  const put = forEachCollection(<C extends Collection>(name: C) => {
    const before = indexBy<Items[C], string>(previous[name], FACT_KEYS[name]);
    const items: Items[C][] = next[name];
    return items
      .filter((item) => !isDeepStrictEqual(item, before.get(FACT_KEYS[name](item))))
      .map((item) => asStored(name, item));
  });
  const withdrawn = COLLECTIONS.flatMap((collection) => {
    const kept = new Set(keysOf(collection, next));
    return keysOf(collection, previous)
      .filter((key) => !kept.has(key))
      .map((key) => ({ collection, key }));
  });
  return { put, withdrawn };
}

export const withDelta = (before: JudgedFacts, { put, withdrawn }: Delta): JudgedFacts =>
  forEachCollection(<C extends Collection>(name: C) => {
    const gone = new Set(
      withdrawn.flatMap(({ collection, key }) => (collection === name ? key : [])),
    );
    const [old, added]: [Items[C][], Items[C][]] = [before[name], put[name]];
    if (gone.size + added.length === 0) return old;
    return mergeByKey(
      name,
      old.filter((item) => !gone.has(FACT_KEYS[name](item))),
      added,
    );
  });

export const isEmptyDelta = ({ put, withdrawn }: Delta): boolean =>
  withdrawn.length === 0 && COLLECTIONS.every((name) => put[name].length === 0);
