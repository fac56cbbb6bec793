import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@/lib/domain/errors';
import type { DataService } from './data-service';
import { connectToControl } from './control';
import { backupFile, databaseFolder } from './data-folder';
import { tryLockFolder, type FolderLock, type Owner } from './folder-lock';
import type { OpenOptions, ServiceSettings } from './local-service';

const PATIENCE_MS = 120_000;
const POLL_MS = 200;

export const folderInUse = (dataDir: string, { pid, host }: Owner): UserError =>
  new UserError(
    `The data folder ${dataDir} is in use by process ${pid} on ${host}. Stop it, or set another ETCD_SKEW_DATA_DIR.`,
  );

/** Takes the folder's lock, or returns the server that holds it. Any other holder is waited for. */
export async function lockOrServer(
  dataDir: string,
  say: (line: string) => void,
): Promise<FolderLock | (Owner & { control: NonNullable<Owner['control']> })> {
  for (let waited = 0; ; waited += POLL_MS) {
    const result = tryLockFolder(dataDir);
    if ('release' in result) return result;
    if (result.control && result.host === hostname()) return { ...result, control: result.control };
    if (waited >= PATIENCE_MS) throw folderInUse(dataDir, result);
    if (waited === 0) say(`waiting for process ${result.pid}, which is using the data folder`);
    await sleep(POLL_MS);
  }
}

interface CommandOptions extends OpenOptions {
  say: (line: string) => void;
  /** Called if the work succeeded on the embedded database itself, once that is closed and while it is still locked. */
  afterClosing?: () => void;
}

/** Runs one command's work on the database, through the server if one holds the embedded folder. */
export async function withDataService<T>(
  settings: ServiceSettings,
  { say, afterClosing, ...options }: CommandOptions,
  work: (service: DataService) => Promise<T>,
): Promise<T> {
  const { databaseUrl, dataDir } = settings;
  // This comes before the lock, which would create the data folder.
  if (options.mustExist && databaseUrl === null && !existsSync(databaseFolder(dataDir))) {
    const backup = backupFile(dataDir);
    const hint = existsSync(backup) ? ` Its backup is there: import ${backup} to restore it.` : '';
    throw new UserError(`There is no database in ${dataDir} (ETCD_SKEW_DATA_DIR).${hint}`);
  }
  const lock = databaseUrl === null ? await lockOrServer(dataDir, say) : null;
  if (lock && 'control' in lock) {
    const server = connectToControl(lock.control);
    return work(server).finally(() => server.close());
  }
  try {
    const { LocalDataService } = await import('./local-service');
    const service = await LocalDataService.open(settings, options);
    const result = await work(service).finally(() => service.close());
    if (lock) afterClosing?.();
    return result;
  } finally {
    lock?.release();
  }
}
