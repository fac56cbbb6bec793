import { readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Database } from './database';
import { DamagedError } from './errors';
import { lossInReplacing, newestInExport, type Loss } from './export-file';
import { Snapshots } from './snapshots';
import { exportData } from './transfer';

const NO_LOSS: Loss = { lacked: [], fault: null, isUnsure: false };

/**
 * Compares the backup with the database, and throws if the database is the one that lacks something: one
 * that lost its last writes, or was replaced, looks whole by itself. Unless `readWhole` is set, a first
 * line that names a stored snapshot is believed, so that a question need not wait for the whole file.
 */
export async function examineBackup(
  database: Database,
  file: string,
  readWhole = false,
): Promise<Loss & { isCurrent: boolean }> {
  const ids = await new Snapshots(database).ids();
  const saved = await newestInExport(file);
  const isBelieved = !readWhole && saved !== null && ids.includes(saved);
  const loss = isBelieved ? NO_LOSS : await lossInReplacing(file, ids);
  const lacked = loss.lacked.at(-1);
  if (lacked !== undefined)
    throw new DamagedError(
      `it lacks snapshot ${lacked}, which its backup has (move the backup away if you mean to lose that snapshot)`,
    );
  if (loss.isUnsure && ids.length === 0)
    throw new DamagedError('it is empty, and the backup beside it cannot be read');
  return { ...loss, isCurrent: loss.fault === null && saved === (ids.at(-1) ?? null) };
}

/**
 * The embedded database does not sync its writes, so a synced export is kept beside it. Returns a
 * sentence if the backup was damaged.
 */
export async function updateBackup(
  database: Database,
  file: string,
  readWhole = false,
): Promise<string | null> {
  const { isCurrent, fault, isUnsure } = await examineBackup(database, file, readWhole);
  if (isCurrent) return null;
  // A process that was killed while it wrote the backup has left its draft behind.
  for (const name of await readdir(dirname(file)))
    if (name.startsWith(`${basename(file)}.`) && name.endsWith('.part'))
      await rm(join(dirname(file), name), { force: true });
  const aside = `${file}.damaged-${Date.now()}`;
  if (isUnsure) await rename(file, aside);
  await exportData(database, file, true);
  if (fault === null) return null;
  return `the backup did not load (${fault}), so it was written again${isUnsure ? `; the old one is ${basename(aside)}` : ''}`;
}
