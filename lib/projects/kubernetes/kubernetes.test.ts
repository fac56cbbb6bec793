import { describe, expect, test } from 'vitest';
import { clientPin, isCompanion, serverPin } from '@/lib/domain/pins';
import { kubernetesFiles, PATHS, type KubernetesPins } from '@/test/support/kubernetes-tree';
import { workTo } from '@/test/support/plans';
import { goMod, pinAt, releaseFrom, shipped, type TreeFiles } from '@/test/support/trees';
import { kubernetes } from './kubernetes';

const filesOf = (pins: Partial<KubernetesPins> = {}) =>
  kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.5-0', ...pins });

const read = (files: TreeFiles, pins: Partial<KubernetesPins> = {}) =>
  releaseFrom(kubernetes, 'v1.34.2', { ...filesOf(pins), ...files });

test('every site of a recent tree is read, with who it affects', () => {
  const release = read({});
  expect(shipped(release)).toEqual({
    client: '3.6.4',
    server: '3.6.5',
    image: 'registry.k8s.io/etcd:3.6.5-0',
    kubernetes: ['1.34.2'],
  });
  expect(
    release.pins
      .filter((pin) => !isCompanion(pin))
      .map(({ site, role, audience, raw }) => `${site}: ${role} for ${audience}, ${raw}`),
  ).toEqual([
    'Go client: client for users, v3.6.4',
    'kubeadm map: server for users, 3.6.5-0',
    'image registry: link for users, registry.k8s.io',
    'kubeadm map: other-line for users, 3.6.5-0',
    'kubeadm default: server for fallback, 3.6.5-0',
    'external minimum: external-minimum for external-etcd, 3.5.11-0',
    'declared version: server for ci, 3.6.5',
    'GCE manifest image: server for ci, 3.6.5-0',
    'GCE manifest version: server for ci, 3.6.5',
    'GCE upgrade image: server for ci, 3.6.5-0',
    'GCE upgrade version: server for ci, 3.6.5',
    'test binary: server for tests, 3.6.5',
    'e2e image: server for tests, 3.6.5-0',
    'e2e upgrade: server for tests, 3.6.5-0',
    'sample server: server for example, gcr.io/etcd-development/etcd:v3.6.5',
  ]);
  const files = filesOf();
  for (const { path, lineNumber, raw } of release.pins.filter((pin) => !isCompanion(pin)))
    expect(files[path ?? '']?.split('\n')[(lineNumber ?? 0) - 1]).toContain(raw);
});

describe('the client', () => {
  const replacesOld =
    'replace github.com/coreos/etcd => github.com/coreos/etcd v3.3.13+incompatible';

  test.each([
    ['github.com/coreos/etcd v3.3.15+incompatible', '', '3.3.15', 0],
    ['go.etcd.io/etcd v0.0.0-20191023171146-3cf2f69b5738', replacesOld, '3.4.3', 0],
    ['go.etcd.io/etcd v0.5.0-alpha.5.0.20200910180754-dd1b699fc489', replacesOld, '3.4.13', 2],
    ['go.etcd.io/etcd/client/v3 v3.5.0', replacesOld, '3.5.0', 0],
  ])('of a go.mod that requires %s', (requirement, replace, version, commitsAhead) => {
    expect(clientPin(read({ 'go.mod': goMod(requirement, replace) }))).toMatchObject({
      version,
      commitsAhead,
    });
  });

  test('is told by its commit, never by the comment beside it', () => {
    const release = read({
      'go.mod': goMod('go.etcd.io/etcd v0.5.0-alpha.5.0.20200520232829-54ba9589114f // v3.4.7'),
    });
    expect(clientPin(release)?.version).toBe('3.4.9');
  });

  test('is unknown at a commit that etcd is not known to have', () => {
    const pin = clientPin(
      read({ 'go.mod': goMod('go.etcd.io/etcd v0.5.0-alpha.5.0.20200520232829-0123456789ab') }),
    );
    expect(pin).toMatchObject({ version: null, problem: expect.stringContaining('0123456789ab') });
  });
});

