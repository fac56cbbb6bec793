import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { extract } from 'tar-stream';
import { z } from 'zod';
import { errorMessage, UserError } from '@/lib/domain/errors';
import type { Database } from './database';
import { Engine } from './engine';
import { DamagedError, DiskFullError } from './errors';
import { PrismaClient } from './generated/client';
import { applyMigrations, fromNewerRelease, type Migration } from './migrations';

/** A folder does not open under another PGlite minor. Changing this needs a tested migration. */
export const PGLITE_MINOR = '0.6';

const MARKER_FILE = 'etcd-skew.json';
const markerSchema = z.object({ pglite: z.string(), migration: z.string() });

async function writeMarker(folder: string, migrations: readonly Migration[]): Promise<void> {
  const file = join(folder, MARKER_FILE);
  await writeFile(
    `${file}.new`,
    JSON.stringify({ pglite: PGLITE_MINOR, migration: migrations.at(-1)?.name }),
  );
  await rename(`${file}.new`, file);
}

/**
 * Returns the folder's last migration. Opening a folder writes to it, so one that this release must
 * not open is refused before that.
 */
async function checkFolder(folder: string, migrations: readonly Migration[]): Promise<string> {
  const marker = await readFile(join(folder, MARKER_FILE), 'utf8')
    .then((text) => markerSchema.parse(JSON.parse(text)))
    .catch(() => null);
  if (!marker) throw new DamagedError(`it has no readable ${MARKER_FILE}`);
  if (marker.pglite !== PGLITE_MINOR) throw fromNewerRelease(`it needs PGlite ${marker.pglite}`);
  if (!migrations.some(({ name }) => name === marker.migration))
    throw fromNewerRelease(`it has the migration ${marker.migration}`);
  // Without this file, PGlite would make a new database on top of the old one.
  if (!existsSync(join(folder, 'PG_VERSION'))) throw new DamagedError('it has no PG_VERSION');
  return marker.migration;
}

/** PGlite could do this too, but only by starting PostgreSQL once more. */
async function unpack(archive: string, folder: string): Promise<void> {
  const entries = extract();
  entries.end(gunzipSync(await readFile(archive)));
  mkdirSync(folder, { recursive: true });
  for await (const entry of entries) {
    const { name, type } = entry.header;
    const chunks: Buffer[] = [];
    for await (const chunk of entry) chunks.push(chunk as Buffer);
    if (type === 'directory') mkdirSync(join(folder, name));
    else writeFileSync(join(folder, name), Buffer.concat(chunks));
  }
}

/** A kill during the first start would leave an unusable folder, so a draft is made and renamed. */
async function create(
  folder: string,
  archive: string,
  migrations: readonly Migration[],
): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  try {
    await unpack(archive, draft);
    await writeMarker(draft, migrations);
    await rename(draft, folder);
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    throw new UserError(`Cannot create a database in ${folder}: ${errorMessage(error)}`);
  }
}

const migrate = (engine: Engine, migrations: readonly Migration[]): Promise<void> =>
  engine.transaction((transaction) =>
    applyMigrations(
      {
        script: (sql) => transaction.exec(sql),
        rows: async (sql, parameters) =>
          (await transaction.query<Record<string, unknown>>(sql, parameters)).rows,
      },
      migrations,
    ),
  );

/**
 * A missing folder is unpacked from `emptyArchive`. The caller must hold the folder's lock, because
 * two processes on one folder lose rows silently.
 */
export async function openEmbedded(
  folder: string,
  emptyArchive: string,
  migrations: readonly Migration[],
): Promise<Database> {
  if (!existsSync(folder)) await create(folder, emptyArchive, migrations);
  const lastMigration = await checkFolder(folder, migrations);
  const engine = await Engine.start(folder);
  try {
    await migrate(engine, migrations);
    if (lastMigration !== migrations.at(-1)?.name) await writeMarker(folder, migrations);
  } catch (error) {
    await engine.close();
    const isExplained = error instanceof UserError || error instanceof DiskFullError;
    throw isExplained ? error : new DamagedError(errorMessage(error));
  }

  const prisma = new PrismaClient({ adapter: new PrismaPGlite(engine.asPGlite()) });
  return {
    prisma,
    // There is no autovacuum, and no checkpointer to recycle the write-ahead log.
    async tidy() {
      await engine.query('VACUUM "Run", "Source", "Memo"');
      await engine.query('CHECKPOINT');
    },
    async close() {
      await prisma.$disconnect();
      await engine.close();
    },
  };
}
