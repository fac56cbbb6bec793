import { existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { z } from 'zod';
import { errorMessage, UserError } from '@/lib/domain/errors';
import type { Database } from './database';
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

/** Opening a folder writes to it, so one that is not ours to open is refused before that. */
async function checkMarker(folder: string, migrations: readonly Migration[]): Promise<void> {
  const marker = await readFile(join(folder, MARKER_FILE), 'utf8')
    .then((text) => markerSchema.parse(JSON.parse(text)))
    .catch(() => null);
  if (!marker)
    throw new UserError(
      `${folder} is not an etcd-skew database: it has no readable ${MARKER_FILE}.`,
    );
  if (marker.pglite !== PGLITE_MINOR) throw fromNewerRelease(`it needs PGlite ${marker.pglite}`);
  if (!migrations.some(({ name }) => name === marker.migration))
    throw fromNewerRelease(`it has the migration ${marker.migration}`);
}

/** With one connection and one process, PostgreSQL's default buffers are mostly idle memory. */
const SETTINGS = ['shared_buffers=16MB', 'TimeZone=UTC'];

const start = (folder: string): Promise<PGlite> =>
  PGlite.create(folder, {
    // A new database is made in memory, log segments and all.
    initDbStartParams: ['--set', 'shared_buffers=16MB', '--wal-segsize=1'],
    startParams: [...PGlite.defaultStartParams, ...SETTINGS.flatMap((each) => ['-c', each])],
  });

/** A kill during the first start would leave a dead folder, so it is made beside its place. */
async function create(folder: string, migrations: readonly Migration[]): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await start(draft)).close();
  await writeMarker(draft, migrations);
  await rename(draft, folder);
}

/** The caller must hold the folder's lock: two processes on one folder lose rows silently. */
export async function openEmbedded(
  folder: string,
  migrations: readonly Migration[],
): Promise<Database> {
  if (!existsSync(folder)) await create(folder, migrations);
  await checkMarker(folder, migrations);
  const pglite = await start(folder).catch((error: unknown) => {
    throw new UserError(`The embedded database in ${folder} does not open: ${errorMessage(error)}`);
  });
  try {
    await pglite.transaction((transaction) =>
      applyMigrations(
        {
          script: (sql) => transaction.exec(sql),
          rows: async (sql, parameters) =>
            (await transaction.query<Record<string, unknown>>(sql, parameters)).rows,
        },
        migrations,
      ),
    );
    await writeMarker(folder, migrations);
    // Whoever held the ingest lease no longer holds the folder.
    await pglite.exec('DELETE FROM "Lease"');
  } catch (error) {
    await pglite.close();
    throw error;
  }

  const prisma = new PrismaClient({ adapter: new PrismaPGlite(pglite) });
  return {
    prisma,
    // There is no autovacuum, and no checkpointer to recycle the write-ahead log.
    async tidy() {
      await pglite.exec('VACUUM "Run", "Source", "Lease", "Memo"');
      await pglite.exec('CHECKPOINT');
    },
    async close() {
      await prisma.$disconnect();
      await pglite.close();
    },
  };
}
