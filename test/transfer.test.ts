import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { writeExportFile } from '@/lib/store/export-file';
import { temporaryFolder } from './support/folders';
import { closeDatabases, DATABASES, Install, QUICKEST } from './support/install';
import { query, skipsPostgres } from './support/postgres';
import { cli, type Env } from './support/product';
import { pushEtcd, startWorld } from './support/world';

const folder = temporaryFolder();
const [earlyFile, file] = [join(folder, 'early.jsonl'), join(folder, 'export.jsonl')];
let source: Install;
let ids: string[];

const EMPTY = { prepare: false };

async function everything(install: Install) {
  const service = await install.open(EMPTY);
  const filter = { upTo: ids.at(-1) ?? '', projects: ['kubernetes'], line: null, limit: 100 };
  return {
    snapshots: await Promise.all(ids.map((id) => service.snapshot(id))),
    events: await service.events(filter),
    runs: await service.runs(100),
    status: await service.status(),
  };
}

beforeAll(async () => {
  const { config, repository, registry } = await startWorld();
  source = await Install.create('embedded', config);
  ids = [(await source.newest()).id, (await source.ingest()).snapshot ?? ''];
  await (await source.open()).exportTo(earlyFile);
  repository.release('v1.34.3', 'release-1.34', {}).git('tag', '--delete', 'v1.34.1');
  await pushEtcd(registry, '3.6.4-0', 'etcd');
  ids.push((await source.ingest()).snapshot ?? '');
  await (await source.open()).exportTo(file);
  await registry.close();
});
afterAll(closeDatabases);

describe('export and import', () => {
  it.skipIf(skipsPostgres)('carry everything to PostgreSQL and back, ids included', async () => {
    const [server, embedded] = [await Install.create('postgres'), await Install.create('embedded')];
    const [packed, again] = [join(folder, 'server.jsonl.gz'), join(folder, 'again.jsonl')];
    expect(await cli(['import', file], server.env)).toMatchObject({ code: 0, stdout: '' });
    expect((await cli(['export', packed], server.env)).stderr).toContain('exported 3 snapshots');
    expect((await cli(['import', packed], embedded.env)).stderr).toContain('imported 3 snapshots');

    const original = await everything(source);
    expect(original.events).not.toEqual([]);
    expect(await everything(server)).toEqual(original);
    expect(await everything(embedded)).toEqual(original);
    await (await embedded.open()).exportTo(again);
    expect(readFileSync(again).equals(readFileSync(file))).toBe(true);
  });

  it('add only what is new to a database that holds the start of the file', async () => {
    const install = await Install.create(QUICKEST);
    const service = await install.open(EMPTY);
    const added = [];
    for (const each of [earlyFile, file, file, earlyFile])
      added.push(await service.importFrom(each));
    expect(added).toEqual([2, 1, 0, 0]);
    expect(await everything(install)).toEqual(await everything(source));
  });

  it('leave an earlier export alone when a new one cannot be written', async () => {
    const target = join(folder, 'kept.jsonl');
    writeFileSync(target, 'earlier');
    async function* failing(): AsyncGenerator<object> {
      yield {};
      throw new Error('the database went away');
    }
    await expect(writeExportFile(target, failing())).rejects.toThrow('went away');
    expect(readFileSync(target, 'utf8')).toBe('earlier');
  });
});

