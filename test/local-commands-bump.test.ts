import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { kubesprayBelow, kubesprayFiles } from '@/lib/projects/kubespray/samples.test';
import { rke2Files } from '@/lib/projects/rke2/samples.test';
import { TestRepository } from './support/git';
import { kubernetesFiles, mapOf, PATHS, type KubernetesPins } from './support/kubernetes-tree';
import { cli } from './support/product';

type Files = Record<string, string>;

const RECIPE = { 'cluster/images/etcd/Makefile': 'LATEST_ETCD_VERSION?=3.6.4\n' };

/** The entry for 1.32 is on another etcd minor, and the floor and the client equal the old server. */
const filesAt = (server: string, pins: Partial<KubernetesPins> = {}): Files => ({
  ...kubernetesFiles({
    line: '1.34',
    client: '3.6.4',
    minimum: '3.6.4-0',
    server,
    map: `\t\t32: "3.5.21-0",\n\t\t33: "${server}", // since 3.6.4-0 \u2713\n\t\t34: "${server}",`,
    ...pins,
  }),
  ...RECIPE,
});

const workTree = (files: Files): string =>
  new TestRepository().commit('master', files).checkout('master');

const git = (folder: string, args: string[], input?: string): string =>
  execFileSync('git', ['-C', folder, ...args], { encoding: 'utf8', stdio: 'pipe', input });

const contents = (folder: string): Files =>
  Object.fromEntries(
    Object.keys(filesAt('')).map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );

const SAVED_AS: Record<string, (text: string) => string> = {
  LF: (text) => text,
  'CRLF and a byte-order mark': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'no last line end': (text) => text.trimEnd(),
};

test.each(Object.entries(SAVED_AS))(
  'the patch and --write move every server pin and nothing else, in files with %s',
  async (_, save) => {
    const saved = (files: Files): Files =>
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)]));
    const [patched, written] = [
      workTree(saved(filesAt('3.6.4-0'))),
      workTree(saved(filesAt('3.6.4-0'))),
    ];
    chmodSync(join(written, PATHS.testBinary), 0o755);
    const [patch, write] = await Promise.all([
      cli(['bump', patched, '--to', '3.6.6']),
      cli(['bump', written, '--to', ' "V3.6.6" ', '--write']),
    ]);

    expect([patch.code, git(patched, ['status', '--porcelain'])]).toEqual([0, '']);
    git(patched, ['apply'], patch.stdout);
    expect(contents(patched)).toEqual(saved(filesAt('3.6.6-0')));

    expect([write.code, write.stdout]).toEqual([0, '']);
    expect(write.stderr).toContain('left alone: cluster/images/etcd/Makefile:1');
    expect(contents(written)).toEqual(saved(filesAt('3.6.6-0')));
    expect(statSync(join(written, PATHS.testBinary)).mode & 0o777).toBe(0o755);
    expect(git(written, ['ls-files', '--others'])).toBe('');
  },
);

test('pins that have drifted come together, at the image revision asked for', async () => {
  const folder = workTree(filesAt('3.6.5-0', { others: '3.6.4-0' }));
  await cli(['bump', folder, '--to', '3.6.5-1', '--write']);
  expect(contents(folder)).toEqual(filesAt('3.6.5-1'));
});

test('a tree that is there already gets an empty patch, and a bad target a warning', async () => {
  const { code, stdout, stderr } = await cli([
    'bump',
    workTree(filesAt('3.6.3-0')),
    '--to',
    '3.6.3',
  ]);
  expect([code, stdout]).toEqual([0, '']);
  expect(stderr).toMatch(/already[^]*warning: .*known-bad/);
});

test.each([
  [
    'cannot be read',
    { [PATHS.testBinary]: 'ETCD_VERSION=$(cat version)\n' },
    `${PATHS.testBinary}:1`,
  ],
  [
    'is put together from parts',
    { [PATHS.upgradeTest]: 'const etcdImage = "3.6.4" + "-0"\n' },
    `${PATHS.upgradeTest}:1`,
  ],
  ['cannot be written', { [`${PATHS.sample}.etcd-skew`]: 'not ours\n' }, 'Cannot write'],
])('no file changes when one pin %s', async (_, files, cause) => {
  const folder = workTree({ ...filesAt('3.6.4-0'), ...files });
  const { code, stderr } = await cli(['bump', folder, '--to', '3.6.6', '--write']);
  expect([code, git(folder, ['status', '--porcelain'])]).toEqual([2, '']);
  expect(stderr).toMatch(/^etcd-skew: [^\n]+Nothing was changed\.\n$/);
  expect(stderr).toContain(cause);
});

