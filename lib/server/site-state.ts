import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Backend } from '@/lib/backend/backend';
import { snapshotHeaderSchema } from '@/lib/domain/facts';
import { hashOf } from '@/lib/domain/hash';
import type { SourceHealth } from '@/lib/domain/source';
import { SnapshotIndex } from '@/lib/views/scene';

/** Under load the last answer is used while the next is fetched; after a quiet spell it is awaited. */
const REFRESH_AFTER_MS = 100;
const AWAIT_AFTER_MS = 400;
const LONGEST_WAIT_MS = 1000;
const CACHED_RELEASES = 12_000;

export interface LiveState {
  index: SnapshotIndex;
  health: SourceHealth[];
  isDatabaseDown: boolean;
  stamp: string;
}

/** The newest snapshot and the sources' health, kept so that pages outlive a database outage. */
export class SiteState {
  private state: LiveState | undefined;
  private refreshing: Promise<void> | undefined;
  private refreshedAt = -Infinity;
  private askedAt = -Infinity;
  private readonly loading = new Map<string, Promise<SnapshotIndex | null>>();
  private readonly past = new LRUCache<string, SnapshotIndex>({
    maxSize: CACHED_RELEASES,
    sizeCalculation: ({ facts }) => Math.min(facts.releases.length + 500, CACHED_RELEASES),
  });

  constructor(private readonly backend: Backend) {}

  async current(): Promise<LiveState> {
    const now = performance.now();
    const wasQuiet = now - Math.max(this.askedAt, this.refreshedAt) > AWAIT_AFTER_MS;
    this.askedAt = now;
    const refresh = now - this.refreshedAt > REFRESH_AFTER_MS ? this.refresh() : undefined;
    if (!this.state) await refresh;
    else if (wasQuiet)
      await Promise.race([refresh, sleep(LONGEST_WAIT_MS, undefined, { ref: false })]);
    if (!this.state) throw new Error('the database has no snapshot');
    return this.state;
  }

  /** For a caller that has just written, and must not be shown the state from before. */
  async catchUp(): Promise<void> {
    await this.refreshing;
    await this.refresh();
  }

  async snapshot(id: string): Promise<SnapshotIndex | null> {
    const known = this.state?.index.facts.id === id ? this.state.index : this.past.get(id);
    if (known || !snapshotHeaderSchema.shape.id.safeParse(id).success) return known ?? null;
    const loading = this.loading.get(id) ?? this.load(id).finally(() => this.loading.delete(id));
    this.loading.set(id, loading);
    return loading;
  }

  private async load(id: string): Promise<SnapshotIndex | null> {
    const snapshot = await this.backend.snapshot(id);
    const index = snapshot && new SnapshotIndex(snapshot);
    if (index) this.past.set(id, index);
    return index;
  }

  private refresh(): Promise<void> {
    this.refreshing ??= this.read()
      .catch((error: unknown) => {
        // With nothing to fall back on, the cause is all there is to show.
        if (!this.state) throw error;
        this.set({ ...this.state, isDatabaseDown: true });
      })
      .finally(() => {
        this.refreshedAt = performance.now();
        this.refreshing = undefined;
      });
    return this.refreshing;
  }

  private async read(): Promise<void> {
    const { snapshot, sources } = await this.backend.pulse();
    const index = await this.snapshot(snapshot ?? '');
    if (index) this.set({ index, health: sources, isDatabaseDown: false });
  }

  private set({ index, health, isDatabaseDown }: Omit<LiveState, 'stamp'>): void {
    // Pages show times to the minute, and nothing of an attempt but its outcome.
    const shown = health.map(({ id, state, lastSuccess }) => [
      id,
      state,
      lastSuccess?.slice(0, 16),
    ]);
    this.state = {
      index,
      health,
      isDatabaseDown,
      stamp: hashOf([index.facts.id, shown, isDatabaseDown]).slice(0, 16),
    };
  }
}
