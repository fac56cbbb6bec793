import type { DatedEvent, EventFilter, Snapshot } from '@/lib/domain/facts';
import type { Run, SourceHealth } from '@/lib/domain/source';
import type { RunRequest } from '@/lib/ingest/run';

/** The id of the newest snapshot, and everything that can change without a new one. */
export interface DataStatus {
  snapshot: string | null;
  sources: SourceHealth[];
  /** Trouble with the storage that an operator must see to, as a sentence that may be shown in public. */
  problem: string | null;
}

export interface IngestRequest extends RunRequest {
  /** For a scheduled run: it is skipped if another worker's run has ended since this time. */
  dueAt: string | null;
}

/**
 * The way to the stored data and the ingester. It may be in another thread or process, so arguments
 * and results are plain JSON.
 */
export interface DataService {
  status(): Promise<DataStatus>;
  snapshot(id: string): Promise<Snapshot | null>;
  runs(limit: number): Promise<Run[]>;
  events(filter: EventFilter): Promise<DatedEvent[]>;
  /** Makes a run once any run in progress has ended. Returns null if the run was skipped. */
  ingest(request: IngestRequest, onLine: (line: string) => void): Promise<Run | null>;
  /** Both of these return the number of snapshots that they wrote. */
  exportTo(file: string, force?: boolean): Promise<number>;
  importFrom(file: string): Promise<number>;
  /** Stops any run in progress, and closes the database. */
  close(): Promise<void>;
}
