import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import type { Settings } from '@/lib/config/settings';
import { UserError } from '@/lib/domain/errors';
import { hashOf } from '@/lib/domain/hash';
import { printable } from '@/lib/domain/wording';
import { MIN_FREE_MB } from '@/lib/store/disk-space';
import { DamagedError, DiskFullError } from '@/lib/store/errors';

export const databaseFolder = (dataDir: string): string => join(dataDir, 'database');

export const backupFile = (dataDir: string): string => join(dataDir, 'backup.ndjson.gz');

function stampOf(path: string): unknown {
  const stats = statSync(path);
  if (!stats.isDirectory()) return [stats.ino, stats.size, stats.ctimeMs];
  return readdirSync(path).map((name) => [name, stampOf(`${path}/${name}`)]);
}

/**
 * Changes whenever any program opens the embedded database, or a file of it or its backup is touched. Throws
 * if one is missing. PostgreSQL rewrites `pg_control` as it starts and stops, which shows where file times are coarse.
 */
export function storageStamp(dataDir: string): string {
  const folder = databaseFolder(dataDir);
  const control = readFileSync(join(folder, 'global', 'pg_control'), 'base64');
  return hashOf([control, stampOf(folder), stampOf(backupFile(dataDir))]);
}

export const DISK_FULL = `The disk that holds the data folder is full. Nothing new can be stored until ${MIN_FREE_MB} MB are free.`;

export const damageNotice = ({ message }: DamagedError): string =>
  `The database is damaged: ${printable(message, 200)}.`;

const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

function restoreSteps(dataDir: string): string {
  const [folder, backup] = [databaseFolder(dataDir), backupFile(dataDir)];
  const aside = `${folder}.damaged-${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}`;
  const move = `mv ${shellWord(folder)} ${shellWord(aside)}`;
  // In a clone, and under npx, `etcd-skew` is not on the PATH.
  const program = `node ${shellWord(join(PACKAGE_ROOT, 'bin', 'etcd-skew.js'))}`;
  const load = `ETCD_SKEW_DATA_DIR=${shellWord(dataDir)} ${program} import`;
  // The command comes last, so that it can be copied to the end of the line.
  return existsSync(backup)
    ? `If its backup will not load either, move that away too, and import an export of your own or start again. To restore it from its backup, stop etcd-skew and run: ${move} && ${load} ${shellWord(backup)}`
    : `It has no backup beside it. Stop etcd-skew, and run this with an export of your own as FILE, or only the first half to start again: ${move} && ${load} FILE`;
}

/** Turns a failure of the storage into a message that says what to do. Other errors stay as they are. */
export function explainFailure(
  error: unknown,
  { databaseUrl, dataDir }: Pick<Settings, 'databaseUrl' | 'dataDir'>,
): unknown {
  if (error instanceof DiskFullError) return new UserError(DISK_FULL, 'unavailable');
  if (!(error instanceof DamagedError)) return error;
  const steps =
    databaseUrl === null
      ? restoreSteps(dataDir)
      : 'Restore it from a backup, or point DATABASE_URL at an empty database and import an export.';
  return new UserError(`${damageNotice(error)} ${steps}`, 'unavailable');
}
