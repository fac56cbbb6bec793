// Opening the embedded database takes seconds, so a question leaves the newest snapshot in a file for the next.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { liveContext, quoted, type SnapshotIndex, type ViewContext } from '@/lib/answers/context';
import type { Settings } from '@/lib/config/settings';
import { orNull, UserError } from '@/lib/domain/errors';
import type { SourceHealth } from '@/lib/domain/source';
import { dayOf } from '@/lib/domain/wording';
import { bundleFingerprint } from '@/lib/ingest/bundled-facts';
import { lastReadOf, type LastRead } from '@/lib/rules/age';
import { storageStamp } from '@/lib/worker/data-folder';
import { readCopy, writeCopy, type SnapshotCopy } from '@/lib/worker/snapshot-copy';
import { say } from './output';

export const snapshotFile = (dataDir: string): string => join(dataDir, 'snapshot.cache');

/** The snapshot `at`, or else the newest. */
export async function readStored(
  settings: Settings,
  at: string | undefined,
): Promise<SnapshotCopy> {
  const [file, bundle] = [snapshotFile(settings.dataDir), bundleFingerprint(settings.config)];
  const key = (): string => bundle + storageStamp(settings.dataDir);
  // Nothing on this machine shows what another has written to PostgreSQL.
  const saved = settings.databaseUrl === null ? orNull(() => readCopy(file, key())) : null;
  if (saved && (at === undefined || at === saved.snapshot.id)) return saved;

  const { withDataService } = await import('@/lib/worker/connect');
  let newest: SnapshotCopy | undefined;
  const afterClosing = (): void =>
    void orNull(() => {
      // The catalogue may have been edited in the meantime.
      if (!newest || bundle !== bundleFingerprint(settings.config)) return;
      rmSync(file, { force: true, recursive: true });
      writeCopy(file, newest, key());
    });
  return withDataService(settings, { prepare: true, say, afterClosing }, async (service) => {
    const { snapshot: id, sources, problem } = await service.status();
    const snapshot = await service.snapshot(at ?? id ?? '');
    if (!snapshot) throw new UserError(`There is no snapshot ${quoted(at ?? '')}.`);
    // A disk that is nearly full has no room to spare.
    if (at === undefined && problem === null) newest = { snapshot, sources };
    return { snapshot, sources };
  });
}

export function contextToday(
  index: SnapshotIndex,
  sources: readonly SourceHealth[],
  projects: readonly string[],
  whence: Omit<LastRead, 'at'> = { site: null },
): ViewContext {
  const failing = sources.filter(({ state }) => state === 'failing').map(({ id }) => id);
  const lastRead = { ...lastReadOf(index.facts, sources), ...whence };
  return liveContext(index, dayOf(new Date()), projects, failing, lastRead);
}
