import { COLLECTIONS, FACT_KEYS } from '@/lib/domain/fact-keys';
import type { Collection, DatedEvent, EventFilter, Items, Snapshot } from '@/lib/domain/facts';
import { headerChecksum, Tally, type Checksums } from './checksums';
import { insertRows, type Database, type Queries } from './database';
import { DamagedError } from './errors';
import { keysOf, type Revision } from './revision';
import {
  countSnapshots,
  findEntry,
  newestEntry,
  PAGE_SIZE,
  readEntries,
  readFacts,
  readHistory,
  readIds,
} from './snapshot-reads';
import { batchesOf, rowsOf } from './table';
import { TABLES } from './tables';

const WRITER_LOCK = 3_005_013;
const TRANSACTION_LIMITS = { maxWait: 60_000, timeout: 3_600_000 };

/** The events of these snapshots, which are oldest first, with the newest snapshot's first. */
export const eventsIn = (
  entries: readonly Pick<Revision, 'header' | 'events'>[],
  { projects, line }: EventFilter,
): DatedEvent[] =>
  entries
    .toReversed()
    .flatMap(({ header: { id: snapshot, takenAt }, events }) =>
      events.flatMap((event, position) =>
        projects.includes(event.project) && (line === null || event.line === line)
          ? [{ ...event, position, snapshot, takenAt }]
          : [],
      ),
    );

/** Appends snapshots inside the one transaction that holds the writer's lock. */
export interface Writer {
  /** The ids of the stored snapshots, oldest first. */
  ids: readonly string[];
  append(revision: Revision): Promise<void>;
  /** Returns a snapshot that was just appended, and throws unless it reads back as written. */
  readBack(id: string): Promise<Snapshot | null>;
  /** Throws unless every snapshot so far reads back as it was published. */
  checkHistory(): Promise<void>;
}

/** What it takes to publish snapshots, in a database or in a file. */
export interface SnapshotStore {
  newestId(): Promise<string | null>;
  /** With a snapshot that is `known` already, a store may read only what differs from it. */
  read(id: string, known?: Snapshot | null): Promise<Snapshot | null>;
  write<T>(work: (writer: Omit<Writer, 'checkHistory'>) => Promise<T>): Promise<T>;
}

const checksumsOf = (seq: number, { header, events }: Revision, tally: Tally): Checksums => ({
  header: headerChecksum(seq, header, events),
  collections: tally.collections,
});

async function writeCollection<C extends Collection>(
  queries: Queries,
  seq: number,
  name: C,
  items: Items[C][],
  closing: string[],
): Promise<void> {
  const table = TABLES[name];
  // Nothing is open before the first snapshot, which has the most keys.
  for (const keys of batchesOf(seq === 1 ? [] : closing))
    await rowsOf(queries, table.model).updateMany({
      where: { validTo: null, key: { in: keys } },
      data: { validTo: seq },
    });
  const entries = items.map((item) => {
    const key = FACT_KEYS[name](item);
    return { item, version: { id: `${seq} ${key}`, key, validFrom: seq, validTo: null } };
  });
  await table.insert(queries, entries);
}

async function writeRevision(
  queries: Queries,
  seq: number,
  revision: Revision,
  tally: Tally,
): Promise<void> {
  const { header, put, withdrawn, events } = revision;
  const checksums = checksumsOf(seq, revision, tally.apply(revision));
  await insertRows(queries, { Snapshot: [{ ...header, seq, checksums }] });
  await queries.snapshotCount.updateMany({ data: { count: seq } });
  for (const name of COLLECTIONS) {
    const gone = withdrawn.filter(({ collection }) => collection === name).map(({ key }) => key);
    await writeCollection(queries, seq, name, put[name], [...keysOf(name, put), ...gone]);
  }
  const eventRows = events.map((event, position) => ({ ...event, seq, position }));
  await insertRows(queries, { Event: eventRows });
}

async function checkNewest(queries: Queries): Promise<Tally> {
  const newest = await newestEntry(queries);
  return newest ? (await readFacts(queries, newest)).tally : new Tally();
}

