import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { groupBy } from '@/lib/domain/collections';
import { lossInReplacing, readExportFile } from '@/lib/store/export-file';
import { temporaryFolder } from './support/folders';
import { backupOf, copyOf, installWithHistory } from './support/history';
import { closeDatabases, closeInstalls, Install, QUICKEST } from './support/install';
import { cli } from './support/product';

let original: Awaited<ReturnType<typeof installWithHistory>>;
beforeAll(async () => void (original = await installWithHistory()));
afterEach(closeInstalls);
afterAll(closeDatabases);

const REFUSAL = /^The database is damaged: .*\. To restore it from its backup, .* run: mv /;

const HARMS = {
  cut: (file: string) => truncateSync(file, statSync(file).size >> 1),
  zeroed: (file: string) => writeFileSync(file, Buffer.alloc(statSync(file).size)),
  removed: (file: string) => rmSync(file),
};

async function snapshotRecords(file: string): Promise<unknown[]> {
  const records = [];
  for await (const record of readExportFile(file)) records.push(record as { type: string });
  return records.filter(({ type }) => type !== 'run' && type !== 'source');
}

/** Each table and index by the path of its file. */
const relationsOf = (install: Install) =>
  install.withDatabase(
    ({ prisma }) => prisma.$queryRaw<{ path: string; name: string; kind: string }[]>`
      SELECT pg_relation_filepath(oid) AS path, relname::text AS name,
        relnamespace::regnamespace::text || ' ' || relkind::text AS kind
      FROM pg_class WHERE pg_relation_filepath(oid) IS NOT NULL`,
  );

describe('a damaged file in the database folder', () => {
  /** Files that are not empty, grouped by their job. */
  async function filesByKind(): Promise<Map<string, string[]>> {
    const relations = await relationsOf(original.install);
    const { folder } = original.install;
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => {
      const file = statSync(join(folder, path));
      return file.isFile() && file.size > 0;
    });
    return groupBy(files.sort(), (path) => {
      if (/^base\/[14]\//.test(path)) return 'template database';
      const kind = relations.find((relation) => relation.path === path)?.kind;
      return kind ?? path.replace(/.*\d_(fsm|vm)$/, '$1').replace(/\/[\dA-F]+$/, '');
    });
  }

  async function outcomeOf(path: string, harm: keyof typeof HARMS): Promise<string> {
    const install = copyOf(original.install);
    HARMS[harm](join(install.folder, path));
    const file = join(temporaryFolder(), 'export.ndjson');
    let answers;
    try {
      const service = await install.open();
      answers = await original.everything(service);
      expect(answers, `${path} ${harm}`).toEqual(original.whole);
      await service.exportTo(file);
      expect(await snapshotRecords(file)).toEqual(await snapshotRecords(backupOf(install)));
      return 'whole';
    } catch (error) {
      expect((error as Error).message, `${path} ${harm}`).toMatch(REFUSAL);
      expect(existsSync(file)).toBe(false);
      return 'refused';
    } finally {
      await install.close();
      expect(readFileSync(backupOf(install))).toEqual(readFileSync(backupOf(original.install)));
      rmSync(install.env.ETCD_SKEW_DATA_DIR, { recursive: true });
    }
  }

  // DAMAGE_ROUNDS=20 tries that many files of each kind.
  const rounds = Number(process.env.DAMAGE_ROUNDS ?? 1);

  it(
    'gives the whole data or a refusal, for each kind of file',
    async () => {
      const harms = Object.keys(HARMS) as (keyof typeof HARMS)[];
      const kinds = [...(await filesByKind())];
      expect(kinds.map(([kind]) => kind)).toEqual(
        expect.arrayContaining([
          'public r',
          'public i',
          'pg_catalog r',
          'pg_wal',
          'pg_xact',
          'fsm',
        ]),
      );
      const outcomes = new Set<string>();
      for (const [at, [kind, files]] of kinds.entries()) {
        const cases = files.flatMap((path) => harms.map((harm) => [path, harm] as const));
        // The product's own tables and indexes matter most.
        const count = Math.min(cases.length, rounds * (kind.startsWith('public') ? 4 : 1));
        const picks = fc.shuffledSubarray(cases, { minLength: count, maxLength: count });
        for (const [path, harm] of fc.sample(picks, { numRuns: 1, seed: at }).flat())
          outcomes.add(await outcomeOf(path, harm));
      }
      expect(outcomes).toEqual(new Set(['whole', 'refused']));
    },
    rounds * 300_000,
  );
});

