import { CLIENT_MODULES, ETCD_MODULES, type LineModules } from '@/lib/domain/go-mod';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { clientGoMod, clientPin } from '@/lib/domain/pins';
import { isOfFork } from '@/lib/domain/stored-codes';
import { isOlder, minorOf } from '@/lib/domain/version';
import { isMovedByGo } from '@/lib/rules/bump';
import type { FactIndex } from '@/lib/rules/fact-index';
import type { Pinned } from '@/lib/rules/state';
import { etcdModulesIn, isForked, shortName } from './cost';

const ONLY_IN_3_5 = ['raft/v3', 'client/v2'];

/** What Kubernetes is taken to require where its go.mod is not known. */
const KUBERNETES_MODULES = [...CLIENT_MODULES, 'pkg/v3', 'server/v3', ...ONLY_IN_3_5];

interface Target {
  path: string;
  version: string;
}

function targetsOf(index: FactIndex, names: readonly string[], to: string): Target[] {
  if (isOlder(to, '3.4.0')) return [{ path: 'github.com/coreos/etcd', version: `v${to}` }];
  // 3.4 has no valid module version, so it is pinned by commit.
  if (minorOf(to) === '3.4')
    return [{ path: 'go.etcd.io/etcd', version: index.etcdRelease(to)?.commit ?? `v${to}` }];
  return names
    .filter((name) => minorOf(to) === '3.5' || !ONLY_IN_3_5.includes(name))
    .map((name) => ({
      path: ETCD_MODULES + name,
      version: name === 'client/v2' ? `v${to.replace(/^3\.5\./, '2.305.')}` : `v${to}`,
    }));
}

const quoted = (word: string): string =>
  /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/**
 * The project's own commands that move all its etcd modules to one release. There are none for a
 * fork, whose tag has to be looked up, or for a client that no go.mod pins.
 */
export function clientCommands(
  index: FactIndex,
  tree: Pinned,
  base: LineModules | undefined,
  to: string,
): string[] {
  const own = base ? etcdModulesIn(base) : [];
  const pin = clientPin(tree);
  if (pin && isOfFork(pin)) return [];
  const names = (usual: string[]): string[] => (own.length > 0 ? own.map(shortName) : usual);
  if (tree.project === DEFAULT_PROJECT || base?.tool === 'kubernetes')
    return [
      ...targetsOf(index, names(KUBERNETES_MODULES), to).map(
        ({ path, version }) => `hack/pin-dependency.sh ${path} ${version}`,
      ),
      'hack/update-vendor.sh',
    ];

  if (!pin || !isMovedByGo(pin, to)) return [];
  const folder = clientGoMod(tree)?.replace(/\/?go\.mod$/, '');
  const go = folder ? `go -C ${quoted(folder)}` : 'go';
  const targets = targetsOf(index, names(CLIENT_MODULES), to);
  // `go get` leaves a replace as it is, and the build would keep the old version.
  const replaced = targets.filter(({ path }) =>
    own.some((each) => each.path === path && each.replace?.isExact === false && !isForked(each)),
  );
  return [
    ...replaced.map(({ path, version }) => `${go} mod edit -replace=${path}=${path}@${version}`),
    `${go} get ${targets.map(({ path, version }) => `${path}@${version}`).join(' ')}`,
    `${go} mod tidy`,
    ...(base?.tool === 'go-vendor' ? [`${go} mod vendor`] : []),
  ];
}
