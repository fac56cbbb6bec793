import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { tryLockFolder } from '@/lib/worker/folder-lock';
import { temporaryFolder } from './support/folders';
import { closeDatabases, closeInstalls, type Install } from './support/install';
import { query, skipsPostgres } from './support/postgres';
import { commandsNaming, ending, readingOverHttp } from './support/processes';
import { logged, spawned, start } from './support/product';

afterEach(closeInstalls);
afterAll(closeDatabases);

describe('a signal', () => {
  it.each(['SIGTERM', 'SIGINT'] as const)('%s ends an ingest and every child', async (signal) => {
    const { server, install, fetching } = await readingOverHttp('embedded');
    server.fail('hang', 'fetch');
    const running = ending(start(['ingest'], install.env));
    await fetching();
    expect(commandsNaming(server.url)).not.toEqual([]);

    expect(await running.stop(signal)).toMatchObject({ code: 2 });
    expect(commandsNaming(server.url)).toEqual([]);
    const service = await install.open();
    expect(await service.runs(5)).toMatchObject([{ outcome: 'interrupted', snapshot: null }]);
    expect((await service.status()).sources).toEqual([]);
  });
});

describe('one embedded folder', () => {
  it('is used by commands in turn', async () => {
    const { install } = await readingOverHttp('embedded');
    const results = await Promise.all([1, 2, 3].map(() => spawned(['ingest'], install.env)));
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
    const runs = await (await install.open()).runs(10);
    expect(runs.map(({ snapshot }) => snapshot !== null)).toEqual([false, false, true]);
  });

  it.each([{ host: 'another-machine' }, { host: hostname(), namespace: 'another container' }])(
    'stays with the owner %j, which cannot be looked up, until its heartbeat stops',
    (place) => {
      const dataDir = temporaryFolder();
      const file = join(dataDir, 'lock', '1');
      mkdirSync(join(dataDir, 'lock'));
      const owner = {
        pid: 1,
        namespace: null,
        started: 'unlike any here',
        control: null,
        ...place,
      };
      writeFileSync(file, JSON.stringify(owner));
      expect(tryLockFolder(dataDir)).toEqual(owner);

      utimesSync(file, 0, 0);
      const lock = tryLockFolder(dataDir);
      expect(readdirSync(join(dataDir, 'lock'))).toEqual(['2']);
      expect(JSON.parse(readFileSync(join(dataDir, 'lock', '2'), 'utf8')).pid).toBe(process.pid);
      if ('release' in lock) lock.release();
    },
  );
});

describe.skipIf(skipsPostgres)('two workers on one PostgreSQL', () => {
  const outcomesIn = async ({ env }: Install) =>
    (await query(env.DATABASE_URL ?? '', 'SELECT outcome FROM "Run" ORDER BY "startedAt"')).map(
      ({ outcome }) => outcome,
    );

  async function oneBusyOneWaiting() {
    const { server, install, fetching } = await readingOverHttp('postgres');
    const startWorker = () =>
      ending(start(['worker'], { ...install.env, ETCD_SKEW_DATA_DIR: temporaryFolder() }));
    server.fail('hang', 'fetch');
    const busy = startWorker();
    await fetching();
    const waiting = startWorker();
    await logged(waiting, /waiting for the run of another process/);
    expect(await outcomesIn(install)).toEqual(['running']);
    return { server, install, busy, waiting };
  }

  it('ingest one at a time, and one takes over when the other dies', async () => {
    const { server, install, busy, waiting } = await oneBusyOneWaiting();
    server.fail(null);
    await busy.stop('SIGKILL');
    await logged(waiting, /published snapshot/);
    expect(await waiting.stop()).toMatchObject({ code: 0 });
    expect(await outcomesIn(install)).toEqual(['interrupted', 'clean']);
    expect((await install.newest()).releases).toHaveLength(9);
  });

  it('end on SIGTERM even while the database keeps them waiting', async () => {
    const { install, busy } = await oneBusyOneWaiting();
    const client = new pg.Client(install.env.DATABASE_URL);
    await client.connect();
    onTestFinished(() => client.end());
    await client.query('BEGIN; LOCK TABLE "Run"');
    expect((await busy.stop()).stderr).toContain('etcd-skew did not stop within 15 seconds');
    await client.query('ROLLBACK');
  });

  it('do not repeat a run that the other has just made', async () => {
    const { server, install, waiting } = await oneBusyOneWaiting();
    await server.close();
    await logged(waiting, /another worker has just made this run/);
    expect(await outcomesIn(install)).toEqual(['partial']);
  });
});
