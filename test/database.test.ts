import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, it, onTestFinished } from 'vitest';
import { startScheduler } from '@/lib/worker/scheduler';
import { ConcurrentWriteError, Publisher } from '@/lib/ingest/publisher';
import type { Database } from '@/lib/store/database';
import { KEPT_RUNS } from '@/lib/store/journal';
import { takeLease } from '@/lib/store/lease';
import { storedMemo } from '@/lib/store/memo';
import { Snapshots } from '@/lib/store/snapshots';
import { startGitServer } from './support/git-server';
import { closeDatabases, closeInstalls, DATABASES, Install, QUICKEST } from './support/install';
import { freePort, query, skipsPostgres } from './support/postgres';
import { cli, spawned } from './support/product';
import { kubernetesRepository, startWorld } from './support/world';

afterEach(closeInstalls);
afterAll(closeDatabases);

const SOURCE = 'github.com/kubernetes/kubernetes';
const FUTURE_MIGRATION = `INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('x', 'x', '29990101000000_future')`;

const publisherOf = (database: Database): Publisher =>
  new Publisher(new Snapshots(database), storedMemo(database), () => new Date());

const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

async function rowCounts({ prisma }: Database): Promise<Record<string, number>> {
  const tables = await prisma.$queryRaw<{ name: string }[]>`
    SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public'`;
  const counts: Record<string, number> = {};
  for (const { name } of tables)
    counts[name] = (
      await prisma.$queryRawUnsafe<unknown[]>(`SELECT 1 AS one FROM "${name}"`)
    ).length;
  return counts;
}

describe.each(DATABASES)('the %s database', (kind) => {
  it('refuses a snapshot whose parent is no longer the newest', async () => {
    const install = await Install.create(kind);
    const { config } = install.settings;
    await install.withDatabase(async (database) => {
      const [slow, quick] = [publisherOf(database), publisherOf(database)];
      const draft = await slow.draft(config);
      const id = await quick.publish(await quick.draft(config));
      await expect(slow.publish(draft)).rejects.toThrow(ConcurrentWriteError);
      expect((await slow.newest())?.id).toBe(id);
    });
  });

  it('stores nothing of a snapshot with a fact that could not be stored or read back', async () => {
    const install = await Install.create(kind);
    const first = await install.newest();
    await install.withDatabase(async (database) => {
      const publisher = publisherOf(database);
      const draft = await publisher.draft(install.settings.config);
      const reviews = [{ minor: '3.9', through: '3.9.1', date: 'soon' }];
      const supportLines = first.supportLines.map((line) => ({ ...line, project: 'unheard-of' }));
      for (const changes of [{ reviews }, { advisories: [], supportLines }]) {
        const facts = { ...draft.facts, ...changes };
        await expect(publisher.publish({ ...draft, facts })).rejects.toThrow();
      }
    });
    expect(await install.newest()).toEqual(first);
  });

  it('gives the lease to one holder at a time', async () => {
    await (
      await Install.create(kind)
    ).withDatabase(async (database) => {
      const leases = await Promise.all([1, 2, 3].map(() => takeLease(database)));
      expect(leases.filter(Boolean)).toHaveLength(1);
      await leases.find(Boolean)?.release();
      const next = await takeLease(database);
      expect(next).not.toBeNull();
      await next?.release();
    });
  });

  it('is refused when a newer release has migrated it', async () => {
    const install = await Install.create(kind);
    await install.withDatabase(({ prisma }) => prisma.$executeRawUnsafe(FUTURE_MIGRATION));
    const { code, stderr } = await cli(['ingest'], install.env);
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(/^etcd-skew: .*newer etcd-skew.*\n$/),
    ]);
    const url = install.env.DATABASE_URL;
    if (url) expect(await query(url, 'TABLE "Snapshot"')).toEqual([]);
  });
});

