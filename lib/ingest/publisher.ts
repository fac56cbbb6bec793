import { randomBytes } from 'node:crypto';
import { BUNDLED_ADVISORIES } from '@/lib/config/config';
import { noFacts } from '@/lib/domain/fact-keys';
import type { Facts, JudgedFacts, Snapshot, SnapshotHeader } from '@/lib/domain/facts';
import { hashOf } from '@/lib/domain/hash';
import { eventsBetween } from '@/lib/rules/events';
import { judgeAll } from '@/lib/rules/judge';
import type { Memo } from '@/lib/store/memo';
import { deltaBetween, isEmptyDelta } from '@/lib/store/revision';
import type { SnapshotStore } from '@/lib/store/snapshots';
import { bundleFingerprint, withBundledFacts, type BundleConfig } from './bundled-facts';

const ID_LENGTH = 16;

/** The facts of a snapshot in the making. A fingerprint tells whether an input has changed since `parent`. */
export interface Draft {
  parent: Snapshot | null;
  facts: Facts;
  fingerprints: Map<string, unknown>;
}

export class ConcurrentWriteError extends Error {
  constructor() {
    super('another process published a snapshot first');
  }
}

/** Turns facts into snapshots, and keeps the newest one at hand. */
export class Publisher {
  private cached: Snapshot | null = null;

  constructor(
    private readonly snapshots: SnapshotStore,
    private readonly memo: Memo,
    private readonly clock: () => Date,
  ) {}

  async read(id: string): Promise<Snapshot | null> {
    if (this.cached?.id === id) return this.cached;
    const snapshot = await this.snapshots.read(id, this.cached);
    this.cached ??= snapshot;
    return snapshot;
  }

  async newest(): Promise<Snapshot | null> {
    const id = await this.snapshots.newestId();
    return (this.cached = id === null ? null : await this.read(id));
  }

  /** Fills an empty store, and publishes any change to the bundled facts or the catalogue. */
  async catchUp(config: BundleConfig): Promise<void> {
    if (config.baseline && (await this.snapshots.newestId()) === null) await this.seed();
    const draft = await this.draft(config);
    // An ordinary start writes nothing, so it is quick and works on a full disk.
    if (draft.facts !== draft.parent) await this.publish(draft);
  }

  /** Gives an empty database the baseline, under an id that depends on its content alone. */
  async seed(): Promise<void> {
    const config = { projects: [], baseline: true, advisories: BUNDLED_ADVISORIES };
    const facts = judgeAll(withBundledFacts(noFacts(), config));
    const days = [
      ...facts.projects.map(({ bundled }) => bundled?.date ?? ''),
      ...facts.reviews.map(({ date }) => date),
    ];
    const takenAt = `${days.sort().at(-1) ?? ''}T00:00:00.000Z`;
    const header = {
      id: hashOf(facts).slice(0, ID_LENGTH),
      takenAt,
      origin: 'baseline' as const,
      failingSources: [],
    };
    await this.append(null, facts, () => header);
    await this.remember(header.id, new Map([['bundle', bundleFingerprint(config)]]));
  }

  /** Returns the newest facts, brought up to date with the package, the catalogue and the config. */
  async draft(config: BundleConfig): Promise<Draft> {
    const parent = await this.newest();
    // They are stored under the snapshot's id, so an import or a failed write cannot leave stale ones.
    const fingerprints = await this.memo.all(`fingerprints ${parent?.id ?? ''}`);
    const bundle = bundleFingerprint(config);
    const facts =
      parent && fingerprints.get('bundle') === bundle
        ? parent
        : withBundledFacts(parent ?? noFacts(), config);
    return { parent, facts, fingerprints: fingerprints.set('bundle', bundle) };
  }

  /** Returns the new snapshot's id, or null if the facts have not changed. */
  async publish(
    { parent, facts, fingerprints }: Draft,
    failingSources: string[] = [],
  ): Promise<string | null> {
    const newHeader = (): SnapshotHeader => ({
      id: randomBytes(ID_LENGTH / 2).toString('hex'),
      takenAt: this.clock().toISOString(),
      origin: 'ingest',
      failingSources,
    });
    const id = facts === parent ? null : await this.append(parent, judgeAll(facts), newHeader);
    await this.remember(id ?? parent?.id ?? '', fingerprints);
    return id;
  }

  private async append(
    parent: Snapshot | null,
    facts: JudgedFacts,
    headerOf: () => SnapshotHeader,
  ): Promise<string | null> {
    const before = parent ?? noFacts();
    const delta = deltaBetween(before, facts);
    if (isEmptyDelta(delta)) return null;
    const header = headerOf();
    const events = eventsBetween(before, facts, header.takenAt.slice(0, 10));
    // What is read back takes far less memory than `facts`, as its releases share their equal pins.
    this.cached = await this.snapshots.write(async (writer) => {
      if (writer.ids.at(-1) !== parent?.id) throw new ConcurrentWriteError();
      await writer.append({ header, events, ...delta });
      return writer.readBack(header.id);
    });
    return header.id;
  }

  private async remember(id: string, fingerprints: ReadonlyMap<string, unknown>): Promise<void> {
    await this.memo.set(`fingerprints ${id}`, fingerprints);
    await this.memo.forget('fingerprints ', `fingerprints ${id}`);
  }
}