test('a tree from before Go modules is read at its own sites', () => {
  const Deps = [
    {
      ImportPath: 'github.com/coreos/etcd/clientv3',
      Comment: 'v3.0.0',
      Rev: '27fc7e2296f506182f58ce846e48f36b34fe6842',
    },
  ];
  const release = releaseFrom(kubernetes, 'v1.14.0', {
    'Godeps/Godeps.json': JSON.stringify({ Deps }, null, '\t'),
    [PATHS.constants]:
      'package constants\n\nvar SupportedEtcdVersion = map[uint8]string{13: "3.2.24", 14: "3.3.10"}\n',
    'cmd/kubeadm/app/apis/kubeadm/v1beta1/defaults.go':
      'const DefaultImageRepository = "k8s.gcr.io"\n',
    'build/workspace.bzl': 'ETCD_VERSION = "3.3.10"\n',
    'test/e2e/framework/nodes_util.go':
      'func f() {\n\tenv = append(env, "TEST_ETCD_IMAGE=3.3.10-0", "TEST_ETCD_IMAGE="+other)\n}\n',
    [PATHS.testImages]:
      'var (\n\tregistry = RegistryList{\n\t\tGcRegistry: "k8s.gcr.io",\n\t}\n\tgcRegistry = registry.GcRegistry\n)\n\nfunc f() {\n\tconfigs[Etcd] = Config{gcRegistry, "etcd", "3.3.10"}\n}\n',
    [PATHS.sample.replace('deployment', 'rc')]:
      'spec:\n  containers:\n  - name: etcd\n    image: quay.io/coreos/etcd:v3.3.10\n',
  });
  expect(shipped(release)).toMatchObject({
    client: '3.3.10',
    server: '3.3.10',
    image: 'k8s.gcr.io/etcd:3.3.10',
  });
  expect(
    release.pins
      .filter(({ followsServer }) => followsServer)
      .map(({ site, version, image }) => [site, version, image]),
  ).toEqual([
    ['kubeadm map', '3.3.10', 'k8s.gcr.io/etcd:3.3.10'],
    ['e2e image', '3.3.10', 'k8s.gcr.io/etcd:3.3.10'],
    ['e2e upgrade', '3.3.10', null],
    ['Bazel', '3.3.10', null],
    ['sample server', '3.3.10', 'quay.io/coreos/etcd:v3.3.10'],
  ]);
});

test('the statefulset and the image recipe are shown but do not follow the server', () => {
  const release = read({
    'test/e2e/testing-manifests/statefulset/etcd/statefulset.yaml':
      'spec:\n  containers:\n  - name: etcd\n    image: registry.k8s.io/etcd:3.2.24\n',
    'cluster/images/etcd/Makefile':
      'BUNDLED_ETCD_VERSIONS?=3.5.24 3.6.6\nLATEST_ETCD_VERSION?=3.6.6\n',
  });
  expect(pinAt(release, 'e2e statefulset')).toMatchObject({
    version: '3.2.24',
    followsServer: false,
  });
  expect(pinAt(release, 'image recipe')).toMatchObject({ version: '3.6.6', followsServer: false });
});

