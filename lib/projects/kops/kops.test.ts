import { expect, test } from 'vitest';
import { acceptedVersions } from '@/lib/domain/installer-pins';
import { clientPin, serverPin, serverPins } from '@/lib/domain/pins';
import { workTo } from '@/test/support/plans';
import { releaseFrom, serversOf, shipped } from '@/test/support/trees';
import { kops } from './kops';
import { kopsFiles } from './samples.test';

test('picks etcd by Kubernetes version, the newest first, with an image built by concatenation', () => {
  const release = releaseFrom(kops, 'v1.36.0', kopsFiles());
  expect(serversOf(release)).toEqual([
    ['3.6.11', '1.34 1.35 1.36'],
    ['3.5.30', '1.31 1.32 1.33'],
  ]);
  expect(serverPins(release).map(({ image }) => image)).toEqual([
    'registry.k8s.io/etcd:v3.6.11',
    'registry.k8s.io/etcd:v3.5.30',
  ]);
  expect(clientPin(release)).toBeUndefined();
});

test("follows a chain of three, and does not take etcd-manager's tag for an etcd image", () => {
  const release = releaseFrom(
    kops,
    'v1.23.4',
    kopsFiles({
      constants: 'V17 = "3.4.3"\n\tV19 = "3.4.13"\n\tV22 = "3.5.4"',
      choice:
        'if b.IsKubernetesGTE("1.22") {\nc.Version = V22\n} else if b.IsKubernetesGTE("1.19") {\nc.Version = V19\n} else {\nc.Version = V17\n}',
      oldest: '1.18.0',
      images: '{Image: "k8s.gcr.io/etcdadm/etcd-manager:v3.0.20220831"},',
    }),
  );
  expect(serversOf(release)).toEqual([
    ['3.5.4', '1.22 1.23'],
    ['3.4.13', '1.19 1.20 1.21'],
    ['3.4.3', '1.18'],
  ]);
  expect(serverPin(release)?.image).toBeNull();
});

test('has one version when there is no choice, whatever else its options list', () => {
  const release = releaseFrom(
    kops,
    'v1.27.0',
    kopsFiles({
      constants: 'V22 = "3.5.9"',
      choice: 'c.Version = V22',
      oldest: '1.26.0',
      images: '"registry.k8s.io/etcd:3.4.13-0",\n"registry.k8s.io/etcd:3.5.9-0",',
    }),
  );
  expect(shipped(release)).toMatchObject({
    server: '3.5.9',
    image: 'registry.k8s.io/etcd:3.5.9-0',
    kubernetes: ['1.26', '1.27'],
  });
});

test.each([
  'if featureflag.On() {\nc.Version = LatestEtcd36Version\n} else {\nc.Version = LatestEtcd35Version\n}',
  'switch {\ncase b.IsKubernetesLT("1.34"), b.IsOld():\nc.Version = LatestEtcd35Version\ndefault:\nc.Version = LatestEtcd36Version\n}',
  'c.Version = pick(b)',
])('cannot read the choice %j', (choice) => {
  expect(serverPins(releaseFrom(kops, 'v1.36.0', kopsFiles({ choice })))).toMatchObject([
    { version: null, problem: expect.any(String) },
  ]);
});

const GOLDEN_FILES = [
  expect.stringMatching(/etcdmanager.tests .*update-expected/),
  expect.stringMatching(/^tests.integration .*update-expected/),
];

test.each([
  ['follows the defaults', undefined, []],
  [
    'has symlinks',
    '{Version: "3.6.6", SymlinkToVersion: "3.6.11"},\n{Version: "3.6.11", Image: "registry.k8s.io/etcd:v3.6.11"},',
    [
      expect.stringMatching(
        /options.go:5 Add 3.6.14 .*image, and make 3.6.11 .* a symlink to 3.6.14/,
      ),
    ],
  ],
  [
    'is plain',
    '"3.6.11",',
    [expect.stringMatching(/options.go:4 Add 3.6.14 to the supported versions.$/)],
  ],
])('is bumped with its golden files, where its list of versions %s', (_, images, steps) => {
  expect(workTo(releaseFrom(kops, 'v1.36.0', kopsFiles({ images })), '3.6.14')).toEqual({
    edits: ['pkg/model/components/etcd.go:5 3.6.14'],
    byHand: [...steps, ...GOLDEN_FILES],
  });
});

test.each([
  ['etcd-manager', true],
  ['etcd-manager-slim', false],
])('needs a new %s image for a bump: %s', (name, isNeeded) => {
  const model = { 'pkg/model/components/etcdmanager/model.go': `image: r.io/${name}:v3.0.1\n` };
  const { byHand } = workTo(releaseFrom(kops, 'v1.36.0', { ...kopsFiles(), ...model }), '3.6.14');
  expect(byHand.some((step) => step.includes('model.go:1'))).toBe(isNeeded);
});

test.each([
  ['constants', undefined, ['3.5.30']],
  ['strings on one line', '"3.5.10", "3.4.13", "3.5.9"', ['3.4.13', '3.5.9', '3.5.10']],
  ['a map', '"3.4.3":  "r.io/etcd:3.4.3-0",\n"3.5.9": "r.io/etcd:3.5.9-0",', ['3.4.3', '3.5.9']],
  [
    'structs, without the symlinks',
    '{Version: "3.5.7", SymlinkToVersion: "3.5.9"},\n// {Version: "3.5.8"},\n{Version: "3.5.9", Image: "r.io/etcd:3.5.9-0"},',
    ['3.5.9'],
  ],
  ['a list with a computed entry', '{Version: "3.5.9", Image: "x"},\nnewest(),', null],
  ['a list with an unknown constant', '"3.5.9",\n{Version: components.Other, Image: "x"},', null],
])('the versions that a user can set are read from %s', (_, images, versions) => {
  expect(acceptedVersions(releaseFrom(kops, 'v1.36.0', kopsFiles({ images })))).toEqual(versions);
});
