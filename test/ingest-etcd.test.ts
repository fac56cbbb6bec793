import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, afterEach, expect, it, onTestFinished } from 'vitest';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { VULNDB_REPOSITORY } from '@/lib/domain/vulnerability';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import { frozenContext } from '@/lib/answers/moment';
import { SnapshotIndex } from '@/lib/answers/context';
import { etcdObject, etcdView } from '@/lib/answers/etcd/etcd';
import { idsOf } from './support/contexts';
import {
  ETCD_RECORD,
  etcdFiles,
  etcdMirrors,
  etcdRepository,
  GRPC,
  osvRecord,
  vulndbRepository,
} from './support/etcd-sources';
import { temporaryFolder } from './support/folders';
import { startGitServer } from './support/git-server';
import { closeDatabases, closeInstalls, Install, QUICKEST } from './support/install';

afterEach(closeInstalls);
afterAll(closeDatabases);

async function start(config = {}) {
  const [etcd, vulndb] = [etcdRepository(), vulndbRepository()];
  const mirrors = etcdMirrors(etcd, vulndb);
  const install = await Install.create(QUICKEST, { projects: ['kubernetes'], mirrors, ...config });
  const context = async () => frozenContext(new SnapshotIndex(await install.newest()));
  return {
    ...{ etcd, vulndb, install, mirrors, context },
    ingest: (request = {}) => (etcdMirrors(etcd, vulndb), install.ingest(request)),
    ask: async (version: string, since?: string) =>
      etcdObject(etcdView(await context(), { version, since })),
  };
}

it('says what each patch is built with, and what a bump brings', async () => {
  const { ingest, ask, install } = await start();
  expect(await ingest()).toMatchObject({ outcome: 'clean' });
  expect(await ask('3.6.90')).toMatchObject({
    go: '1.24.10',
    gaps: [],
    vulnerabilities: [
      { id: 'GO-2026-9002', module: 'stdlib', found: '1.24.10', fixedIn: '3.6.92' },
      { id: 'GO-2026-9001', aliases: ['CVE-2026-99001'], module: GRPC, fixedIn: '3.6.91' },
    ],
  });
  expect(await ask('3.6.91', '3.6.90')).toMatchObject({
    clientChanged: false,
    changes: [{ version: '3.6.91', section: 'etcdctl', text: 'Fix a misprint', pulls: [30_002] }],
  });
  expect((await ask('3.6.92', '3.6.90')).summary).toBe(
    "etcd 3.6.90 → 3.6.92: 4 changelog entries; client code changed; etcd's own build goes from Go 1.24.10 to 1.25.2 and clears 2 dependency vulnerabilities.",
  );
  // The withdrawn record and the one about another module are not kept.
  expect((await install.newest()).vulnerabilities.map(({ id }) => id)).toEqual([
    'GO-2026-9001',
    'GO-2026-9002',
  ]);
});

it('counts a change beside the version constant as client code', async () => {
  const { ingest, ask, etcd } = await start();
  const files = etcdFiles('3.6.93', '1.25.2', '1.79.3');
  const path = 'api/version/version.go';
  etcd.release('v3.6.93', 'release-3.6', { ...files, [path]: `${files[path]}func Added() {}\n` });
  await ingest();
  expect(await ask('3.6.93', '3.6.92')).toMatchObject({ clientChanged: true });
});

it('takes a tag without .go-version for unknown, and never for the first patch without a fault', async () => {
  const { ingest, ask, etcd, vulndb } = await start();
  etcd.release('v3.6.93', 'release-3.6', etcdFiles('3.6.93', null, '1.79.3'));
  vulndb.commit('master', osvRecord('GO-2026-9005', { stdlib: ['0 1.25.3'] }));
  await ingest();
  expect(await ask('3.6.92')).toMatchObject({ vulnerabilities: [{ fixedIn: null }] });
  const last = await ask('3.6.93', '3.6.92');
  expect(last).toMatchObject({ go: null, cleared: [], gaps: [expect.stringContaining('Go')] });
  expect(last.summary).toContain('the vulnerabilities that it clears are not known');
});

