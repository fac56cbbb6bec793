import { LRUCache } from 'lru-cache';
import type { Lookups } from '@/lib/answers/request-context';
import { snapshotHeaderSchema } from '@/lib/domain/facts';
import { hashOf } from '@/lib/domain/hash';
import type { SourceHealth } from '@/lib/domain/source';
import { dayOf } from '@/lib/domain/wording';
import { SnapshotIndex } from '@/lib/answers/context';
import type { DataService } from '@/lib/worker/data-service';
import { SilenceError } from '@/lib/worker/remote-service';

const CACHED_RELEASES = 12_000;
/** The status page is where people look when something is wrong, so it never waits long. */
const RUNS_PATIENCE_MS = 10_000;

function within<T>(ms: number, answer: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('the database does not answer')), ms).unref();
    answer.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

/** The newest snapshot and the sources' health, kept so that pages outlive a database outage. */
export class LiveData {
  health: SourceHealth[] = [];
  storageProblem: string | null = null;
  isDatabaseDown = false;
  /** The thread that owns the database has stopped answering, which only a restart will mend. */
  isWorkerSilent = false;
  private newest: SnapshotIndex | null = null;
  private refreshing: Promise<void> | undefined;
  private readonly past = new LRUCache<string, SnapshotIndex>({
    maxSize: CACHED_RELEASES,
    sizeCalculation: ({ facts }) => Math.min(facts.releases.length + 500, CACHED_RELEASES),
    // Requests for the same snapshot share one read, which goes on even if it is pushed out.
    ignoreFetchAbort: true,
    fetchMethod: async (id) => {
      const snapshot = await this.service.snapshot(id);
      return snapshot ? new SnapshotIndex(snapshot) : undefined;
    },
  });

  /** A database that says nothing for `patienceMs` counts as down. */
  constructor(
    private readonly service: DataService,
    private readonly patienceMs: number,
  ) {}

  get index(): SnapshotIndex {
    if (!this.newest) throw new Error('the database has no snapshot');
    return this.newest;
  }

  /** Changes whenever a live page might. */
  get revision(): string {
    // Pages show times to the minute, and nothing of an attempt but its outcome.
    const shown = this.health.map(({ id, state, lastSuccess }) => [
      id,
      state,
      lastSuccess?.slice(0, 16),
    ]);
    return `${hashOf([this.index.facts.id, shown, this.storageProblem, this.isDatabaseDown]).slice(0, 16)}-${dayOf(new Date())}`;
  }

  /** Reads the database, or joins the read that is under way. */
  refresh(): Promise<void> {
    return (this.refreshing ??= this.read().finally(() => (this.refreshing = undefined)));
  }

  /** For a caller that has just written, and so cannot use a read that started earlier. */
  async catchUp(): Promise<void> {
    await this.refreshing;
    await this.refresh();
  }

  readonly lookups: Omit<Lookups, 'nextRun'> = {
    snapshot: (id) => within(this.patienceMs, this.load(id)),
    runs: (limit) => this.unlessDown(RUNS_PATIENCE_MS, () => this.service.runs(limit)),
    events: (filter) => this.unlessDown(this.patienceMs, () => this.service.events(filter)),
  };

  private unlessDown<T>(patienceMs: number, read: () => Promise<T>): Promise<T> {
    return this.isDatabaseDown
      ? Promise.reject(new Error('the database is down'))
      : within(patienceMs, read());
  }

  private async load(id: string): Promise<SnapshotIndex | null> {
    if (this.newest?.facts.id === id) return this.newest;
    if (!snapshotHeaderSchema.shape.id.safeParse(id).success) return null;
    return (await this.past.fetch(id)) ?? null;
  }

  private async read(): Promise<void> {
    try {
      const { snapshot, sources, problem } = await within(this.patienceMs, this.service.status());
      this.newest = (await this.load(snapshot ?? '')) ?? this.index;
      this.health = sources;
      this.storageProblem = problem;
      this.isDatabaseDown = this.isWorkerSilent = false;
    } catch (error) {
      // With nothing to fall back on, the cause is all there is to show.
      if (!this.newest) throw error;
      this.isDatabaseDown = true;
      this.isWorkerSilent = error instanceof SilenceError;
    }
  }
}
