import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { temporaryFolder } from './support/folders';
import { TestRepository } from './support/git';
import { idsOf } from './support/contexts';
import { etcdCommand, kubernetesFiles, PATHS } from './support/kubernetes-tree';
import { cli, installation, serve, type Served } from './support/product';

const pinning = (server: string, more = {}) =>
  kubernetesFiles({ line: '1.34', client: '3.6.14', server: `${server}-0`, ...more });

const repository = new TestRepository().commit('master', { 'README.md': 'words\n' });
for (const server of ['3.5.12', '3.5.13', '3.5.16', '3.6.13', '3.6.14', '3.7.1'])
  repository.commit(`at-${server}`, pinning(server), { from: 'master' });
repository.commit('unreadable', pinning('3.6.14', { map: '34: tag(),' }), { from: 'master' });
repository.commit('bad-and-unreadable', pinning('3.5.12', { client: 'broken' }), {
  from: 'master',
});

async function check(from: string, files: Record<string, string>) {
  const head = `from-${from}`;
  const directory = repository.commit(head, files, { from: `at-${from}` }).path;
  const { code, stdout } = await cli([
    'check',
    directory,
    '--base',
    `at-${from}`,
    '--head',
    head,
    '--no-registry',
    '--json',
  ]);
  const result = JSON.parse(stdout);
  return { ...result, code, ids: idsOf(result.introduced) };
}

describe('check judges the move', () => {
  test('that skips an etcd minor', async () => {
    expect(await check('3.5.13', pinning('3.7.1'))).toMatchObject({
      code: 1,
      ids: ['upgrade-one-minor-at-a-time'],
    });
  });

  test('to 3.6 from a patch that is too old', async () => {
    const { code, ids } = await check('3.5.16', pinning('3.6.14'));
    expect({ code, ids: ids.toSorted() }).toEqual({
      code: 1,
      ids: [
        'platform-lost',
        'shell-lost',
        'site-broken',
        'upgrade-3-6-documented-minimum',
        'upgrade-3-6-learner-promotion',
        'upgrade-3-6-v2-data',
        'upgrade-3-6-zombie-members',
      ],
    });
  });

  test('back to an earlier minor', async () => {
    const { code, introduced } = await check('3.7.1', pinning('3.6.14'));
    expect([code, introduced[0]]).toMatchObject([
      1,
      { id: 'downgrade-one-minor-at-a-time', level: 'known-bad' },
    ]);
  });

  test("to an etcd that refuses the tree's own flags, and says what it left out", async () => {
    const flags = {
      [PATHS.etcdCommand]: etcdCommand('args := map[string]string{"experimental-a": "1"}'),
    };
    expect(await check('3.6.14', { ...pinning('3.7.1'), ...flags })).toMatchObject({
      code: 1,
      ids: expect.arrayContaining(['kubeadm-flags']),
      notChecked: 'image platforms',
    });
  });
});

test('check in a shallow clone says what to fetch, and passes once that is done', async () => {
  const origin = new TestRepository()
    .commit('master', pinning('3.6.13'))
    .commit('docs', { 'README.md': 'words\n' }, { from: 'master' })
    .commit('master', pinning('3.6.14'));
  const clone = join(temporaryFolder(), 'clone');
  execFileSync('git', [
    'clone',
    '--quiet',
    '--depth=1',
    '--no-single-branch',
    '--branch=docs',
    `file://${origin.path}`,
    clone,
  ]);
  const run = () => cli(['check', clone, '--base', 'origin/master', '--no-registry']);
  expect(await run()).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('git fetch --unshallow'),
  });
  execFileSync('git', ['-C', clone, 'fetch', '--quiet', '--unshallow']);
  expect((await run()).code).toBe(0);
});

