import { join } from 'node:path';
import pLimit from 'p-limit';
import { redactor } from '@/lib/config/locations';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { tuneForDatabase } from '@/lib/config/tuning';
import type { Settings } from '@/lib/config/settings';
import type { DatedEvent, EventFilter, Snapshot } from '@/lib/domain/facts';
import type { Run } from '@/lib/domain/source';
import { ConcurrentWriteError, Publisher } from '@/lib/ingest/publisher';
import { runIngest } from '@/lib/ingest/run';
import { examineBackup, updateBackup } from '@/lib/store/backup';
import type { Database } from '@/lib/store/database';
import { hasRoom } from '@/lib/store/disk-space';
import { DamagedError, DiskFullError } from '@/lib/store/errors';
import { Journal } from '@/lib/store/journal';
import { waitForLease } from '@/lib/store/lease';
import { storedMemo, type Memo } from '@/lib/store/memo';
import { openDatabase } from '@/lib/store/open-database';
import { Snapshots } from '@/lib/store/snapshots';
import { exportData, importData } from '@/lib/store/transfer';
import { backupFile, damageNotice, databaseFolder, DISK_FULL, explainFailure } from './data-folder';
import type { DataService, IngestRequest, DataStatus } from './data-service';
import { lastRunFile, readCopy, writeCopy } from './snapshot-copy';

export type ServiceSettings = Pick<Settings, 'databaseUrl' | 'dataDir' | 'config'>;

export interface OpenOptions {
  /** Whether to bring the database up to date with the bundled facts. An import or export does not. */
  prepare: boolean;
  /** Refuses to make a database where there is none. */
  mustExist?: boolean;
  clock?: () => Date;
}

/** The data service in this thread. For the embedded database, the caller must hold the folder's lock. */
export class LocalDataService implements DataService {
  private readonly snapshots: Snapshots;
  private readonly journal: Journal;
  private readonly memo: Memo;
  private readonly publisher: Publisher;
  private readonly oneAtATime = pLimit(1);
  private readonly closing = new AbortController();
  private readonly isEmbedded: boolean;
  private damage: DamagedError | undefined;

  private constructor(
    private readonly database: Database,
    private readonly settings: ServiceSettings,
    private readonly clock: () => Date,
  ) {
    this.isEmbedded = settings.databaseUrl === null;
    this.snapshots = new Snapshots(database);
    this.journal = new Journal(database);
    this.memo = storedMemo(database);
    this.publisher = new Publisher(this.snapshots, this.memo, clock);
  }

  static async open(
    settings: ServiceSettings,
    { prepare, mustExist = false, clock = () => new Date() }: OpenOptions,
  ): Promise<LocalDataService> {
    const { databaseUrl: url, dataDir } = settings;
    const target = url === null ? { folder: databaseFolder(dataDir) } : { url, mustExist };
    let database: Database | undefined;
    tuneForDatabase();
    try {
      database = await openDatabase(target, join(PACKAGE_ROOT, 'prisma', 'migrations'));
      const service = new LocalDataService(database, settings, clock);
      await service.start(prepare);
      return service;
    } catch (error) {
      await database?.close();
      throw explainFailure(error, settings);
    }
  }

  status(): Promise<DataStatus> {
    return this.explained(async () => ({
      snapshot: await this.snapshots.newestId(),
      sources: await this.journal.sources(),
      problem: this.damage ? damageNotice(this.damage) : this.isDiskFull() ? DISK_FULL : null,
    }));
  }

  snapshot(id: string): Promise<Snapshot | null> {
    return this.explained(() => this.publisher.read(id));
  }

  runs(limit: number): Promise<Run[]> {
    return this.explained(() => this.journal.runs(limit));
  }

  events(filter: EventFilter): Promise<DatedEvent[]> {
    return this.explained(() => this.snapshots.events(filter));
  }