describe('a damaged embedded database', () => {
  /** Runs the steps of a refusal in a shell, as its reader would. */
  function follow(refusal: string): void {
    execFileSync('sh', ['-c', / run: (.*)/.exec(refusal)?.[1] ?? 'false'], {
      env: { PATH: process.env.PATH, ETCD_SKEW_OFFLINE: '1' },
      cwd: temporaryFolder(),
      stdio: 'pipe',
    });
  }

  it('is refused by every command, harms no export, and is restored by the steps it gives', async () => {
    const install = copyOf(original.install);
    const releases = (await relationsOf(install)).find(({ name }) => name === 'Release');
    HARMS.zeroed(join(install.folder, releases?.path ?? ''));
    const nightly = join(temporaryFolder(), 'nightly');
    writeFileSync(nightly, 'last night');

    let refusal = '';
    for (const args of [
      ['matrix'],
      ['ingest'],
      ['export', nightly, '--force'],
      ['import', backupOf(install)],
      ['serve'],
    ]) {
      const { code, stdout, stderr } = await cli(args, install.env);
      refusal = stderr.trim().split('etcd-skew: ').at(-1) ?? '';
      expect([code, stdout, refusal], args[0]).toEqual([2, '', expect.stringMatching(REFUSAL)]);
    }
    expect(refusal).toContain('has 0 releases, but was published with 9');
    expect(readFileSync(nightly, 'utf8')).toBe('last night');

    follow(refusal);
    expect(await original.everything(await install.open())).toEqual(original.whole);
    expect(readdirSync(install.env.ETCD_SKEW_DATA_DIR)).toContainEqual(
      expect.stringMatching(/^database\.damaged-/),
    );
  });

  it('that does not open gives the reason, and steps that work in a folder with an awkward name', async () => {
    const install = copyOf(original.install);
    const dataDir = join(temporaryFolder(), `it's a $folder`);
    cpSync(install.env.ETCD_SKEW_DATA_DIR, dataDir, { recursive: true });
    install.env.ETCD_SKEW_DATA_DIR = dataDir;
    truncateSync(join(install.folder, 'global', 'pg_control'));
    const { code, stderr } = await cli(['import', backupOf(install)], install.env);
    expect([code, stderr]).toEqual([2, expect.stringContaining('"global/pg_control"')]);
    follow(stderr);
    expect(await original.everything(await install.open())).toEqual(original.whole);
  });

  it.each(['lost its last writes', 'is gone'])('that %s cannot replace its backup', async (how) => {
    const install = copyOf(original.earlier);
    cpSync(backupOf(original.install), backupOf(install));
    if (how === 'is gone') rmSync(install.folder, { recursive: true });
    await expect(install.ingest()).rejects.toThrow(`lacks snapshot ${original.ids[2]}`);
    expect(readFileSync(backupOf(install))).toEqual(readFileSync(backupOf(original.install)));
  });
});

describe('a damaged backup', () => {
  const rewrite = (file: string, from: string, to: string) =>
    writeFileSync(file, gzipSync(String(gunzipSync(readFileSync(file))).replace(from, to)));
  const faultOf = async (install: Install) =>
    (await lossInReplacing(backupOf(install), original.ids)).fault;
  const setAside = ({ env }: Install) =>
    readdirSync(env.ETCD_SKEW_DATA_DIR).filter((name) => name.includes('.gz.damaged-'));

  it('is noticed and written again by the next run, though that makes no snapshot', async () => {
    const install = copyOf(original.install);
    const [service, backup] = [await install.open(), backupOf(install)];
    const request = {
      config: install.settings.config,
      project: null,
      acceptWithdrawals: false,
      dueAt: null,
    };
    for (const [harm, kept] of [
      [() => HARMS.cut(backup), 0],
      [() => truncateSync(backup, statSync(backup).size - 1), 0],
      [() => truncateSync(backup), 0],
      [() => rewrite(backup, '3.6.5', '3.6.6'), 0],
      // Its first line no longer shows that the database has all that it had.
      [() => rewrite(backup, '"newest":"', '"newest":"0'), 1],
      [() => writeFileSync(backup, 'noise'), 2],
    ] as const) {
      harm();
      const lines: string[] = [];
      await service.ingest(request, (line) => lines.push(line));
      expect(lines.at(-1)).toMatch(/^the backup did not load \(.+\), so it was written again/);
      expect([await faultOf(install), setAside(install).length]).toEqual([null, kept]);
    }
    expect((await service.status()).snapshot).toBe(original.ids[2]);
  });

  it('is not replaced when the database is gone too', async () => {
    const install = copyOf(original.install);
    rmSync(install.folder, { recursive: true });
    writeFileSync(backupOf(install), 'noise');
    await expect(install.ingest()).rejects.toThrow('the backup beside it cannot be read');
    expect(readFileSync(backupOf(install), 'utf8')).toBe('noise');
  });
});

describe('lost or changed rows', () => {
  it.each([
    'DELETE FROM "Snapshot" WHERE seq = 2',
    'DELETE FROM "Snapshot" WHERE seq = 3',
    'DELETE FROM "SnapshotCount"',
    `UPDATE "Snapshot" SET "takenAt" = now() WHERE seq = 2`,
    `UPDATE "Snapshot" SET checksums = '{}' WHERE seq = 2`,
    'DELETE FROM "Release" WHERE "validTo" = 3',
    'UPDATE "Release" SET "validTo" = NULL',
    `UPDATE "Judgement" SET verdict = 'ok'`,
    `UPDATE "Judgement" SET verdict = 'fine'`,
    'DELETE FROM "Pin" WHERE position = 1',
    'DELETE FROM "Finding" WHERE position = 0',
    'DELETE FROM "ImagePlatform" WHERE position = 2',
    'DELETE FROM "AdvisoryRange" WHERE position = 0',
    'DELETE FROM "Event" WHERE position = 0',
  ])('are refused by reads and exports: %s', async (sql) => {
    const install = await Install.create(QUICKEST);
    const service = await install.open({ prepare: false });
    await service.importFrom(backupOf(original.install));
    await install.withDatabase(({ prisma }) =>
      prisma.$transaction([
        // This turns off the foreign keys, which damage does not respect.
        prisma.$executeRawUnsafe('SET LOCAL session_replication_role = replica'),
        prisma.$executeRawUnsafe(sql),
      ]),
    );
    const opened = () => install.open({ prepare: false });
    await expect(opened().then(original.everything)).rejects.toThrow('The database is damaged');
    const file = join(temporaryFolder(), 'export.ndjson');
    await expect(opened().then((each) => each.exportTo(file))).rejects.toThrow('is damaged');
  });
});
