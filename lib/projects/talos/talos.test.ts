import { expect, test } from 'vitest';
import { flagsForNewEtcd, flagsForOldEtcd } from '@/lib/domain/installer-pins';
import { workTo } from '@/test/support/plans';
import { releaseFrom, shipped } from '@/test/support/trees';
import { talos } from './talos';
import { talosFiles } from './samples.test';

test.each([
  ['v3.5.4', 'gcr.io/etcd-development/etcd', '3.5.4'],
  ['3.7.0-rc.0-0', 'registry.k8s.io/etcd', '3.7.0-rc.0'],
  ['3.7.1', 'registry.k8s.io/etcd', '3.7.1'],
])('Talos uses its constant %s as the tag of %s', (tag, repository, server) => {
  expect(shipped(releaseFrom(talos, 'v1.11.0', talosFiles(tag, repository)))).toEqual({
    client: '3.6.3',
    server,
    image: `${repository}:${tag}`,
    kubernetes: ['1.34.1'],
  });
});

test('has its release notes, and the docs folder that its build names, in a bump', () => {
  const { edits, byHand } = workTo(releaseFrom(talos, 'v1.11.0', talosFiles()), '3.6.14');
  expect(edits).toEqual(['pkg/machinery/constants/constants.go:5 v3.6.14']);
  expect(byHand.map((step) => step.split(' ')[0])).toEqual([
    'hack/release.toml',
    'website/content/v1.10/reference',
  ]);
});

const service = (flags: string): string => `package services

func wait() {
\tfor range endpoints {
\t}
}

func (e *Etcd) argsForControlPlane() {
\targs := Args{"name": {name}, ${flags}}
}
`;

test.each([
  ['"experimental-initial-corrupt-check": {"true"}', ['--experimental-initial-corrupt-check'], []],
  ['"feature-gates": {"InitialCorruptCheck=true"}', [], ['--feature-gates']],
])('gives every etcd the flag %s', (flags, forOld, forNew) => {
  const files = { 'internal/app/machined/pkg/system/services/etcd.go': service(flags) };
  const release = releaseFrom(talos, 'v1.11.0', { ...talosFiles(), ...files });
  expect([flagsForOldEtcd(release), flagsForNewEtcd(release)]).toEqual([forOld, forNew]);
});

test('names the sums of its Go workspace in a bump, where it has them', () => {
  const files = { ...talosFiles(), 'go.work.sum': 'example.org/a v1.0.0/go.mod h1:aa=\n' };
  expect(workTo(releaseFrom(talos, 'v1.11.0', files), '3.6.14').byHand).toContainEqual(
    expect.stringMatching(/^go.work.sum /),
  );
});

test.each([
  ['3.6.4', '3.6.4'],
  ['3.5.33', undefined],
])(
  'with modules a minor ahead of the server, a bump to %s moves them only forwards',
  (to, moved) => {
    const { client } = workTo(releaseFrom(talos, 'v1.11.0', talosFiles('v3.5.22')), to);
    expect(client).toBe(moved);
  },
);

test('names no release notes in a tree that has none, and the docs where they used to be', () => {
  const files = talosFiles();
  delete files['hack/release.toml'];
  const Dockerfile = 'COPY --from=docs-build /tmp/cli.md /website/content/docs/v0.9/Reference/\n';
  const { byHand } = workTo(releaseFrom(talos, 'v0.9.0', { ...files, Dockerfile }), '3.6.14');
  expect(byHand.map((step) => step.split(' ')[0])).toEqual(['website/content/docs/v0.9/Reference']);
});
