import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { releaseObjectSchema } from '@/lib/answers/shared/release-object';
import { COZYSTACK_OVERRIDE, cozystackFiles } from '@/lib/projects/cozystack/samples.test';
import { temporaryFolder } from './support/folders';
import { TestRepository, type Files } from './support/git';
import { kubernetesFiles, PATHS, type KubernetesPins } from './support/kubernetes-tree';
import { cli, installation, type Env } from './support/product';
import { idsOf } from '@/test/support/contexts';
import { pushEtcd, startWorld, type World } from './support/world';

let world: World;
let env: Env;
let directory: string;

const on134 = (server: string, pins: Partial<KubernetesPins> = {}): Files =>
  kubernetesFiles({ line: '1.34', client: '3.6.4', server, ...pins });

beforeAll(async () => {
  world = await startWorld();
  await pushEtcd(world.registry, '3.6.3-0', 'kubernetes');
  env = installation(world.config);
  const changes: [branch: string, from: string, files: Files][] = [
    ['to-3.6.5', 'v1.34.1', on134('3.6.5-0')],
    ['to-3.6.6', 'v1.34.2', on134('3.6.6-0')],
    ['to-3.6.3', 'v1.34.1', on134('3.6.3-0')],
    ['partial', 'v1.34.2', on134('3.6.6-0', { others: '3.6.5-0' })],
    ['finished', 'partial', on134('3.6.6-0')],
    ['unpromoted', 'v1.34.2', on134('3.6.7-0')],
    ['unreadable', 'v1.34.2', on134('3.6.5-0', { map: '34: tag(),' })],
    ['behind', 'v1.34.1', { 'README.md': 'words\n' }],
    ['no-changelog', 'v1.33.0', { 'CHANGELOG/CHANGELOG-1.33.md': null }],
  ];
  for (const [branch, from, files] of changes) world.repository.commit(branch, files, { from });
  directory = world.repository.path;
});
afterEach(() => world.registry.fail(null));
afterAll(() => world.registry.close());

describe('inspect', () => {
  const inspect = async (folder: string, ...args: string[]) => {
    const { code, stdout, stderr } = await cli(['inspect', folder, '--json', ...args]);
    expect([code, stderr]).toEqual([0, '']);
    return releaseObjectSchema.parse(JSON.parse(stdout));
  };

  test('gives the release object of a tag in a bare repository', async () => {
    const release = await inspect(directory, '--ref', 'v1.34.2');
    expect(release).toMatchObject({
      ref: 'v1.34.2',
      kind: 'tag',
      line: '1.34',
      commit: world.repository.commitOf('v1.34.2'),
      date: '2025-11-11',
      origin: 'ingest',
      kubernetes: ['1.34.2'],
      client: { version: '3.6.4', raw: 'v3.6.4' },
      server: { version: '3.6.5', raw: '3.6.5-0', image: 'registry.k8s.io/etcd:3.6.5-0' },
      verdict: 'caution',
    });
    expect(release.pins[1]).toMatchObject({
      role: 'server',
      audience: 'users',
      path: PATHS.constants,
      lineNumber: 14,
    });
  });

  test('reads HEAD from inside a work tree, with the line from its changelog, and a branch that only origin has', async () => {
    const clone = world.repository.checkout('master');
    const [head, remote] = await Promise.all([
      inspect(join(clone, 'cmd')),
      inspect(clone, '--ref', 'release-1.33'),
    ]);
    expect(head).toMatchObject({ ref: 'master', kind: 'branch', line: '1.35' });
    expect(remote).toMatchObject({ line: '1.33', server: { raw: '3.5.24-0' } });
  });

  test('takes a stated line, and shows an unreadable pin with its place', async () => {
    expect(
      await inspect(directory, '--ref', 'no-changelog', '--line', ' "v1.33.0-rc.1" '),
    ).toMatchObject({ line: '1.33' });
    const { code, stdout } = await cli(['inspect', directory, '--ref', 'unreadable']);
    expect([code, stdout]).toEqual([0, expect.stringContaining(`${PATHS.constants}:13`)]);
    expect(stdout).toContain('Could not read');
  });

  test("follows a distribution's chain with no clone of the operator", async () => {
    const { path } = new TestRepository('main')
      .release('v1.5.4', 'main', cozystackFiles())
      .commit('main', cozystackFiles('v0.4.5', COZYSTACK_OVERRIDE));
    const releases = await Promise.all(
      ['v1.5.4', 'HEAD'].map((ref) => inspect(path, '--project', 'cozystack', '--ref', ref)),
    );
    expect(releases.map(({ server }) => server?.version)).toEqual(['3.5.12', '3.5.31']);

    const { stdout } = await cli(['inspect', path, '--project', 'cozystack', '--ref', 'v1.5.4']);
    expect(stdout).toContain('cozystack/etcd-operator v0.4.5: api/v1alpha1/etcdcluster_types.go:');
    expect(stdout).toMatch(/Not shown: \d+ notes/);
  });
});