  ingest(request: IngestRequest, onLine: (line: string) => void): Promise<Run | null> {
    return this.writing(onLine, async () => {
      if (await this.isAlreadyDone(request)) return null;
      const { publisher, journal, memo, clock, settings } = this;
      const redact = redactor(request.config, settings.databaseUrl);
      const cacheFolder = join(settings.dataDir, 'git');
      const { signal } = this.closing;
      const tools = { publisher, journal, memo, cacheFolder, clock, signal, redact, onLine };
      const run = await runIngest(request, tools);
      await this.database.tidy();
      return run;
    });
  }

  exportTo(file: string, force = false): Promise<number> {
    return this.explained(() => exportData(this.database, file, force));
  }

  importFrom(file: string): Promise<number> {
    return this.writing(
      () => undefined,
      () => importData(this.database, file),
    );
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.oneAtATime(() => this.database.close());
  }

  private async start(prepare: boolean): Promise<void> {
    const { database, isEmbedded } = this;
    const backup = backupFile(this.settings.dataDir);
    await this.snapshots.addMissingChecksums();
    const isEmpty = (await this.snapshots.newestId()) === null;
    // An empty database may lack what its backup has only while it waits for an import.
    if (isEmbedded && (prepare || !isEmpty)) await examineBackup(database, backup);
    if (!prepare) return;
    await this.prepare(isEmpty).catch((error: unknown) => {
      // Replicas that start together all try to fill the database, and one of them has.
      if (!(error instanceof ConcurrentWriteError)) throw error;
    });
    // Answers can be read without a backup. The next run tries again, and reports a failure.
    if (isEmbedded && !this.isDiskFull())
      await updateBackup(database, backup).catch((error: unknown) => {
        if (error instanceof DamagedError) throw error;
      });
    // The copy that another release of etcd-skew left is not read.
    if (isEmbedded && !readCopy(lastRunFile(this.settings.dataDir))) await this.copyNewest();
  }

  /** Leaves what the runs have read where the commands that open no database find it. */
  private async copyNewest(): Promise<void> {
    const [snapshot, sources] = [await this.publisher.newest(), await this.journal.sources()];
    const wasRead = snapshot?.origin === 'ingest' || sources.length > 0;
    if (snapshot && wasRead && !this.isDiskFull())
      writeCopy(lastRunFile(this.settings.dataDir), { snapshot, sources });
  }

  /**
   * On PostgreSQL a change to the bundled facts waits for a run, or replicas of two releases would
   * undo each other's work.
   */
  private async prepare(isEmpty: boolean): Promise<void> {
    if (this.isEmbedded) await this.journal.closeAbandonedRuns();
    else if (!isEmpty) return;
    await this.publisher.catchUp(this.settings.config);
  }

  /** Whether another worker has already made this scheduled run. */
  private async isAlreadyDone({ dueAt }: IngestRequest): Promise<boolean> {
    if (dueAt === null || this.isEmbedded) return false;
    const [last] = await this.journal.runs(1);
    return (
      last !== undefined &&
      ['clean', 'partial'].includes(last.outcome) &&
      (last.finishedAt ?? '') >= dueAt
    );
  }

  private isDiskFull(): boolean {
    return this.isEmbedded && !hasRoom(this.settings.dataDir);
  }

  /** Runs work that changes the database: one piece at a time, under the lease, and then backed up. */
  private writing<T>(onLine: (line: string) => void, work: () => Promise<T>): Promise<T> {
    return this.oneAtATime(() =>
      this.explained(async () => {
        if (this.isEmbedded && this.damage) throw this.damage;
        // Running out of room would stop the embedded database, and with it every read.
        if (this.isDiskFull()) throw new DiskFullError();
        const { signal } = this.closing;
        signal.throwIfAborted();
        // The embedded database needs no lease, since only the holder of its folder can reach it.
        const lease = this.isEmbedded ? null : await waitForLease(this.database, signal, onLine);
        const result = await work().finally(() => lease?.release());
        const backup = backupFile(this.settings.dataDir);
        const repair = this.isEmbedded && (await updateBackup(this.database, backup, true));
        if (repair) onLine(repair);
        await this.copyNewest();
        return result;
      }),
    );
  }

  private async explained<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof DamagedError) this.damage = error;
      throw explainFailure(error, this.settings);
    }
  }
}