describe('refPaths', () => {
  const STATEFULSET = 'test/e2e/testing-manifests/statefulset/etcd/statefulset.yaml';
  const statefulset = {
    [STATEFULSET]:
      'spec:\n  containers:\n  - name: etcd\n    image: registry.k8s.io/etcd:3.6.5-0\n',
  };
  const imageFiles = {
    'cluster/gce/manifests/etcd-empty-dir-cleanup.yaml':
      'spec:\n  containers:\n  - name: etcd-empty-dir-cleanup\n    image: k8s.gcr.io/etcd-empty-dir-cleanup:3.4.3.0\n',
    'cluster/images/etcd-empty-dir-cleanup/Makefile': 'ETCD_VERSION = 3.4.3\nTAG = 3.4.3.0\n',
    'cluster/images/etcd/migrate-if-needed.sh':
      '# BUNDLED_VERSIONS must match the image.\nBUNDLED_VERSIONS="3.2.24, 3.3.17, 3.4.3"\nmigrate "${BUNDLED_VERSIONS}"\n',
    'cluster/images/etcd/Makefile':
      'BUNDLED_ETCD_VERSIONS?=3.2.24 3.3.17 3.4.3\nLATEST_ETCD_VERSION?=3.4.3\n',
  };
  const listing = (files: TreeFiles): TreeFiles => ({
    ...files,
    [PATHS.dependencies]: `dependencies:\n- name: etcd\n  version: 3.6.5\n  refPaths:\n${Object.keys(
      files,
    )
      .map((path) => `  - path: ${path}\n`)
      .join('')}`,
  });
  const inFiles = (files: TreeFiles, tree: TreeFiles) =>
    read(tree)
      .pins.filter(({ path, problem }) => problem !== null || (path ?? '') in files)
      .map(({ site, version, followsServer }) => [site, version, followsServer]);

  test('make the statefulset follow the server, so a bump moves it', () => {
    const edit = `${STATEFULSET}:4 registry.k8s.io/etcd:3.6.8-0`;
    expect(workTo(read(listing(statefulset)), '3.6.8').edits).toContain(edit);
    expect(workTo(read(statefulset), '3.6.8').edits).not.toContain(edit);
  });

  const followers = (files: TreeFiles, pins: Partial<KubernetesPins> = {}) =>
    read(files, pins).pins.flatMap(({ site, followsServer }) => (followsServer ? site : []));

  test('that leave out a site leave it behind, and its pin says why', () => {
    const release = read({}, { unlisted: [PATHS.testImages, PATHS.sample] });
    for (const site of ['e2e image', 'sample server'])
      expect(pinAt(release, site)).toMatchObject({
        followsServer: false,
        note: expect.stringContaining('on purpose'),
      });
    expect(workTo(release, '3.6.8').edits.join()).not.toMatch(/manifest\.go|deployment\.yaml/);
  });

  test("cannot leave kubeadm's constants behind", () => {
    expect(followers({}, { unlisted: [PATHS.constants] })).toEqual(followers({}));
  });

  test('leave nothing behind in a tree that has none', () => {
    const dependencies = 'dependencies:\n- name: etcd\n  version: 3.6.5\n';
    expect(followers({ [PATHS.dependencies]: dependencies })).toEqual(followers({}));
  });

  test.each([
    'refPaths: hack/lib/etcd.sh',
    'refPaths:\n  - path: [a, b]',
    'refPaths:\n  - match: a',
  ])('in the form %j are unreadable, and leave nothing behind', (list) => {
    const files = {
      [PATHS.dependencies]: `dependencies:\n- name: etcd\n  version: 3.6.5\n  ${list}\n`,
    };
    expect(pinAt(read(files), 'refPaths')?.problem).toContain('refPath');
    expect(followers(files)).toEqual([...followers({}), 'refPaths']);
  });

  test('never make the stale GCP upgrade test follow the server', () => {
    const files = {
      'test/e2e/cloud/gcp/common/upgrade_mechanics.go':
        'package common\n\nconst etcdImage = "3.4.9-1"\n',
    };
    for (const tree of [files, listing(files)])
      expect(inFiles(files, tree)).toEqual([['e2e GCP upgrade', '3.4.9', false]]);
  });

  test('of 1.17 and 1.18 are all read', () => {
    expect(inFiles(imageFiles, listing(imageFiles))).toEqual([
      ['image recipe', '3.4.3', true],
      ['bundled versions', '3.4.3', true],
      ['migration script', '3.4.3', true],
      ['cleanup recipe', '3.4.3', true],
      ['cleanup recipe', '3.4.3', true],
      ['cleanup image', '3.4.3', true],
    ]);
  });

  test('leave those files out of the trees that do not list them', () => {
    expect(inFiles(imageFiles, imageFiles)).toEqual([['image recipe', '3.4.3', false]]);
  });
});

