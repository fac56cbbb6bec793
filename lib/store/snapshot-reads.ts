import { ZodError } from 'zod';
import { COLLECTIONS, forEachCollection, mergeByKey, noFacts } from '@/lib/domain/fact-keys';
import {
  eventSchema,
  snapshotHeaderSchema,
  type Collection,
  type FeedEvent,
  type Items,
  type JudgedFacts,
  type SnapshotHeader,
} from '@/lib/domain/facts';
import { checksumsSchema, headerChecksum, Tally, type Checksums } from './checksums';
import type { Queries } from './database';
import { DamagedError } from './errors';
import { keysOf, withDelta, type Delta, type Revision } from './revision';
import { IN_ORDER, rowsOf, type Table, type Version, type VersionFilter } from './table';
import { TABLES } from './tables';

/** How many snapshots a walk through the history reads at a time. */
export const PAGE_SIZE = 100;

/** A snapshot without its facts. */
export interface Entry {
  seq: number;
  header: SnapshotHeader;
  events: FeedEvent[];
  /** Null only while a database from before checksums is being migrated. */
  checksums: Checksums | null;
}

/** Rows are validated before they are written, so one that no longer is valid has been damaged. */
async function parsed<T>(table: string, parse: () => T | Promise<T>): Promise<T> {
  try {
    return await parse();
  } catch (error) {
    throw error instanceof ZodError ? new DamagedError(`a row of ${table} is not valid`) : error;
  }
}

export async function countSnapshots(queries: Queries): Promise<number> {
  const [row] = await queries.snapshotCount.findMany();
  if (!row) throw new DamagedError('the count of snapshots is missing');
  return row.count;
}

/** Checks that no snapshot from `first` to `last` is missing, and returns them in that order. */
function unbroken<T extends { seq: number }>(rows: T[], first: number, last: number): T[] {
  rows.sort((a, b) => a.seq - b.seq);
  for (let seq = first; seq <= last; seq++)
    if (rows[seq - first]?.seq !== seq) throw new DamagedError(`snapshot number ${seq} is missing`);
  return rows.slice(0, last - first + 1);
}

/** Oldest first. The query has no condition and no order, so it depends on no index. */
export async function readIds(queries: Queries): Promise<string[]> {
  const count = await countSnapshots(queries);
  const rows = await queries.snapshot.findMany({ select: { seq: true, id: true } });
  return unbroken(rows, 1, count).map(({ id }) => id);
}

export async function readEntries(queries: Queries, first: number, last: number): Promise<Entry[]> {
  const rows = await queries.snapshot.findMany({
    where: { seq: { gte: first, lte: last } },
    include: { events: IN_ORDER },
  });
  return parsed('Snapshot or Event', () =>
    unbroken(rows, first, last).map(({ seq, ...row }) => {
      const header = snapshotHeaderSchema.parse({ ...row, takenAt: row.takenAt.toISOString() });
      const events = eventSchema.array().parse(row.events);
      const checksums = checksumsSchema.safeParse(row.checksums).data ?? null;
      if (checksums && checksums.header !== headerChecksum(seq, header, events))
        throw new DamagedError(
          `the header or events of snapshot ${header.id} are not as they were published`,
        );
      return { seq, header, events, checksums };
    }),
  );
}

export async function newestEntry(queries: Queries): Promise<Entry | undefined> {
  const count = await countSnapshots(queries);
  return count === 0 ? undefined : (await readEntries(queries, count, count))[0];
}

export async function findEntry(queries: Queries, id: string): Promise<Entry | undefined> {
  const rows = await queries.snapshot.findMany({ where: { id }, select: { seq: true, id: true } });
  // A lost row or a damaged index would look like an unknown id, so a miss is checked against the list.
  const seq = rows.find((row) => row.id === id)?.seq ?? (await readIds(queries)).indexOf(id) + 1;
  return seq === 0 ? undefined : (await readEntries(queries, seq, seq))[0];
}

/** The facts whose rows meet a condition. The result picks them by the snapshot that added them. */
async function readVersions(
  queries: Queries,
  where: VersionFilter,
): Promise<(wasAddedBy: (seq: number) => boolean) => JudgedFacts> {
  const read = new Map<Collection, { validFrom: number; item: unknown }[]>();
  for (const name of COLLECTIONS) {
    const table: Table<unknown> = TABLES[name];
    read.set(name, await parsed(table.model, () => table.read(queries, where)));
  }
  return (wasAddedBy) =>
    forEachCollection(<C extends Collection>(name: C) => {
      const picked = (read.get(name) ?? []).filter(({ validFrom }) => wasAddedBy(validFrom));
      return mergeByKey(name, picked.map(({ item }) => item) as Items[C][]);
    });
}

const holdingAt = (seq: number): VersionFilter => ({
  validFrom: { lte: seq },
  OR: [{ validTo: null }, { validTo: { gt: seq } }],
});

/** How snapshot `to` differs from `from`, whichever is older. */
async function readDelta(queries: Queries, from: number, to: number): Promise<Delta> {
  const added = await readVersions(queries, { ...holdingAt(to), NOT: holdingAt(from) });
  const withdrawn: Delta['withdrawn'] = [];
  for (const collection of COLLECTIONS) {
    const where = { ...holdingAt(from), NOT: holdingAt(to) };
    const rows = await rowsOf(queries, TABLES[collection].model).findMany({ where });
    withdrawn.push(...rows.map(({ key }) => ({ collection, key })));
  }
  return { put: added(() => true), withdrawn };
}

/**
 * A snapshot's facts, checked against its checksums. Snapshots share most of their facts, so only those
 * that `known` lacks are read.
 */
export async function readFacts(
  queries: Queries,
  { seq, header, checksums }: Entry,
  known = { seq: 0, facts: noFacts() },
): Promise<{ facts: JudgedFacts; tally: Tally }> {
  const facts = withDelta(known.facts, await readDelta(queries, known.seq, seq));
  const tally = new Tally().apply({ put: facts, withdrawn: [] });
  tally.check(header.id, checksums);
  return { facts, tally };
}

/**
 * The first `count` snapshots, each as its difference from the one before. `tally` is the state
 * after that difference, for the caller to check or record.
 */
export async function* readHistory(
  queries: Queries,
  count: number,
): AsyncGenerator<Entry & Revision & { tally: Tally }> {
  const tally = new Tally();
  for (let first = 1; first <= count; first += PAGE_SIZE) {
    const page = { gte: first, lte: Math.min(first + PAGE_SIZE - 1, count) };
    const added = await readVersions(queries, { validFrom: page });
    const closed = new Map<Collection, Version[]>();
    for (const name of COLLECTIONS) {
      const rows = rowsOf(queries, TABLES[name].model);
      closed.set(name, await rows.findMany({ where: { validTo: page } }));
    }
    for (const entry of await readEntries(queries, page.gte, page.lte)) {
      const put = added((seq) => seq === entry.seq);
      const withdrawn = [...closed].flatMap(([collection, rows]) => {
        const replaced = new Set(keysOf(collection, put));
        const gone = rows.filter(({ validTo, key }) => validTo === entry.seq && !replaced.has(key));
        return gone
          .map(({ key }) => key)
          .sort()
          .map((key) => ({ collection, key }));
      });
      yield { ...entry, put, withdrawn, tally: tally.apply({ put, withdrawn }) };
    }
  }
}
