import { existsSync } from 'node:fs';
import { indexBy } from '@/lib/domain/collections';
import { noFacts } from '@/lib/domain/fact-keys';
import type { DatedEvent, EventFilter, JudgedFacts, Snapshot } from '@/lib/domain/facts';
import type { Run, SourceHealth } from '@/lib/domain/source';
import { readExportFile, refusedImport, writeExportFile } from './export-file';
import { KEPT_RUNS, type RunLog } from './journal';
import { withDelta, type Revision } from './revision';
import { eventsIn, type SnapshotStore, type Writer } from './snapshots';
import {
  attemptRecords,
  revisionRecords,
  revisionsIn,
  type Attempts,
  type ExportRecord,
} from './transfer';

const applied = (before: JudgedFacts, revision: Revision): Snapshot => ({
  ...revision.header,
  ...withDelta(before, revision),
});

/**
 * An export that a run can add to, with no database. Only the newest snapshot is held in memory, and
 * the file itself is never changed.
 */
export class HistoryFile implements SnapshotStore, RunLog, Attempts {
  /** Newest first. */
  runs: Run[] = [];
  sources: SourceHealth[] = [];
  newest: Snapshot | null = null;
  private readonly entries: Pick<Revision, 'header' | 'events'>[] = [];
  private readonly added: Revision[] = [];

  private constructor(private readonly file: string | null) {}

  /** A file that is not there is an empty history. One that is damaged is refused. */
  static async open(file: string): Promise<HistoryFile> {
    if (!existsSync(file)) return new HistoryFile(null);
    const history = new HistoryFile(file);
    for await (const revision of revisionsIn(file, history)) history.advance(revision);
    if (!history.newest) throw refusedImport(file, 'it has no snapshot');
    return history;
  }

  /** Oldest first. */
  get ids(): string[] {
    return this.entries.map(({ header }) => header.id);
  }

  /** The snapshots with these ids, oldest first. */
  async *snapshots(ids: ReadonlySet<string>): AsyncGenerator<Snapshot> {
    if (this.newest && ids.size === 1 && ids.has(this.newest.id)) {
      yield this.newest;
      return;
    }
    let [facts, left] = [noFacts(), ids.size];
    if (left === 0) return;
    for (const revisions of [
      this.file ? revisionsIn(this.file, { runs: [], sources: [] }) : [],
      this.added,
    ])
      for await (const revision of revisions) {
        const snapshot = (facts = applied(facts, revision));
        if (!ids.has(snapshot.id)) continue;
        yield snapshot;
        if (--left === 0) return;
      }
  }

  events(filter: EventFilter): DatedEvent[] {
    const entries = this.entries.slice(0, this.ids.indexOf(filter.upTo) + 1);
    return eventsIn(entries, filter).slice(0, filter.limit);
  }

  /** Writes the snapshots of the file and those that were added, with these runs and sources. */
  async saveAs(file: string, attempts: Attempts): Promise<void> {
    const { file: from, added } = this;
    async function* records(): AsyncGenerator<ExportRecord> {
      for await (const record of from ? (readExportFile(from) as AsyncIterable<ExportRecord>) : [])
        if (record.type !== 'run' && record.type !== 'source') yield record;
      for (const revision of added) yield* revisionRecords(revision);
      yield* attemptRecords(attempts);
    }
    await writeExportFile(file, records(), this.newest?.id);
  }

  newestId(): Promise<string | null> {
    return Promise.resolve(this.newest?.id ?? null);
  }

  async read(id: string): Promise<Snapshot | null> {
    for await (const snapshot of this.snapshots(new Set([id]))) return snapshot;
    return null;
  }

  write<T>(work: (writer: Omit<Writer, 'checkHistory'>) => Promise<T>): Promise<T> {
    return work({
      ids: this.ids,
      append: (revision) => {
        this.added.push(revision);
        this.advance(revision);
        return Promise.resolve();
      },
      readBack: (id) => this.read(id),
    });
  }

  saveRun(run: Run): Promise<void> {
    this.runs = [run, ...this.runs.filter(({ id }) => id !== run.id)];
    return Promise.resolve();
  }

  /** An export has no unfinished run. */
  closeAbandonedRuns(): Promise<void> {
    return Promise.resolve();
  }

  forgetOldRuns(): Promise<void> {
    this.runs = this.runs.slice(0, KEPT_RUNS);
    return Promise.resolve();
  }

  forgetSources(ids: readonly string[]): Promise<void> {
    this.sources = this.sources.filter(({ id }) => !ids.includes(id));
    return Promise.resolve();
  }

  saveSources(sources: readonly SourceHealth[]): Promise<void> {
    const byId = indexBy(this.sources, ({ id }) => id);
    for (const source of sources) {
      const lastSuccess = source.lastSuccess ?? byId.get(source.id)?.lastSuccess ?? null;
      byId.set(source.id, { ...source, lastSuccess });
    }
    this.sources = [...byId.values()];
    return Promise.resolve();
  }

  private advance(revision: Revision): void {
    this.entries.push({ header: revision.header, events: revision.events });
    this.newest = applied(this.newest ?? noFacts(), revision);
  }
}