it('makes no snapshot for a record that touches no etcd, nor for an unreleased entry', async () => {
  const { ingest, ask, etcd, vulndb } = await start();
  await ingest();
  vulndb.commit('master', {
    ...osvRecord('GO-2026-9006', { 'example.org/more': ['0'] }),
    ...osvRecord('GO-2026-9007', { [GRPC]: ['1.80.0 1.80.1'] }),
  });
  etcd.commit('main', {
    'CHANGELOG/CHANGELOG-3.5.md':
      '## v3.5.92 (TBC)\n\n- More\n\n## v3.5.91 (2026-11-01)\n\n- Add a flag\n',
  });
  expect(await ingest()).toMatchObject({ outcome: 'clean', snapshot: null });

  // The record that matched nothing is found again by the release that it does match.
  etcd.release('v3.6.93', 'release-3.6', etcdFiles('3.6.93', '1.25.2', '1.80.0'));
  await ingest();
  expect(await ask('3.6.93')).toMatchObject({ vulnerabilities: [{ id: 'GO-2026-9007' }] });
});

it("keeps dependencies out of the verdict, and cautions etcd's minors of a record about etcd", async () => {
  const { ingest, vulndb, context } = await start({ baseline: true });
  const verdictOn = async (server: string) => ownVerdict(await context(), { server });
  vulndb.commit('master', osvRecord('GO-2026-9005', { stdlib: ['0'] }));
  await ingest();
  expect((await verdictOn('3.6.14')).verdict).toBe('ok');

  vulndb.commit('master', ETCD_RECORD);
  await ingest();
  expect(await verdictOn('3.6.14')).toMatchObject({ verdict: 'caution' });
  // Its ranges are not trusted, so the patch that it calls fixed is not clear either.
  expect(idsOf((await verdictOn('3.6.92')).findings)).toContain('reported-not-reviewed');
  expect((await verdictOn('3.7.1')).verdict).toBe('ok');

  vulndb.commit('master', osvRecord('GO-2026-9100', {}, { withdrawn: '2026-12-01T00:00:00Z' }));
  await ingest();
  expect((await verdictOn('3.6.14')).verdict).toBe('ok');
});

it('names the files that do not parse, keeps what they said, and reads the rest', async () => {
  const { ingest, ask, etcd, vulndb, install } = await start();
  await ingest();
  vulndb.commit('master', {
    'data/osv/GO-2026-9001.json': '{"id": "GO-2026-9',
    ...osvRecord('GO-2026-9008', { [GRPC]: ['soon'] }),
    ...osvRecord('GO-2026-9009', { 'golang.org/x/net': ['0 0.55.0'] }),
  });
  etcd.commit('main', { 'CHANGELOG/CHANGELOG-3.6.md': '<html>Moved</html>' });
  etcd.release('v3.6.93', 'release-3.6', {
    '.go-version': 'tip\n',
    'server/go.mod': 'require (\n',
  });
  expect(await ingest()).toMatchObject({ outcome: 'clean' });

  const { readings } = await install.newest();
  expect(readings.map(({ unreadable }) => unreadable.map(({ path }) => path).sort())).toEqual([
    ['.go-version at v3.6.93', 'CHANGELOG/CHANGELOG-3.6.md', 'server/go.mod at v3.6.93'],
    ['data/osv/GO-2026-9001.json', 'data/osv/GO-2026-9008.json'],
  ]);
  expect((await ask('3.6.90')).vulnerabilities.map(({ id }) => id).sort()).toEqual([
    'GO-2026-9001',
    'GO-2026-9002',
    'GO-2026-9009',
  ]);
  const last = await ask('3.6.93', '3.6.91');
  expect(last).toMatchObject({ withoutChangelog: ['3.6.93'], cleared: [], go: null });
  expect(last.changes).toHaveLength(3);
  expect(last.gaps).toHaveLength(3);
});

