import { expect, test } from 'vitest';
import { workTo } from '@/test/support/plans';
import { goMod, releaseFrom, shipped } from '@/test/support/trees';
import { k0s } from './k0s';
import { k0sFiles } from './samples.test';

test('k0s runs the Kubernetes of its file, not of its tag, and has no image', () => {
  expect(shipped(releaseFrom(k0s, 'v1.24.12+k0s.1', k0sFiles()))).toEqual({
    client: '3.5.4',
    server: '3.5.6',
    image: null,
    kubernetes: ['1.24.13'],
  });
});

test('moves its Go modules with the server, and leaves the links to lines of etcd to a person', () => {
  expect(workTo(releaseFrom(k0s, 'v1.24.12+k0s.1', k0sFiles()), '3.5.13')).toEqual({
    edits: ['embedded-bins/Makefile.variables:3 3.5.13'],
    client: '3.5.13',
    byHand: [
      expect.stringMatching(/etcd.go:1 Point this link into etcd v3.5.6 .* in 3.5.13/),
      expect.stringMatching(/etcd.go:2 Point this link into etcd v3.5.2 /),
    ],
  });
});

test.each(['v3.5.21', 'v3.4.20'])(
  'leaves a client at %s alone when the server goes to 3.5.13',
  (client) => {
    const files = { ...k0sFiles(), 'go.mod': goMod(`go.etcd.io/etcd/client/v3 ${client}`) };
    const { byHand } = workTo(releaseFrom(k0s, 'v1.24.12+k0s.1', files), '3.5.13');
    expect(byHand.filter((step) => step.startsWith('go.'))).toEqual([]);
  },
);

test.each(['pkg/constant/constant_test.go', 'pkg/constant/constant_shared_test.go'])(
  'names the test in %s that holds the modules to the binary',
  (path) => {
    const files = {
      ...k0sFiles(),
      [path]: 'package constant\n\nfunc TestEtcdModuleVersions() {}\n',
    };
    expect(workTo(releaseFrom(k0s, 'v1.24.12+k0s.1', files), '3.5.13').byHand).toContainEqual(
      expect.stringContaining(`${path}:3 Run TestEtcdModuleVersions`),
    );
  },
);
