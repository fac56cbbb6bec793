import { z } from 'zod';
import { canonicalJson } from '@/lib/domain/canonical-json';
import { errorMessage, UserError } from '@/lib/domain/errors';
import { COLLECTIONS, noFacts } from '@/lib/domain/fact-keys';
import {
  COLLECTION_SCHEMAS,
  eventSchema,
  snapshotHeaderSchema,
  type Collection,
} from '@/lib/domain/facts';
import { runSchema, sourceHealthSchema, type Run, type SourceHealth } from '@/lib/domain/source';
import { counted, printable } from '@/lib/domain/wording';

import type { Database } from './database';
import { DiskFullError } from './errors';
import { lossInReplacing, readExportFile, refusedImport, writeExportFile } from './export-file';
import { Journal } from './journal';
import type { Revision } from './revision';
import { Snapshots } from './snapshots';

const collection = z.enum(COLLECTIONS);

/** A `snapshot` record is followed by the records that say how it differs from the one before. */
const recordSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('snapshot'), header: snapshotHeaderSchema }),
  z.object({ type: z.literal('put'), collection, fact: z.unknown() }),
  z.object({ type: z.literal('withdraw'), collection, key: z.string() }),
  z.object({ type: z.literal('event'), event: eventSchema }),
  z.object({ type: z.literal('run'), run: runSchema }),
  z.object({ type: z.literal('source'), source: sourceHealthSchema }),
]);
export type ExportRecord = z.infer<typeof recordSchema>;

export interface Attempts {
  runs: Run[];
  sources: SourceHealth[];
}

export function* revisionRecords({
  header,
  put,
  withdrawn,
  events,
}: Revision): Generator<ExportRecord> {
  yield { type: 'snapshot', header };
  for (const name of COLLECTIONS)
    for (const fact of put[name]) yield { type: 'put', collection: name, fact };
  for (const each of withdrawn) yield { type: 'withdraw', ...each };
  for (const event of events) yield { type: 'event', event };
}

export function* attemptRecords({ runs, sources }: Attempts): Generator<ExportRecord> {
  for (const run of runs) if (run.outcome !== 'running') yield { type: 'run', run };
  for (const source of sources) yield { type: 'source', source };
}

async function refuseLoss(file: string, ids: readonly string[]): Promise<void> {
  const { lacked, fault, isUnsure } = await lossInReplacing(file, ids);
  if (lacked.length === 0 && !isUnsure) return;
  const reason =
    lacked.length > 0
      ? `it has ${counted(lacked.length, 'snapshot')} that the database lacks, such as ${printable(lacked.at(-1) ?? '', 80)}`
      : `what it holds cannot be told (${fault ?? ''})`;
  throw new UserError(
    `Will not replace ${file}: ${reason}. Check ETCD_SKEW_DATA_DIR or DATABASE_URL, name another file, or give --force to lose this one.`,
  );
}

/**
 * Writes every snapshot and the run log, and returns the number of snapshots. Without `force`, it
 * replaces a file only if the database has all of that file's snapshots.
 */
export async function exportData(database: Database, file: string, force = false): Promise<number> {
  const [journal, snapshots] = [new Journal(database), new Snapshots(database)];
  // The runs are read first, so that none of them names a snapshot that the file lacks.
  const [runs, sources, ids] = [
    await journal.runs(),
    await journal.sources(),
    await snapshots.ids(),
  ];
  if (ids.length === 0)
    throw new UserError('The database is empty, so there is nothing to export.');
  if (!force) await refuseLoss(file, ids);
  async function* records(): AsyncGenerator<ExportRecord> {
    for await (const revision of snapshots.revisions(ids.length)) yield* revisionRecords(revision);
    yield* attemptRecords({ runs, sources });
  }
  await writeExportFile(file, records(), ids.at(-1));
  return ids.length;
}

/** The file's snapshots, oldest first. It puts the runs and the sources into `attempts`. */
export async function* revisionsIn(file: string, attempts: Attempts): AsyncGenerator<Revision> {
  const checked = <T>(schema: z.ZodType<T>, value: unknown): T => {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    throw refusedImport(
      file,
      `it is damaged, or from a newer etcd-skew: a record is not valid (${result.error.issues[0]?.path.join('.') ?? ''})`,
    );
  };
  const add = (name: Collection, into: unknown[], given: unknown): void => {
    const fact = checked<unknown>(COLLECTION_SCHEMAS[name], given);
    // Parsing drops the fields that this release does not know, which must not pass in silence.
    if (canonicalJson(fact) !== canonicalJson(given))
      throw refusedImport(file, `its ${name} have a field from a newer etcd-skew`);
    into.push(fact);
  };

  let revision: Revision | undefined;
  for await (const value of readExportFile(file)) {
    const record = checked(recordSchema, value);
    if (record.type === 'snapshot') {
      if (revision) yield revision;
      revision = { header: record.header, put: noFacts(), withdrawn: [], events: [] };
    } else if (record.type === 'run') attempts.runs.push(record.run);
    else if (record.type === 'source') attempts.sources.push(record.source);
    else if (!revision)
      throw refusedImport(file, 'it is damaged: a fact comes before any snapshot');
    else if (record.type === 'put')
      add(record.collection, revision.put[record.collection], record.fact);
    else if (record.type === 'withdraw') revision.withdrawn.push(record);
    else revision.events.push(record.event);
  }
  if (revision) yield revision;
}

/**
 * Adds the file's snapshots that the database lacks, and returns how many those were. The database's
 * own snapshots must be the first ones of the file.
 */
export async function importData(database: Database, file: string): Promise<number> {
  const attempts: Attempts = { runs: [], sources: [] };
  const ids: string[] = [];
  // The whole file is read first, so that a damaged one is reported as such before any write.
  for await (const { header } of revisionsIn(file, attempts)) ids.push(header.id);

  const added = await new Snapshots(database).write(async (writer) => {
    const foreign = writer.ids.slice(0, ids.length).find((id, at) => id !== ids[at]);
    if (foreign)
      throw refusedImport(
        file,
        `the database holds other data (snapshot ${foreign}); import into an empty one`,
      );
    await writer.checkHistory();
    const refuse = (what: string) => (error: unknown) => {
      if (error instanceof DiskFullError) throw error;
      const reason = printable(errorMessage(error).trim().split('\n').at(-1) ?? '');
      throw refusedImport(file, `${what} cannot be stored: ${reason}`);
    };
    const stored = new Set(writer.ids);
    for await (const revision of revisionsIn(file, { runs: [], sources: [] })) {
      const { id } = revision.header;
      if (!stored.has(id)) await writer.append(revision).catch(refuse(`snapshot ${id}`));
    }
    await writer.checkHistory().catch(refuse('its snapshots'));
    return writer.ids.length - stored.size;
  });

  if (added > 0) {
    const journal = new Journal(database);
    for (const run of attempts.runs) await journal.saveRun(run);
    await journal.saveSources(attempts.sources);
  }
  return added;
}