describe('a pick that takes 1.34 to an image with no shell and no Windows', () => {
  const on134 = (server: string, older: string, pins: Partial<KubernetesPins> = {}): Files =>
    filesAt(server, {
      minimum: '3.5.21-0',
      map: mapOf({ 31: older, 32: older, 33: older, 34: server }),
      ...pins,
    });
  const bump = (folder: string, ...args: string[]) =>
    cli(['bump', folder, '--write', '--to', ...args]);

  test('is told what it breaks', async () => {
    const { stderr } = await bump(
      workTree(on134('3.6.4-0', '3.5.21-0', { usesShell: true })),
      '3.6.5',
    );
    expect([...stderr.matchAll(/do first: (\S+):/g)].map(([, place]) => place)).toEqual([
      `${PATHS.gceManifest}:5`,
      `${PATHS.gceManifest}:9`,
      `${PATHS.testImages}:8`,
    ]);
  });

  test('is written whole by one bump for each etcd minor, and leaves what refPaths leave', async () => {
    const left = { unlisted: [PATHS.testImages, PATHS.sample], behind: '3.6.4-0' };
    const folder = workTree(on134('3.6.4-0', '3.5.21-0', left));
    expect((await bump(folder, '3.6.5')).stderr).not.toContain('do first');
    expect((await bump(folder, '3.5.24', '--minimum')).stderr).toContain(
      'will now refuse an external etcd below 3.5.24',
    );
    expect(contents(folder)).toEqual(
      on134('3.6.5-0', '3.5.24-0', { ...left, minimum: '3.5.24-0' }),
    );
  });

  test("moves only the map's entries for an older etcd minor, and asks about the minimum", async () => {
    const folder = workTree(on134('3.6.4-0', '3.5.21-0'));
    const { code, stderr } = await bump(folder, '3.5.24');
    expect([code, contents(folder)]).toEqual([0, on134('3.6.4-0', '3.5.24-0')]);
    expect(stderr).toMatch(/to decide: .* from 3\.5\.21 .*--minimum/);
  });

  test.each(['3.6.5', '3.5.20'])('leaves the minimum for %s, and says so', async (to) => {
    const folder = workTree(on134('3.6.4-0', '3.5.21-0'));
    expect((await bump(folder, to, '--minimum')).stderr).toMatch(/left alone: .*external minimum/);
    expect(contents(folder)[PATHS.constants]).toContain('MinExternalEtcdVersion = "3.5.21-0"');
  });

  test.each([
    ['no entry is on that minor', on134('3.6.4-0', '3.6.4-0'), 'never takes a line down'],
    [
      'the entry for 1.33 is unreadable',
      filesAt('3.6.4-0', { map: '32: "3.5.21-0",\n33: tag(),\n34: "3.6.4-0",' }),
      'kubeadm map for 1.33',
    ],
    [
      'refPaths are unreadable',
      {
        ...on134('3.6.4-0', '3.5.21-0'),
        [PATHS.dependencies]: 'dependencies:\n- name: etcd\n  version: 3.6.4\n  refPaths: all\n',
      },
      'not a list',
    ],
  ])('is refused for an older etcd minor if %s', async (_, files, cause) => {
    const folder = workTree(files);
    const { code, stderr } = await bump(folder, '3.5.24');
    expect([code, git(folder, ['status', '--porcelain'])]).toEqual([2, '']);
    expect(stderr).toContain(cause);
  });
});

test('uncommitted work, and bytes that are not UTF-8, survive', async () => {
  const folder = workTree(filesAt('3.6.4-0'));
  const script = (version: string): Buffer =>
    Buffer.from(`# caf\xe9\nETCD_VERSION=${version}\n`, 'latin1');
  writeFileSync(join(folder, PATHS.testBinary), script('3.6.4'));
  await cli(['bump', folder, '--to', '3.6.6', '--write']);
  expect(readFileSync(join(folder, PATHS.testBinary))).toEqual(script('3.6.6'));
});

test("Kubespray's checksums are left to be done by hand, and a minor that it lacks is refused", async () => {
  const entries = { '1.32': kubesprayBelow('3.7'), '1.31': kubesprayBelow('3.6') };
  const folder = workTree(kubesprayFiles(entries));
  const bump = (to: string) =>
    cli(['bump', folder, '--project', 'kubespray', '--line', '2.31', '--to', to, '--write']);
  expect(await bump('3.7.1')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('none is on etcd 3.7'),
  });
  const { code, stderr } = await bump('3.6.14');
  expect(stderr).toMatch(/by hand: \S+checksums.yml:9: Add a new entry/);
  expect(stderr).toContain('not moved: users get etcd 3.6.10');
  expect(code).toBe(1);
  expect((await bump('3.6.10')).code).toBe(0);
  expect(git(folder, ['status', '--porcelain'])).toBe('');
});

test("a bump of Kubespray's default succeeds, though other Kubernetes minors stay behind", async () => {
  const folder = workTree(kubesprayFiles({ '1.32': '3.5.21', '1.31': '3.5.16' }));
  const args = ['--project', 'kubespray', '--line', '2.28', '--to', '3.5.33'];
  const { code, stdout, stderr } = await cli(['bump', folder, ...args]);
  expect([code, stdout.match(/^\+ .*/gm)]).toEqual([0, ["+  '1.32': 3.5.33"]]);
  expect(stderr).toContain('Kubernetes 1.31 still gets 3.5.16');
});

test("a fork's tag is written only when it is given", async () => {
  const folder = workTree(rke2Files());
  const bump = (to: string) =>
    cli(['bump', folder, '--project', 'rke2', '--line', '1.32', '--to', to]);
  expect(await bump('3.5.33')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('may not exist yet'),
  });
  expect((await bump('v3.5.33-k3s2')).stdout).toContain(
    '+ETCD_VERSION=${ETCD_VERSION:-v3.5.33-k3s2}',
  );
});
