import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { PGlite } from '@electric-sql/pglite';
import { afterAll, afterEach, describe, expect, it } from 'vitest';
import { COLLECTIONS } from '@/lib/domain/fact-keys';
import { PGLITE_MINOR } from '@/lib/store/embedded';
import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import manifest from '../package.json';
import { etcdMirrors, etcdRepository, vulndbRepository } from './support/etcd-sources';
import { Flight } from './support/flight';
import { temporaryFolder } from './support/folders';
import {
  closeDatabases,
  closeInstalls,
  Install,
  QUICKEST,
  sharedPostgres,
} from './support/install';
import { query, skipsPostgres } from './support/postgres';
import { cli } from './support/product';
import { pushEtcd, startWorld } from './support/world';

afterEach(closeInstalls);
afterAll(closeDatabases);

/** One folder for each release, never edited once that release is out. */
const FIXTURES = join(import.meta.dirname, 'fixtures', 'upgrade');
const [EXPORT, DUMP, MARKER, ANSWERS] = [
  'export.jsonl.gz',
  'database.sql.gz',
  'etcd-skew.json',
  'answers.json',
];

const unpacked = (file: string): string => gunzipSync(readFileSync(file)).toString();

/** What a link to a snapshot says. */
async function answersAt({ env }: Install, snapshot: string): Promise<unknown> {
  const { stdout, stderr } = await cli(['releases', 'kubernetes', '--json', '--at', snapshot], env);
  expect(stderr).toBe('');
  return (JSON.parse(stdout).releases as ReleaseObject[]).map((release) => ({
    ref: release.ref,
    commit: release.commit,
    client: release.client?.version,
    server: release.server?.image,
    platforms: release.platforms?.join(' '),
    verdict: release.verdict,
    findings: release.findings.map(({ id }) => id).join(' '),
  }));
}

async function exportedFacts(install: Install): Promise<unknown[]> {
  const file = join(temporaryFolder(), EXPORT);
  await (await install.open({ prepare: false })).exportTo(file);
  await install.close();
  return factsIn(file);
}

const factsIn = (file: string): unknown[] =>
  unpacked(file)
    .trimEnd()
    .split('\n')
    .slice(1, -1)
    .map((line) => JSON.parse(line));

async function recordThisRelease(): Promise<void> {
  const { config, repository, registry } = await startWorld();
  const install = await Install.create('postgres', config);
  const ids = [(await install.ingest()).snapshot];
  repository.release('v1.34.3', 'release-1.34', {}).git('tag', '--delete', 'v1.34.1');
  await pushEtcd(registry, '3.6.4-0', 'etcd');
  ids.push((await install.ingest()).snapshot);
  await registry.close();

  // A last snapshot has pull requests, promotions, etcd's builds and vulnerabilities.
  const flight = await Flight.start();
  flight.open(201, '1.35', '3.6.14');
  flight.proposePromotion(9119, '3.6.14');
  const mirrors = {
    ...flight.config.mirrors,
    ...etcdMirrors(etcdRepository(), vulndbRepository()),
  };
  install.configure({ ...flight.config, mirrors });
  ids.push((await install.ingest({ acceptWithdrawals: true })).snapshot);
  const newest = await install.newest();
  expect(COLLECTIONS.filter((name) => newest[name].length === 0)).toEqual([]);
  await flight.close();

  const folder = join(FIXTURES, manifest.version);
  mkdirSync(folder, { recursive: true });
  await (await install.open()).exportTo(join(folder, EXPORT));
  const dump = (await sharedPostgres()).dump(install.env.DATABASE_URL ?? '');
  writeFileSync(join(folder, DUMP), gzipSync(dump));
  cpSync(join((await Install.create('embedded')).folder, MARKER), join(folder, MARKER));
  const answers = await Promise.all(
    ids.map(async (id) => [id, await answersAt(install, id ?? '')]),
  );
  writeFileSync(join(folder, ANSWERS), JSON.stringify(Object.fromEntries(answers), null, 2));
}

// Before a release: RECORD_UPGRADE=1 npx vitest run test/upgrade.test.ts -t records
if (process.env.RECORD_UPGRADE) it("records this release's data", recordThisRelease);

describe.each(readdirSync(FIXTURES))('data written by release %s', (version) => {
  const fixture = (name: string): string => join(FIXTURES, version, name);

  async function expectSameAnswers(install: Install): Promise<void> {
    // Later releases may add fields, but every stored one must stay.
    expect(await exportedFacts(install)).toMatchObject(factsIn(fixture(EXPORT)));
    expect((await install.ingest()).outcome).toBe('clean');
    await install.close();
    for (const [id, answers] of Object.entries(JSON.parse(readFileSync(fixture(ANSWERS), 'utf8'))))
      expect(await answersAt(install, id)).toEqual(answers);
  }

  it('imports from its export', async () => {
    const install = await Install.create(QUICKEST);
    expect((await cli(['import', fixture(EXPORT)], install.env)).code).toBe(0);
    await expectSameAnswers(install);
  });

  it('takes up the new baseline as a new snapshot, and leaves the old ones as they were', async () => {
    const install = await Install.create(QUICKEST);
    expect((await cli(['import', fixture(EXPORT)], install.env)).code).toBe(0);
    install.configure({ baseline: true });
    await expectSameAnswers(install);
    const { id, releases, images } = await install.newest();
    expect(readFileSync(fixture(ANSWERS), 'utf8')).not.toContain(id);
    expect(releases.filter(({ project }) => project === 'k3s')).not.toEqual([]);
    expect(releases.filter(({ origin }) => origin === 'ingest')).not.toEqual([]);
    expect(images.filter(({ recipeShell }) => recipeShell)).not.toEqual([]);
  });

  it('opens as an embedded folder', async () => {
    const install = await Install.create('embedded');
    const database = await PGlite.create(install.folder);
    await database.exec('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
    await database.exec(unpacked(fixture(DUMP)));
    await database.close();
    cpSync(fixture(MARKER), join(install.folder, MARKER));
    await expectSameAnswers(install);
  });

  it.skipIf(skipsPostgres)('is refused if it had lost releases before the upgrade', async () => {
    const install = await Install.create('postgres');
    const url = install.env.DATABASE_URL ?? '';
    await query(url, unpacked(fixture(DUMP)));
    await query(url, `DELETE FROM "Release" WHERE ref = 'v1.34.0'`);
    await expect(install.newest()).rejects.toThrow('The database is damaged');
  });

  it.skipIf(skipsPostgres)('opens on PostgreSQL', async () => {
    const install = await Install.create('postgres');
    await query(install.env.DATABASE_URL ?? '', unpacked(fixture(DUMP)));
    await expectSameAnswers(install);
  });
});

it('records in each embedded folder the PGlite minor that the package pins', () => {
  const pinned = /^(\d+\.\d+)\.\d+$/.exec(manifest.dependencies['@electric-sql/pglite'])?.[1];
  expect(PGLITE_MINOR).toBe(pinned);
});