async function readSnapshot(
  queries: Queries,
  id: string,
  known?: Snapshot | null,
): Promise<Snapshot | null> {
  const entry = await findEntry(queries, id);
  if (!entry) return null;
  const seq = known && (await findEntry(queries, known.id))?.seq;
  const { facts } = await readFacts(queries, entry, seq ? { seq, facts: known } : undefined);
  return { ...entry.header, ...facts };
}

const readBack = (queries: Queries, id: string): Promise<Snapshot | null> =>
  readSnapshot(queries, id).catch((error: unknown) => {
    if (!(error instanceof DamagedError)) throw error;
    // The transaction will be undone, so nothing is damaged.
    throw new Error(`the new snapshot does not read back as written: ${error.message}`);
  });

async function checkHistory(queries: Queries): Promise<void> {
  const history = readHistory(queries, await countSnapshots(queries));
  for await (const { header, checksums, tally } of history) tally.check(header.id, checksums);
}

/**
 * Every snapshot there has been. Each read is checked against the checksums that were stored at
 * publication, and throws a `DamagedError` if they differ. Rows are only ever added or closed, so
 * reads need no transaction.
 */
export class Snapshots implements SnapshotStore {
  constructor(private readonly database: Database) {}

  async newestId(): Promise<string | null> {
    return (await newestEntry(this.database.prisma))?.header.id ?? null;
  }

  /** Oldest first. */
  ids(): Promise<string[]> {
    return readIds(this.database.prisma);
  }

  read(id: string, known?: Snapshot | null): Promise<Snapshot | null> {
    return readSnapshot(this.database.prisma, id, known);
  }

  /** Newest first. It filters here and not in SQL, since only a snapshot's whole list can be checked. */
  async events(filter: EventFilter): Promise<DatedEvent[]> {
    const { upTo, limit } = filter;
    const { prisma } = this.database;
    const found: DatedEvent[] = [];
    let last = (await findEntry(prisma, upTo))?.seq ?? 0;
    for (; last > 0 && found.length < limit; last -= PAGE_SIZE) {
      const entries = await readEntries(prisma, Math.max(1, last - PAGE_SIZE + 1), last);
      found.push(...eventsIn(entries, filter));
    }
    return found.slice(0, limit);
  }

  /** The first `count` snapshots, each as its difference from the one before. */
  async *revisions(count: number): AsyncGenerator<Revision> {
    for await (const revision of readHistory(this.database.prisma, count)) {
      revision.tally.check(revision.header.id, revision.checksums);
      yield revision;
    }
  }

  /** Nothing is written unless the newest snapshot is whole. */
  async write<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    const { ids, result } = await this.locked(async (queries) => {
      const [ids, tally] = [await readIds(queries), await checkNewest(queries)];
      const result = await work({
        ids,
        append: (revision) => writeRevision(queries, ids.push(revision.header.id), revision, tally),
        readBack: (id) => readBack(queries, id),
        checkHistory: () => checkHistory(queries),
      });
      return { ids, result };
    });
    // Prisma's adapter for the embedded database does not report a commit that fails.
    if ((await countSnapshots(this.database.prisma)) < ids.length)
      throw new Error('the database did not commit the new snapshot');
    return result;
  }

  /** Completes the migration that added checksums, by recording them for the snapshots before it. */
  async addMissingChecksums(): Promise<void> {
    const { prisma } = this.database;
    if ((await newestEntry(prisma))?.checksums !== null) return;
    await this.locked(async (queries) => {
      for await (const revision of readHistory(queries, await countSnapshots(queries))) {
        const { seq, header, tally } = revision;
        // Every release is judged, which is the one sign of earlier damage that old data can give.
        const { releases, judgements } = tally.collections;
        if (releases?.count !== judgements?.count)
          throw new DamagedError(`snapshot ${header.id} has lost releases or their verdicts`);
        const checksums = revision.checksums ?? checksumsOf(seq, revision, tally);
        await queries.snapshot.updateMany({ where: { seq }, data: { checksums } });
      }
    });
  }

  /** The lock is taken before a sequence number is, so snapshots commit in their own order. */
  private locked<T>(work: (queries: Queries) => Promise<T>): Promise<T> {
    return this.database.prisma.$transaction(async (queries) => {
      await queries.$executeRaw`SELECT pg_advisory_xact_lock(${WRITER_LOCK})`;
      return work(queries);
    }, TRANSACTION_LIMITS);
  }
}
