import { expect, test } from 'vitest';
import type { ChangedGoMod } from '@/lib/domain/go-mod';
import { goModOf } from '@/lib/projects/extract/modules';
import { k0s } from '@/lib/projects/k0s/k0s';
import { k0sFiles } from '@/lib/projects/k0s/samples.test';
import { FactIndex } from '@/lib/rules/fact-index';
import { bundledFacts, kubernetesRelease } from '@/test/support/contexts';
import { GRPC } from '@/test/support/etcd-sources';
import { ETCD, goModWith } from '@/test/support/go-mods';
import { releaseFrom } from '@/test/support/trees';
import { changedParts } from './move';
import { judgeModules } from './unfinished';

const index = new FactIndex(bundledFacts(true));
const tree = kubernetesRelease('release-1.35', '3.6.6-0');

const server = (version: string): string =>
  `require ${ETCD}/server/v3 v${version}\nrequire ${ETCD}/pkg/v3 v${version}`;
const grpc = (version: string): string => `require ${GRPC} v${version}`;
const BEFORE = goModWith('3.6.5', '1.25.0', server('3.6.5'), grpc('1.72.2'));
const WHOLE = goModWith('3.6.14', '1.25.0', server('3.6.14'), grpc('1.82.1'));

/** Judges the parts that are stored, as `check` and a pull request's page both do. */
function introducedBy(
  text: string,
  { project = 'kubernetes', ...beside }: Partial<ChangedGoMod> & { project?: string } = {},
) {
  const read = (each: string) => ({
    ...goModOf('go.mod', each),
    toolchain: null,
    hasWorkspace: false,
  });
  const [before, after] = changedParts(index, read(BEFORE), { ...read(text), ...beside });
  return judgeModules(
    index,
    { ...tree, project, goMod: before },
    { ...tree, project, goMod: after },
  ).introduced.map(({ level, id, message }) => `${level} ${id}: ${message}`);
}

test('a whole bump introduces nothing', () => {
  expect(introducedBy(WHOLE)).toEqual([]);
});

test.each([
  ['kubernetes', 'hack/update-vendor.sh'],
  ['talos', 'go mod tidy'],
])('in %s, a module left below what etcd requires is named with "%s"', (project, command) => {
  expect(introducedBy(WHOLE.replace('1.82.1', '1.72.2'), { project })).toEqual([
    `caution client-needs-newer-modules: go.mod has 1 module below what etcd's modules require. Run "${command}" to raise ${GRPC} 1.72.2 → 1.82.1.`,
  ]);
});

test.each([
  ['talos', 'note'],
  ['kubernetes', 'caution'],
])('in a workspace of %s, that is a %s', (project, level) => {
  expect(introducedBy(WHOLE.replace('1.82.1', '1.72.2'), { project, hasWorkspace: true })).toEqual([
    expect.stringMatching(`^${level} client-needs-newer-modules`),
  ]);
});

test('a replace may hold a module back, and an exclude may void a requirement', () => {
  expect(introducedBy(`${WHOLE}replace ${GRPC} => ${GRPC} v1.60.0`)).toEqual([]);
  expect(introducedBy(`${WHOLE.replace('1.82.1', '1.72.2')}exclude ${GRPC} v1.82.1`)).toEqual([]);
});

test("the server's modules may stay behind the client, but not go ahead of it", () => {
  expect(introducedBy(goModWith('3.6.14', '1.25.0', server('3.6.5'), grpc('1.82.1')))).toEqual([
    expect.stringMatching(/^note client-modules-differ: .*pkg\/v3 at 3.6.5 and server\/v3 at/),
  ]);
  expect(introducedBy(BEFORE.replace('server/v3 v3.6.5', 'server/v3 v3.6.6'))).toEqual([
    expect.stringMatching(/^caution client-modules-differ: .*makes Go raise .*client\/v3/),
  ]);
});

test('only Kubernetes builds with exactly the Go of its .go-version', () => {
  expect(introducedBy(WHOLE, { toolchain: '1.24.13' })).toEqual([
    expect.stringMatching(/^caution client-needs-newer-go: .*1.25.0, and .go-version has 1.24.13/),
  ]);
  expect(introducedBy(WHOLE, { toolchain: '1.24.13', project: 'talos' })).toEqual([]);
});

test.each([
  ['assert.Equal', ['client-modules-differ']],
  ['assert.NotEqual', []],
])("a server of k0s that leaves its modules behind goes by its test's %s", (assertion, ids) => {
  const treeWith = (etcd: string) =>
    releaseFrom(k0s, 'v1.24.12+k0s.1', {
      ...k0sFiles(),
      'embedded-bins/Makefile.variables': `kubernetes_version = 1.24.13\netcd_version = ${etcd}\n`,
      'pkg/constant/constant_test.go': `func TestEtcdModuleVersions() {\n${assertion}(t, "v"+etcdVersion, v)\n}\n`,
    });
  const { introduced } = judgeModules(index, treeWith('3.5.4'), treeWith('3.5.6'));
  expect(introduced.map(({ id }) => id)).toEqual(ids);
});
