import { hash } from 'node:crypto';
import { z } from 'zod';
import { canonicalJson } from '@/lib/domain/canonical-json';
import { remembered } from '@/lib/domain/collections';
import { COLLECTIONS, FACT_KEYS } from '@/lib/domain/fact-keys';
import type { Collection, FeedEvent, Items, SnapshotHeader } from '@/lib/domain/facts';
import { DamagedError } from './errors';
import type { Delta } from './revision';

/**
 * What a snapshot held when it was published. Empty collections and empty fields are left out, so a
 * later release can add either without changing the checksums of the snapshots before it.
 */
export const checksumsSchema = z.object({
  /** Covers the snapshot's own row and its events. */
  header: z.string(),
  collections: z.record(z.string(), z.object({ count: z.int(), hash: z.string() })),
});
export type Checksums = z.infer<typeof checksumsSchema>;

const digestOf = (text: string): string => hash('sha256', text).slice(0, 32);

export const headerChecksum = (seq: number, header: SnapshotHeader, events: FeedEvent[]): string =>
  digestOf(canonicalJson({ seq, header, events }));

/**
 * The checksums of a set of facts that changes from snapshot to snapshot. A collection's hash is the
 * XOR of its facts' hashes, so a change costs only as much as the facts that it touches.
 */
export class Tally {
  private readonly totals = new Map<Collection, { hash: bigint; facts: Map<string, bigint> }>();

  apply({ put, withdrawn }: Delta): this {
    const lists = new Map<unknown[], string>();
    const add = <C extends Collection>(name: C, facts: Items[C][]): void => {
      for (const fact of facts)
        this.set(name, FACT_KEYS[name](fact), BigInt(`0x${digestOf(canonicalJson(fact, lists))}`));
    };
    for (const { collection, key } of withdrawn) this.set(collection, key, null);
    for (const name of COLLECTIONS) add(name, put[name]);
    return this;
  }

  get collections(): Checksums['collections'] {
    const filled = [...this.totals].filter(([, { facts }]) => facts.size > 0);
    return Object.fromEntries(
      filled.map(([name, { hash, facts }]) => [
        name,
        { count: facts.size, hash: hash.toString(16) },
      ]),
    );
  }

  /** Throws unless these are the facts that the snapshot was published with. */
  check(id: string, recorded: Checksums | null): void {
    if (!recorded) throw new DamagedError(`snapshot ${id} has no checksums`);
    const { collections } = this;
    for (const name of COLLECTIONS) {
      const [found, wanted] = [collections[name], recorded.collections[name]];
      if (found?.hash === wanted?.hash) continue;
      throw new DamagedError(
        found?.count === wanted?.count
          ? `the ${name} of snapshot ${id} are not as they were published`
          : `snapshot ${id} has ${found?.count ?? 0} ${name}, but was published with ${wanted?.count ?? 0}`,
      );
    }
  }

  private set(name: Collection, key: string, hash: bigint | null): void {
    const total = remembered(this.totals, name, () => ({
      hash: 0n,
      facts: new Map<string, bigint>(),
    }));
    total.hash ^= (total.facts.get(key) ?? 0n) ^ (hash ?? 0n);
    if (hash === null) total.facts.delete(key);
    else total.facts.set(key, hash);
  }
}