describe('an export', () => {
  async function expectRefusal(env: Env, reason: string): Promise<void> {
    const nightly = join(temporaryFolder(), 'nightly');
    writeFileSync(nightly, 'last night');
    const { code, stderr } = await cli(['export', nightly], env);
    expect([code, stderr]).toEqual([2, expect.stringContaining(reason)]);
    expect(readFileSync(nightly, 'utf8')).toBe('last night');
  }

  it('from a mistyped data folder writes and creates nothing', async () => {
    const mistyped = join(temporaryFolder(), 'dta');
    await expectRefusal({ ETCD_SKEW_DATA_DIR: mistyped }, `no database in ${mistyped}`);
    expect(existsSync(mistyped)).toBe(false);
  });

  it.skipIf(skipsPostgres)('from the wrong PostgreSQL database creates no table', async () => {
    const { env } = await Install.create('postgres');
    await expectRefusal(env, 'no tables of etcd-skew');
    expect(await query(env.DATABASE_URL ?? '', 'TABLE pg_stat_user_tables')).toEqual([]);
  });

  it('from an empty database writes nothing', async () => {
    await expectRefusal((await Install.create('embedded', { baseline: true })).env, 'is empty');
  });

  it('does not replace a file that has snapshots which the database lacks, unless forced', async () => {
    const behind = await Install.create('embedded');
    await cli(['import', earlyFile], behind.env);
    const nightly = join(temporaryFolder(), 'nightly');
    copyFileSync(file, nightly);
    const { code, stderr } = await cli(['export', nightly], behind.env);
    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining(`1 snapshot that the database lacks, such as ${ids[2]}`),
    ]);
    expect(readFileSync(nightly).equals(readFileSync(file))).toBe(true);
    expect(await cli(['export', nightly, '--force'], behind.env)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('exported 2 snapshots'),
    });
  });

  it('replaces a file only if it can tell that nothing is lost', async () => {
    const [service, whole] = [await source.open(), readFileSync(file, 'utf8')];
    const onto = (text: string) => {
      const target = join(temporaryFolder(), 'nightly');
      writeFileSync(target, text);
      return service.exportTo(target);
    };
    const cut = whole.slice(0, whole.length >> 1);
    for (const text of ['', readFileSync(earlyFile, 'utf8'), whole, cut])
      expect(await onto(text)).toBe(3);
    await expect(onto('my notes')).rejects.toThrow('it is not an etcd-skew export');
    await expect(onto(cut.replace(ids[2] ?? '', 'another'))).rejects.toThrow('Will not replace');
  });

  it('replaces nothing but an ordinary file', async () => {
    const pipe = join(temporaryFolder(), 'pipe');
    execFileSync('mkfifo', [pipe]);
    await expect((await source.open()).exportTo(pipe)).rejects.toThrow('not an ordinary file');
  });
});

describe.each(DATABASES)('an import into the %s database', (kind) => {
  it('refuses a damaged file and changes nothing', async () => {
    const text = readFileSync(file, 'utf8');
    const lines = text.trimEnd().split('\n');
    const DAMAGE: [string | Buffer, string][] = [
      ['', 'it is empty'],
      ['{"releases": []}\n', 'not an etcd-skew export'],
      [text.replace('"version":1', '"version":2'), 'newer etcd-skew'],
      [lines.slice(0, -1).join('\n'), 'cut short'],
      [text.slice(0, text.length / 2), 'damaged at line'],
      [text.replace('"raw":"3.6.5-0"', '"raw":"3.6.9-0"'), 'checksum'],
      [lines.toSpliced(20, 1).join('\n'), 'checksum'],
      [text + text, 'damaged at line'],
      [gzipSync(text).subarray(0, 3000), 'unexpected end'],
    ];
    const service = await (await Install.create(kind)).open(EMPTY);
    const damaged = join(folder, 'damaged');
    for (const [content, reason] of DAMAGE) {
      writeFileSync(damaged, content);
      await expect(service.importFrom(damaged)).rejects.toThrow(reason);
    }

    // Whole by its checksum, but the last snapshot names a project that there is not.
    const records = lines.slice(1, -1).map((line) => JSON.parse(line));
    records.findLast(({ type }) => type === 'event').event.project = 'unheard-of';
    await writeExportFile(damaged, Readable.from(records));
    await expect(service.importFrom(damaged)).rejects.toThrow(
      /^Cannot import .* Nothing was changed\.$/,
    );
    records.find(({ fact }) => fact).fact.colour = 'red';
    await writeExportFile(damaged, Readable.from(records));
    await expect(service.importFrom(damaged)).rejects.toThrow('a field from a newer etcd-skew');
    await expect(service.importFrom(folder)).rejects.toThrow('Nothing was changed');
    expect(await service.status()).toEqual({ snapshot: null, sources: [], problem: null });

    writeFileSync(damaged, `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`);
    expect(await service.importFrom(damaged)).toBe(3);
  });

  it('refuses to join other data', async () => {
    const install = await Install.create(kind);
    const before = await install.newest();
    await install.close();
    const { code, stderr } = await cli(['import', file], install.env);
    expect([code, stderr]).toEqual([2, expect.stringContaining('holds other data')]);
    expect(await install.newest()).toEqual(before);
    expect(await (await install.open()).runs(1)).toEqual([]);
  });
});
