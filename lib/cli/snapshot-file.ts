// Opening the embedded database takes seconds, so a question leaves the newest snapshot in a file for the next.
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pack, unpack, type Packed } from '@/lib/domain/packed';
import type { Settings } from '@/lib/config/settings';
import { orNull } from '@/lib/domain/errors';
import type { Snapshot } from '@/lib/domain/facts';
import type { SourceHealth } from '@/lib/domain/source';
import { bundleFingerprint } from '@/lib/ingest/bundled-facts';
import { storageStamp } from '@/lib/worker/data-folder';
import { say } from './output';

interface Stored {
  snapshot: Snapshot | null;
  sources: SourceHealth[];
}

const SEAL_LENGTH = 64;

export const snapshotFile = (dataDir: string): string => join(dataDir, 'snapshot.cache');

/** Covers the content and all that it came from, so a stale file fails the same check as a damaged one. */
const sealOf = ({ dataDir }: Settings, bundle: string, content: string | Buffer): string =>
  createHash('sha256').update(bundle).update(storageStamp(dataDir)).update(content).digest('hex');

const readFile = (settings: Settings, bundle: string): Stored | null =>
  orNull(() => {
    const bytes = readFileSync(snapshotFile(settings.dataDir));
    const content = bytes.subarray(SEAL_LENGTH);
    const isSound = bytes.toString('latin1', 0, SEAL_LENGTH) === sealOf(settings, bundle, content);
    return isSound ? unpack(content.toString() as Packed<Stored>) : null;
  });

/** It is only a cache, so failing to write it is no error. A reader refuses one that is half written. */
const writeFile = (settings: Settings, bundle: string, stored: Stored): void =>
  void orNull(() => {
    const [file, content] = [snapshotFile(settings.dataDir), pack(stored)];
    rmSync(file, { force: true, recursive: true });
    writeFileSync(file, sealOf(settings, bundle, content) + content, { mode: 0o600 });
  });

/** The snapshot `at`, or else the newest. */
export async function readStored(settings: Settings, at: string | undefined): Promise<Stored> {
  const bundle = bundleFingerprint(settings.config);
  // Nothing on this machine shows what another has written to PostgreSQL.
  const saved = settings.databaseUrl === null ? readFile(settings, bundle) : null;
  if (saved && (at === undefined || at === saved.snapshot?.id)) return saved;

  const { withDataService } = await import('@/lib/worker/connect');
  let newest: Stored | undefined;
  const afterClosing = (): void => {
    // The catalogue may have been edited in the meantime.
    if (newest && bundle === bundleFingerprint(settings.config))
      writeFile(settings, bundle, newest);
  };
  return withDataService(settings, { prepare: true, say, afterClosing }, async (service) => {
    const { snapshot: id, sources, problem } = await service.status();
    const stored = { snapshot: await service.snapshot(at ?? id ?? ''), sources };
    // A disk that is nearly full has no room to spare.
    if (at === undefined && problem === null) newest = stored;
    return stored;
  });
}
