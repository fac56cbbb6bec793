import {
  CLIENT_MODULES,
  ETCD_MODULES,
  GO_LINE,
  GO_VERSION_FILE,
  type LineModules,
} from '@/lib/domain/go-mod';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { clientGoMod, clientPin } from '@/lib/domain/pins';
import { isOfFork } from '@/lib/domain/stored-codes';
import { isOlder, minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { isMovedByGo, type ManualStep } from '@/lib/rules/bump';
import type { FactIndex } from '@/lib/rules/fact-index';
import type { Pinned } from '@/lib/rules/state';
import { etcdModulesIn, goNeeded, isForked, ONLY_IN_3_5, shortName } from './cost';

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

const hasScripts = (tree: Pinned, base: LineModules | undefined): boolean =>
  tree.project === DEFAULT_PROJECT || base?.tool === 'kubernetes';

/** Kubernetes' scripts run the branch's own Go, and fail at once if etcd needs a newer one. */
export function goStep(
  index: FactIndex,
  tree: Pinned,
  base: LineModules | undefined,
  to: string,
): string[] {
  if (!hasScripts(tree, base)) return [];
  const lines = [...(index.etcdRequirements(to)?.values() ?? [])].map((each) => each.get(GO_LINE));
  const go = goNeeded({ go: base?.go || '1.0' }, lines);
  const unless = base?.go ? '' : ', unless it is there already';
  return go
    ? [
        `First move the branch to Go ${go} or later, in ${GO_VERSION_FILE} and go.mod${unless}: an older Go cannot pin client ${to}.`,
      ]
    : [];
}

/** The steps for a go.mod that takes another of etcd's modules than the client from a fork. */
export function forkSteps(tree: Pinned, base: LineModules | undefined, to: string): ManualStep[] {
  const [pin, path] = [clientPin(tree), clientGoMod(tree)];
  if (!base || !pin || path === null || isOfFork(pin)) return [];
  const forks = etcdModulesIn(base).filter(isForked);
  const names = listed(forks.map((each) => `${each.path} with ${each.replace?.path ?? ''}`));
  const what = `It replaces ${names}. Move that to the fork's release of ${to}, and every other etcd module to ${to}.`;
  return forks.length > 0 ? [{ path, lineNumber: null, what }] : [];
}

/**
 * The project's own commands that move all its etcd modules to one release. There are none for a
 * fork, whose tag has to be looked up, or where it is not known which modules there are.
 */
export function clientCommands(
  index: FactIndex,
  tree: Pinned,
  base: LineModules | undefined,
  to: string,
): string[] {
  const own = base ? etcdModulesIn(base) : [];
  const pin = clientPin(tree);
  if ((pin && isOfFork(pin)) || own.some(isForked)) return [];
  const names = own.map(shortName);
  if (hasScripts(tree, base))
    return [
      ...targetsOf(index, names.length > 0 ? names : KUBERNETES_MODULES, to).map(
        ({ path, version }) => `hack/pin-dependency.sh ${path} ${version}`,
      ),
      'hack/update-vendor.sh',
    ];

  if (!pin || names.length === 0 || !isMovedByGo(pin, to)) return [];
  const folder = clientGoMod(tree)?.replace(/\/?go\.mod$/, '');
  const go = folder ? `go -C ${quoted(folder)}` : 'go';
  const targets = targetsOf(index, names, to);
  // `go get` leaves a replace as it is, and the build would keep the old version.
  const replaced = targets.filter(({ path }) =>
    own.some((each) => each.path === path && each.replace?.isExact === false),
  );
  return [
    ...replaced.map(({ path, version }) => `${go} mod edit -replace=${path}=${path}@${version}`),
    `${go} get ${targets.map(({ path, version }) => `${path}@${version}`).join(' ')}`,
    `${go} mod tidy`,
    ...(base?.tool === 'go-vendor' ? [`${go} mod vendor`] : []),
  ];
}