describe('check', () => {
  const run = (base: string, head: string, ...args: string[]) =>
    cli(['check', directory, '--base', base, '--head', head, ...args], env);

  async function check(base: string, head: string, ...args: string[]) {
    const { code, stdout, stderr } = await run(base, head, '--format', 'json', ...args);
    const result = JSON.parse(stdout);
    return { code, stderr, ...result, ids: idsOf(result.introduced) };
  }

  test('stops the move to an image without Windows, arm/v7 or a shell', async () => {
    const results = await Promise.all(
      ['text', 'markdown'].map((format) => run('v1.34.1', 'to-3.6.5', '--format', format)),
    );
    for (const { code, stdout, stderr } of results) {
      expect([code, stderr]).toEqual([1, '']);
      for (const lost of [
        'windows/amd64:10.0.17763',
        'windows/amd64:10.0.20348',
        'linux/arm/v7',
        '/bin/sh',
      ])
        expect(stdout).toContain(lost);
    }
  });

  test('passes the next patch of the same build, whatever findings the base already has', async () => {
    const result = await check('release-1.34', 'to-3.6.6');
    expect(result).toMatchObject({
      code: 0,
      introduced: [],
      resolved: expect.any(Array),
      couldNotCheck: [],
    });
    expect(
      [result.base, result.head].map((side) => releaseObjectSchema.parse(side).server?.raw),
    ).toEqual(['3.6.5-0', '3.6.6-0']);
  });

  test('lets through the findings that are accepted, and only those', async () => {
    const [one, both] = await Promise.all(
      ['shell-lost', 'Shell-Lost, platform-lost,site-broken'].map((ids) =>
        check('v1.34.1', 'to-3.6.5', '--accept', ids),
      ),
    );
    expect(one).toMatchObject({ code: 1, ids: ['platform-lost', 'site-broken'] });
    expect(both).toMatchObject({ code: 0, ids: [], accepted: { length: 3 } });
  });

  test('stops a bump that misses pin sites, and tells when one is finished', async () => {
    const [partial, finished] = await Promise.all([
      check('v1.34.2', 'partial'),
      check('partial', 'finished'),
    ]);
    expect(partial).toMatchObject({
      code: 1,
      introduced: [{ id: 'pin-drift', message: expect.stringContaining(PATHS.testBinary) }],
    });
    expect([finished.code, idsOf(finished.resolved)]).toEqual([0, ['pin-drift']]);
  });

  test('stops a bump to an image that is not promoted, or to a bad version', async () => {
    const [unpromoted, bad] = await Promise.all([
      check('v1.34.2', 'unpromoted'),
      check('v1.34.1', 'to-3.6.3'),
    ]);
    expect(unpromoted).toMatchObject({
      code: 1,
      introduced: [{ id: 'image-missing', level: 'known-bad' }],
    });
    expect(bad).toMatchObject({
      code: 1,
      head: { verdict: 'known-bad' },
      ids: expect.arrayContaining(['pin-lowered']),
    });
  });

  test("cannot check a change that makes kubeadm's map unreadable, or one that leaves it so", async () => {
    const [made, left] = await Promise.all([
      check('v1.34.2', 'unreadable'),
      run('unreadable', 'unreadable'),
    ]);
    expect(made).toMatchObject({
      code: 2,
      couldNotCheck: [expect.stringContaining('pin-unreadable')],
    });
    expect([left.code, left.stdout]).toEqual([
      2,
      expect.stringContaining('not known whether it moves'),
    ]);
  });

  test.each([503, 401, 'html'] as const)(
    'could not check when the registry answers %s',
    async (fault) => {
      world.registry.fail(fault);
      const result = await check('v1.34.1', 'to-3.6.5');
      expect(result).toMatchObject({ code: 2, introduced: [], head: { platforms: null } });
      expect(result.stderr).toMatch(/^etcd-skew: could not check: registry\.k8s\.io[^\n]+\n$/);
    },
  );

  test('could not check a layer that is cut off', async () => {
    world.registry.fail('cut-off', /blobs/);
    expect(await check('v1.34.2', 'to-3.6.6')).toMatchObject({ code: 2, introduced: [] });
  });

  test('could not check offline with no mirror, unless told to use the bundled facts', async () => {
    const args = ['check', directory, '--base', 'v1.34.1', '--head', 'to-3.6.5'];
    const [offline, bundled] = await Promise.all([cli(args), cli([...args, '--no-registry'])]);
    expect([offline.code, bundled.code]).toEqual([2, 1]);
    expect(bundled.stdout).toContain('3.6.5-0: not read (--no-registry), so the stored facts');
  });

  test('does not blame a branch for what its base has gained since, and asks no registry', async () => {
    world.registry.requests.length = 0;
    const result = await check('v1.34.2', 'behind');
    const start = world.repository.commitOf('v1.34.1');
    expect(result).toMatchObject({
      code: 0,
      introduced: [],
      resolved: [],
      base: { ref: start, commit: start },
    });
    expect(world.registry.requests).toEqual([]);
  });
});

describe('a wrong call exits 2 with one line', () => {
  const plain = join(temporaryFolder(), 'plain');
  mkdirSync(plain);

  test.concurrent.each([
    [['inspect', join(plain, 'absent')], 'does not exist'],
    [['inspect', plain], 'not a git repository'],
    [['inspect', 'DIR', '--ref', 'nope'], '"nope" is not a branch'],
    [['inspect', 'DIR', '--ref=--all'], '"--all" is not a branch'],
    [['inspect', 'DIR', '--ref', 'no-changelog'], 'Give --line'],
    [['inspect', 'DIR', '--line', 'latest'], '--line'],
    [['inspect', 'DIR', '--project', 'talso'], 'Did you mean "talos"'],
    [['check', 'DIR'], '--base'],
    [['check', 'DIR', '--base', 'master', '--format', 'xml'], 'xml'],
    [['bump', 'DIR', '--to', '3.6.6'], 'work tree'],
    [['bump', 'DIR', '--to', '3.6.x'], 'Try 3.6.14'],
    [['bump', 'DIR', '--to', '3.6.99'], 'no etcd release 3.6.99'],
  ])('%j', async (args, cause) => {
    const { code, stdout, stderr } = await cli(
      args.map((arg) => (arg === 'DIR' ? directory : arg)),
    );
    expect([code, stdout, stderr]).toEqual([2, '', expect.stringMatching(/^etcd-skew: [^\n]+\n$/)]);
    expect(stderr).toContain(cause);
  });
});
