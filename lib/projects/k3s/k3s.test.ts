import { expect, test } from 'vitest';
import { serverPin } from '@/lib/domain/pins';
import { workTo } from '@/test/support/plans';
import { releaseFrom, shipped } from '@/test/support/trees';
import { k3s } from './k3s';
import { k3sFiles } from './samples.test';

test.each([
  ['v3.5.7-k3s1', 'k3s-io'],
  ['v3.5.7-bd1', 'someone'],
])('compiles in the fork %s of %s', (version, owner) => {
  const release = releaseFrom(k3s, 'v1.27.2+k3s1', k3sFiles(version, owner));
  expect(shipped(release)).toEqual({
    client: '3.5.7',
    server: '3.5.7',
    image: null,
    kubernetes: ['1.27.2'],
  });
  expect(serverPin(release)?.site).toContain(`github.com/${owner}/etcd`);
});

test('does not give its own pre-release label to Kubernetes', () => {
  expect(releaseFrom(k3s, 'v1.27.2-rc1+k3s1', {}).kubernetes).toEqual(['1.27.2']);
});

test("is bumped with Go's tools, not by an edit of one module", () => {
  expect(workTo(releaseFrom(k3s, 'v1.27.2+k3s1', k3sFiles()), '3.5.13')).toEqual({
    edits: [],
    client: '3.5.13',
    byHand: [
      expect.stringMatching(/^go.mod:\d+ Move every etcd module/),
      expect.stringMatching(/^go.sum /),
    ],
  });
});
