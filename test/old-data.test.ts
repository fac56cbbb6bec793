import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { daysLater } from './support/clock';
import { temporaryFolder } from './support/folders';
import { TestRepository } from './support/git';
import { kubernetesFiles } from './support/kubernetes-tree';
import { cli, installation } from './support/product';

const pinning = (server: string) =>
  kubernetesFiles({ line: '1.36', client: '3.6.14', server: `${server}-0` });

const repository = new TestRepository()
  .commit('master', pinning('3.6.14'))
  .commit('harmless', { 'README.md': 'words\n' }, { from: 'master' })
  .commit('bad', pinning('3.5.12'), { from: 'master' });

const { path } = repository;

const status = join(temporaryFolder(), 'status.json');
const header = { cluster_id: 1, member_id: 1 };
writeFileSync(
  status,
  JSON.stringify([{ Endpoint: 'a:2379', Status: { header, version: '3.6.14', leader: 1 } }]),
);

const env = installation();
const run = (command: string, days: number, settings = env) =>
  cli(command.replace('DIR', path).replace('FILE', status).split(' '), {
    ...settings,
    ...daysLater(days),
  });

const CLEAR = 'verdict --server 3.6.14 --fail-on caution';

describe.each([
  CLEAR,
  'matrix --lines 1.36 --fail-on known-bad',
  'upgrade 3.6.13 3.6.14 --fail-on caution',
  'scan FILE --members 1 --fail-on caution',
  'inspect DIR --ref master --fail-on caution',
  'check DIR --base master --head harmless --no-registry',
])('%s', (command) => {
  it('passes just before its data is stale, and gives the date', async () => {
    const { code, stdout } = await run(`${command} --json`, 179);
    expect(code).toBe(0);
    expect(JSON.parse(stdout).dataAge).toEqual({ readOn: '2026-08-23', stale: null });
  });

  it('cannot pass just after, and says what to run', async () => {
    const { code, stdout, stderr } = await run(command, 181);
    expect(code).toBe(2);
    expect(stderr).toMatch(/181 days old.*"etcd-skew ingest".*--site URL/);
    expect(stdout).toContain('data-stale');
    expect(stdout).not.toMatch(/No known issues|no new problems/);
  });

  it('passes if old data is accepted', async () => {
    expect((await run(`${command} --accept data-stale`, 181)).code).toBe(0);
  });
});

it.each([
  'verdict --server 3.5.12 --fail-on known-bad',
  'check DIR --base master --head bad --no-registry',
])('%s still fails for what it found', async (command) => {
  expect((await run(command, 181)).code).toBe(1);
});

it('warns of old data beside a bump', async () => {
  const { code, stderr } = await run(`bump ${repository.checkout('master')} --to 3.6.14`, 181);
  expect([code, stderr]).toEqual([0, expect.stringContaining('181 days old')]);
});

it('prints a named snapshot as it was, but does not pass a gate by it', async () => {
  const { snapshot } = JSON.parse((await run(`${CLEAR} --json`, 0)).stdout);
  const [then, now] = [
    await run(`${CLEAR} --at ${snapshot}`, 0),
    await run(`${CLEAR} --at ${snapshot}`, 181),
  ];
  expect(now).toMatchObject({ code: 2, stdout: then.stdout });
  expect(now.stderr).toContain('Leave out --at');
});

it("is young again after a run that reads etcd's releases, and after no other", async () => {
  const etcd = new TestRepository().release('v3.6.14', 'main', { 'README.md': 'words\n' });
  const mirrors = { 'github.com/kubernetes/kubernetes': path };
  const config = { projects: ['kubernetes'], mirrors };
  const own = installation(config);
  const after = async (source: string) => {
    const withEtcd = { ...config, mirrors: { ...mirrors, 'github.com/etcd-io/etcd': source } };
    writeFileSync(own.ETCD_SKEW_CONFIG, JSON.stringify(withEtcd));
    await run('ingest', 400, own);
    return (await run(CLEAR, 400, own)).code;
  };
  expect(await after(join(temporaryFolder(), 'missing'))).toBe(2);
  expect(await after(etcd.path)).toBe(0);
});