it('does not call a release clean that came out while the database was away', async () => {
  const { ingest, ask, etcd, install, mirrors } = await start();
  await ingest();
  etcd.release('v3.6.93', 'release-3.6', etcdFiles('3.6.93', '1.26.0', '1.80.0'));
  install.configure({ mirrors: { ...mirrors, [VULNDB_REPOSITORY]: '/no/such/mirror.git' } });
  expect(await ingest()).toMatchObject({ outcome: 'partial' });
  expect((await ask('3.6.93')).gaps).toEqual([expect.stringContaining('has not been matched')]);
  expect((await ask('3.6.90')).vulnerabilities).toHaveLength(2);
});

it('still reads the tags of a mirror that has no blobs', async () => {
  const { ingest, ask, install, etcd } = await start();
  const mirror = join(temporaryFolder(), 'etcd.git');
  execFileSync('git', [
    'clone',
    '-q',
    '--bare',
    '--filter=blob:none',
    `file://${etcd.path}`,
    mirror,
  ]);
  install.configure({ mirrors: { [ETCD_REPOSITORY]: mirror } });
  expect(await ingest()).toMatchObject({ outcome: 'clean' });
  expect(await ask('3.6.92', '3.6.91')).toMatchObject({ go: null, clientChanged: null });
  expect((await install.newest()).readings[0].unreadable[0].problem).toContain('partial clone');
});

it('doubts a database that has lost most of its records', async () => {
  const { ingest, vulndb, install } = await start();
  const ids = [1, 2, 3, 4, 5].map((at) => `GO-2026-920${at}`);
  for (const id of ids) vulndb.commit('master', osvRecord(id, { stdlib: ['0'] }));
  await ingest();
  vulndb.commit('master', Object.fromEntries(ids.map((id) => [`data/osv/${id}.json`, null])));
  expect(await ingest()).toMatchObject({ outcome: 'partial', snapshot: null });
  await ingest({ acceptWithdrawals: true });
  expect((await install.newest()).vulnerabilities).toHaveLength(2);
});

it('reads both over HTTP, and keeps what it read beside the baseline when the package changes', async () => {
  const { ingest, ask, install, etcd, vulndb } = await start({ baseline: true });
  const servers = await Promise.all([etcd, vulndb].map(({ path }) => startGitServer(path)));
  onTestFinished(async () => void (await Promise.all(servers.map((each) => each.close()))));
  install.configure({
    mirrors: { [ETCD_REPOSITORY]: servers[0].url, [VULNDB_REPOSITORY]: servers[1].url },
  });
  await ingest();
  const answers = () => Promise.all([ask('3.6.92', '3.6.90'), ask('3.6.6')]);
  const before = await answers();
  expect(before[0].changes).toHaveLength(4);
  expect(before[1].vulnerabilities.map(({ fixedIn }) => fixedIn)).toEqual(['3.6.7', '3.6.9']);

  for (const { requests } of servers) requests.length = 0;
  expect(await ingest()).toMatchObject({ snapshot: null });
  expect(servers[0].requests.filter(({ kind }) => kind === 'fetch')).toEqual([]);

  install.configure({ mirrors: {}, projects: ['kubernetes', 'kind'] });
  await ingest();
  expect(await answers()).toEqual(before);
});

it("takes an old tag's indirect modules from go.sum, and its direct ones from go.mod", async () => {
  const { ingest, ask, etcd, vulndb } = await start();
  etcd.release('v3.6.93', 'release-3.6', {
    ...etcdFiles('3.6.93', null, '1.79.3'),
    'server/go.sum': `golang.org/x/text v0.3.6 h1:x=\n${GRPC} v1.59.0 h1:x=\n`,
  });
  vulndb.commit('master', osvRecord('GO-2026-9010', { 'golang.org/x/text': ['0 0.3.8'] }));
  await ingest();
  expect((await ask('3.6.93')).vulnerabilities).toMatchObject([
    { id: 'GO-2026-9010', found: '0.3.6' },
  ]);
});