describe('--fail-on', () => {
  test.each([
    ['at-3.5.12', [], 0],
    ['at-3.5.12', ['--fail-on', 'known-bad'], 1],
    ['at-3.5.12', ['--fail-on', 'known-bad', '--accept', 'watch-progress-unsupported'], 1],
    ['at-3.6.13', ['--fail-on', 'known-bad'], 0],
    ['at-3.6.13', ['--fail-on', 'caution'], 1],
    ['at-3.6.13', ['--fail-on', 'caution', '--accept', 'CVE-2026-73500'], 0],
    ['unreadable', ['--fail-on', 'caution'], 2],
    ['bad-and-unreadable', ['--fail-on', 'known-bad'], 1],
    [
      'bad-and-unreadable',
      [
        '--fail-on',
        'known-bad',
        '--accept',
        'watch-progress-unsupported,watch-events-lost-starvation',
      ],
      2,
    ],
  ])('inspect of %s with %j exits %i', async (ref, args, code) => {
    const result = await cli(['inspect', repository.path, '--ref', ref, ...args]);
    expect([result.code, result.stdout]).toEqual([
      code,
      expect.stringContaining('etcd in Kubernetes'),
    ]);
  });

  test("counts the advisories about auth for a project that declares etcd's auth", async () => {
    const codes = ['yes', 'no'].map(async (etcdAuth) => {
      const env = installation({
        projects: [{ id: 'acme', repository: 'example.org/a/b', like: 'kubernetes', etcdAuth }],
      });
      const args = [
        '--project',
        'acme',
        '--ref',
        'at-3.6.13',
        '--fail-on',
        'caution',
        '--accept',
        'cve-2026-73500',
      ];
      return (await cli(['inspect', repository.path, ...args], env)).code;
    });
    expect(await Promise.all(codes)).toEqual([1, 0]);
  });

  describe('on stored data', () => {
    const env = installation();
    let server: Served;
    beforeAll(async () => void (server = await serve(env, '--no-ingest')));
    afterAll(() => server.stop());

    test.each([
      ['verdict --server 3.5.12', 0],
      ['verdict --server 3.5.12 --fail-on known-bad', 1],
      ['verdict --server 3.6.14 --kubernetes 1.36 --fail-on caution', 0],
      ['verdict --kubernetes 1.36 --fail-on known-bad', 2],
      ['upgrade 1.35 1.36 --fail-on known-bad', 0],
      ['upgrade 1.35 1.36 --fail-on caution', 1],
      ['upgrade 3.7.1 3.6.14 --fail-on known-bad', 1],
      ['upgrade 3.7.1 3.6.14 --fail-on known-bad --accept downgrade-one-minor-at-a-time', 0],
      ['matrix --fail-on known-bad', 1],
      ['matrix --lines 1.35,1.36 --fail-on known-bad', 0],
      ['matrix --lines 1.28 --range server-3.5.0-3.5.12 --earlier --fail-on known-bad', 1],
      ['matrix k3s --fail-on known-bad', 1],
      ['matrix k3s --lines 1.36 --fail-on caution', 2],
    ])('%s exits %i', async (command, code) => {
      const result = await cli(command.split(' '), env);
      expect([result.code, result.stdout === '']).toEqual([code, false]);
    });

    test('verdict prints what the API answers', async () => {
      const { stdout } = await cli(['verdict', '--server', '3.6.12', '--etcd-auth', '--json'], env);
      const response = await fetch(`${server.url}/api/v1/verdict?server=3.6.12&etcdAuth=1`);
      expect(JSON.parse(stdout)).toEqual(await response.json());
    });

    test('the page shows the findings of the JSON', async () => {
      const questions = [
        'from=1.20&to=1.35',
        'from=3.5.13&to=3.7.1',
        'project=kops&from=v1.34.3&to=v1.35.0',
      ];
      for (const question of questions) {
        const { findings, arrival } = await (
          await fetch(`${server.url}/api/v1/upgrade?${question}`)
        ).json();
        const [, page = ''] =
          /<main(.*)<\/main>/s.exec(
            await (await fetch(`${server.url}/upgrade?${question}`)).text(),
          ) ?? [];
        expect(
          idsOf([...findings, ...arrival.findings]).filter(
            (id) => !page.includes(`<code>${id}</code>`),
          ),
        ).toEqual([]);
      }
    });

    test("the API's suggestions keep the question", async () => {
      const { error } = await (
        await fetch(`${server.url}/api/v1/upgrade?from=v1.33.99&to=1.34&etcd=3.5.32`)
      ).json();
      expect(error.suggestions[0]).toEqual({
        label: 'v1.33.13',
        path: '/upgrade?from=v1.33.13&to=1.34&etcd=3.5.32',
      });
    });
  });
});

describe('in a work tree', () => {
  const directory = join(temporaryFolder(), 'work');
  beforeAll(() => {
    execFileSync('git', ['clone', '-q', '--branch', 'at-3.5.13', repository.path, directory]);
  });

  test('bump warns of the rules that its move breaks, and no gate passes edits that it did not read', async () => {
    const bump = await cli(['bump', directory, '--to', '3.7.1', '--write']);
    expect(bump.stderr).toMatch(/warning: .*\(upgrade-one-minor-at-a-time\)/);
    for (const gate of [
      ['check', directory, '--base', 'HEAD', '--no-registry'],
      ['inspect', directory, '--fail-on', 'known-bad'],
    ])
      expect(await cli(gate)).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/uncommitted changes to .*constants\.go.* were not read/),
      });
  });
});