describe('the embedded database', () => {
  it.each([{ pglite: '99.0' }, { migration: '29990101000000_future' }])(
    'is left byte for byte as it was when its marker says %j',
    async (change) => {
      const install = await Install.create('embedded');
      const marker = join(install.folder, 'etcd-skew.json');
      writeFileSync(
        marker,
        JSON.stringify({ ...JSON.parse(readFileSync(marker, 'utf8')), ...change }),
      );
      const contents = () =>
        filesIn(install.folder)
          .reduce(
            (hash, file) => hash.update(file).update(readFileSync(file)),
            createHash('sha256'),
          )
          .digest('hex');
      const before = contents();
      await expect(install.open()).rejects.toThrow('newer etcd-skew');
      expect(contents()).toBe(before);
    },
  );

  it('grows by nothing but its bounded run log while nothing changes', async () => {
    const world = await startWorld();
    onTestFinished(() => world.registry.close());
    const install = await Install.create('embedded', world.config);
    const bytes = (part: string) =>
      filesIn(join(install.folder, part)).reduce((sum, file) => sum + statSync(file).size, 0);
    await install.ingest();
    const rows = await install.withDatabase(rowCounts);
    const before = bytes('base');
    install.configure({ mirrors: { [SOURCE]: world.repository.path } });
    for (let run = 0; run < KEPT_RUNS + 20; run++) await install.ingest();

    expect(await install.withDatabase(rowCounts)).toEqual({ ...rows, Run: KEPT_RUNS });
    expect(bytes('base') - before).toBeLessThan(2 ** 20);
    expect(bytes('pg_wal')).toBeLessThanOrEqual(16 * 2 ** 20);
  });
});

describe.skipIf(skipsPostgres)('a PostgreSQL server', () => {
  it("keeps times exact though DATABASE_URL has options and the server's zone is not UTC", async () => {
    const install = await Install.create('postgres');
    install.env.DATABASE_URL += '?options=-c%20work_mem%3D8MB';
    const instant = '2026-03-04T05:06:07.890Z';
    await install.open({ prepare: true, clock: () => new Date(instant) });
    await install.ingest();
    await install.close();

    expect((await install.newest()).takenAt).toBe(instant);
    expect(await (await install.open()).runs(1)).toMatchObject([{ startedAt: instant }]);
    expect((await install.source(SOURCE))?.lastAttempt).toBe(instant);
  });

  it('is migrated and filled once by processes that start together', async () => {
    const install = await Install.create('postgres', { baseline: true });
    const results = await Promise.all([1, 2, 3].map(() => spawned(['matrix'], install.env)));
    expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(Array(3).fill([0, '']));
    expect(await query(install.env.DATABASE_URL ?? '', 'SELECT origin FROM "Snapshot"')).toEqual([
      { origin: 'baseline' },
    ]);
  });

  it('that does not answer is reported in one line, without its password', async () => {
    const url = `postgresql://etcd:made-up-password@127.0.0.1:${await freePort()}/skew`;
    const { code, stderr } = await cli(['ingest'], { DATABASE_URL: url });
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^etcd-skew: Cannot use the .*\n$/)]);
    expect(stderr).not.toContain('made-up-password');
  });
});

describe('the scheduler', () => {
  it('runs at once and then on schedule, and drops the ticks that come during a run', async () => {
    const server = await startGitServer(kubernetesRepository().path);
    onTestFinished(() => server.close());
    // Each run now lasts for two ticks or more.
    server.fail('hang');
    const install = await Install.create(QUICKEST, {
      projects: ['kubernetes'],
      mirrors: { [SOURCE]: server.url },
      schedule: '* * * * * *',
      timeoutSeconds: 2,
    });
    const service = await install.open();
    const calls = { begun: 0, ended: 0, mostAtOnce: 0 };
    const counting: typeof service = Object.create(service, {
      ingest: {
        value: (...args: Parameters<typeof service.ingest>) => {
          calls.mostAtOnce = Math.max(calls.mostAtOnce, ++calls.begun - calls.ended);
          return service.ingest(...args).finally(() => calls.ended++);
        },
      },
    });

    const scheduler = startScheduler(counting, install.settings.config, () => undefined);
    onTestFinished(() => scheduler.stop());
    expect(calls.begun).toBe(1);
    await expect.poll(() => calls.ended, { timeout: 60_000 }).toBeGreaterThanOrEqual(2);
    expect(calls.mostAtOnce).toBe(1);
  });
});