test('a secondary file that has lost its pin is no problem', () => {
  const release = read({
    [PATHS.testBinary]: '#!/bin/sh\n',
    'test/e2e/framework/nodes_util.go': 'package framework\n',
  });
  expect(release.pins.filter(({ problem }) => problem)).toEqual([]);
});

test('a site that the tree declares and nothing reads is reported', () => {
  const dependencies =
    filesOf()[PATHS.dependencies]?.replace(PATHS.testBinary, 'hack/new-place.sh') ?? '';
  expect(pinAt(read({ [PATHS.dependencies]: dependencies }), 'unknown site')?.problem).toContain(
    'hack/new-place.sh',
  );
});

test.each<[string, (text: string) => string, string]>([
  ['is indented with tabs', (text) => text.replace(/^ {2}/gm, '\t'), 'not valid YAML'],
  ['has one tab', (text) => text.replace('    refPaths', '\trefPaths'), 'not valid YAML'],
  ['is broken in another entry', (text) => `${text}  - name: [\n`, 'not valid YAML'],
  ['is a web page', () => '<html>Not found</html>', 'no "dependencies" list'],
])('a dependencies.yaml that %s could not be read', (_, damage, problem) => {
  const dependencies = damage(filesOf()[PATHS.dependencies] ?? '');
  expect(pinAt(read({ [PATHS.dependencies]: dependencies }), 'declared version')).toMatchObject({
    version: null,
    problem: expect.stringContaining(problem),
  });
});

describe("kubeadm's map", () => {
  const serverOf = (map: string) => serverPin(read({}, { map }));
  const skewed = (by: number): string => `uint8(getSkewedKubernetesVersion(${by}).Minor())`;

  test('has its computed keys evaluated', () => {
    expect(
      serverOf(`${skewed(-1)}: "3.5.24-0",\n${skewed(0)}: "3.6.6-0",\n${skewed(1)}: "3.7.0-0",`),
    ).toMatchObject({ version: '3.6.6', note: null });
  });

  test.each([
    ['32: "3.5.16-0",\n33: "3.5.21-0",', '3.5.21', '1.33'],
    ['36: "3.6.8-0",\n35: "3.6.6-0",', '3.6.6', '1.35'],
  ])('with no key for its own minor in %j gives the nearest, and says so', (map, version, key) => {
    expect(serverOf(map)).toMatchObject({
      version,
      note: expect.stringContaining(`the nearest, ${key}`),
    });
  });

  test.each([
    ['a key in an unknown form', '33: "3.5.21-0",\ncurrentMinor(): "3.6.5-0",'],
    ['a value in an unknown form', '34: etcdTag(),'],
    ['a value that is no version', '34: "latest",'],
    ['a gap at its own minor', '33: "3.5.21-0",\n35: "3.6.6-0",'],
    ['two entries for its own minor', `34: "3.6.4-0",\n${skewed(0)}: "3.6.5-0",`],
    ['no entries', ''],
    ['a syntax error', '34 "3.6.5-0",'],
  ])('with %s is unreadable, at a line and with a reason', (_, map) => {
    expect(serverOf(map)).toMatchObject({
      version: null,
      image: null,
      path: PATHS.constants,
      lineNumber: expect.any(Number),
      problem: expect.any(String),
    });
  });

  test('is unreadable when code changes an entry', () => {
    const constants = `${filesOf()[PATHS.constants]}\nfunc init() {\n\tSupportedEtcdVersion[34] = "3.5.0-0"\n}\n`;
    expect(serverPin(read({ [PATHS.constants]: constants }))?.version).toBeNull();
  });

  test('is never replaced by the default when it is gone', () => {
    const release = read({
      [PATHS.constants]: 'package constants\n\nconst DefaultEtcdVersion = "3.6.5-0"\n',
    });
    expect(serverPin(release)).toMatchObject({
      version: null,
      problem: 'SupportedEtcdVersion is not in the file',
    });
  });
});
