import { unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import {
  CLIENT_MODULES,
  GO_LINE,
  GO_VERSION_FILE,
  type ChangedGoMod,
  type GoMod,
  type Requirement,
} from '@/lib/domain/go-mod';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { clientVersion, fileLocation, serverVersion } from '@/lib/domain/pins';
import { compareSemver, highestOf } from '@/lib/domain/semver';
import { isModuleTest } from '@/lib/domain/stored-codes';
import { counted, listed } from '@/lib/domain/wording';
import { finding } from '@/lib/rules/check';
import type { FactIndex } from '@/lib/rules/fact-index';
import type { Pinned } from '@/lib/rules/state';
import {
  asRelease,
  builtVersion,
  doubtAbout,
  etcdModulesIn,
  goNeeded,
  isForked,
  ONLY_IN_3_5,
  releaseOf,
  shortName,
} from './cost';

/** One side of a change. It has no `goMod` if the change leaves the file alone. */
export interface WithGoMod {
  goMod?: ChangedGoMod | null;
}

type Side = Pinned & WithGoMod;

const MODULES_DIFFER = { id: 'client-modules-differ', about: 'client' } as const;

/** A fork adds its own label to each module, and a pseudo-version ends in its commit. */
function sourceOf(module: Requirement): string | undefined {
  const version = builtVersion(module) ?? undefined;
  const commit = /-([0-9a-f]{12})$/.exec(version ?? '')?.[1];
  return commit ?? (isForked(module) ? version?.replace(/[-+].*/, '') : version);
}

const versionsOf = (modules: readonly Requirement[]): string =>
  listed(modules.map((each) => `${shortName(each)} at ${builtVersion(each) ?? ''}`));

const isClient = (module: Requirement): boolean => CLIENT_MODULES.includes(shortName(module));

/** Every other module of etcd requires a part of the client, and the server requires `pkg` too. */
const requires = (module: Requirement, other: Requirement): boolean =>
  isClient(other) || (shortName(module) === 'server/v3' && shortName(other) === 'pkg/v3');

function modulesDiffer(goMod: GoMod): Finding[] {
  const differ = (level: Finding['level'], label: string, message: string): Finding[] => [
    finding({ ...MODULES_DIFFER, level, label, message }),
  ];
  const client = etcdModulesIn(goMod).filter((module) => isClient(module) && sourceOf(module));
  if (unique(client.map(sourceOf)).length > 1)
    return differ(
      'caution',
      "the client's modules differ",
      `go.mod has ${versionsOf(client)}. etcd releases them together, so move them to one version.`,
    );

  const known = etcdModulesIn(goMod).filter((module) => !doubtAbout(module));
  // Go compares what is required, whatever a replace then builds.
  const isRaisedBy = (module: Requirement, other: Requirement): boolean =>
    requires(module, other) && compareSemver(asRelease(other.version), releaseOf(module)) < 0;
  const ahead = known.filter((module) => known.some((other) => isRaisedBy(module, other)));
  const raised = known.filter((other) => ahead.some((module) => isRaisedBy(module, other)));
  if (ahead.length > 0)
    return differ(
      'caution',
      "etcd's modules differ",
      `go.mod has ${versionsOf(ahead)}, which makes Go raise ${listed(raised.map(shortName))}. etcd releases them together, so move them to one version.`,
    );

  const [release] = known.filter(isClient).map(releaseOf);
  if (!release) return [];
  const behind = known
    .filter((module) => release.startsWith('3.5.') || !ONLY_IN_3_5.includes(shortName(module)))
    .filter((module) => compareSemver(releaseOf(module), release) < 0);
  return behind.length > 0
    ? differ(
        'note',
        "some of etcd's modules stay behind",
        `go.mod leaves ${versionsOf(behind)}, behind the client at ${release}. Go accepts that, but etcd releases them together.`,
      )
    : [];
}

const requirementsOf = (index: FactIndex, module: Requirement): ReadonlyMap<string, string> =>
  (!doubtAbout(module) && index.etcdRequirements(releaseOf(module))?.get(shortName(module))) ||
  new Map<string, string>();

function needsNewerGo(index: FactIndex, goMod: ChangedGoMod, isKubernetes: boolean): Finding[] {
  const goOf = (module: Requirement): string | undefined =>
    requirementsOf(index, module).get(GO_LINE);
  const modules = etcdModulesIn(goMod);
  // Kubernetes' scripts run exactly that Go. Elsewhere Go fetches a newer toolchain by itself.
  const places = [
    { file: 'go.mod', go: goMod.go },
    ...(isKubernetes && goMod.toolchain ? [{ file: GO_VERSION_FILE, go: goMod.toolchain }] : []),
  ].flatMap((place) => {
    const needed = goNeeded(place, modules.map(goOf));
    return needed ? { needed, text: `${place.file} has ${place.go}` } : [];
  });
  const go = places[0]?.needed;
  const module = go && modules.find((each) => goOf(each) === go);
  if (!module) return [];
  return [
    finding({
      id: 'client-needs-newer-go',
      level: 'caution',
      about: 'client',
      label: `the client needs Go ${go}`,
      message: `The modules of etcd ${releaseOf(module)} need Go ${go}, and ${listed(places.map(({ text }) => text))}. Go refuses to build until that is raised.`,
      version: releaseOf(module),
    }),
  ];
}

interface Unmet {
  path: string;
  has: string;
  needs: string;
}

/** The modules that go.mod has below what its etcd modules require. */
export function unmetIn(index: FactIndex, goMod: GoMod | null | undefined): Unmet[] {
  if (!goMod) return [];
  const required = highestOf(
    etcdModulesIn(goMod)
      .flatMap((module) => [...requirementsOf(index, module)])
      .filter(
        ([path, version]) => path !== GO_LINE && !goMod.excluded.includes(`${path} ${version}`),
      ),
  );
  return goMod.modules.flatMap(({ path, version: has }) => {
    const needs = required.get(path);
    return has && needs && compareSemver(has, needs) < 0 ? { path, has, needs } : [];
  });
}

const MOST_NAMED = 20;

function needsNewerModules(
  index: FactIndex,
  goMod: ChangedGoMod,
  isKubernetes: boolean,
): Finding[] {
  const unmet = unmetIn(index, goMod);
  if (unmet.length === 0) return [];
  const names = unmet.map(({ path, has, needs }) => `${path} ${has} → ${needs}`);
  const rest = names.length > MOST_NAMED ? [`${names.length - MOST_NAMED} more`] : [];
  const command = isKubernetes ? 'hack/update-vendor.sh' : 'go mod tidy';
  return [
    finding({
      id: 'client-needs-newer-modules',
      // In a workspace Go takes the higher versions by itself, but Kubernetes builds from its vendor folder.
      level: goMod.hasWorkspace && !isKubernetes ? 'note' : 'caution',
      about: 'client',
      label: 'the client needs newer modules',
      message: `go.mod has ${counted(unmet.length, 'module')} below what etcd's modules require. Run "${command}" to raise ${listed([...names.slice(0, MOST_NAMED), ...rest])}.`,
    }),
  ];
}

function failsModuleTest(tree: Pinned): Finding[] {
  const [test, client, server] = [
    tree.pins.find(isModuleTest),
    clientVersion(tree),
    serverVersion(tree),
  ];
  if (!test?.path || !client || !server || client === server) return [];
  return [
    finding({
      ...MODULES_DIFFER,
      level: 'caution',
      label: "etcd's modules differ from the server",
      message: `go.mod has the client at ${client} and the server is ${server}, but the test at ${fileLocation({ ...test, path: test.path })} requires one version. Move them together.`,
    }),
  ];
}

/** What a change leaves unfinished of a move of etcd's modules, and what it finishes. */
export function judgeModules(
  index: FactIndex,
  before: Side,
  after: Side,
): Record<'introduced' | 'resolved', Finding[]> {
  const isKubernetes = after.project === DEFAULT_PROJECT;
  const [had = [], has = []] = [before, after].map((side) => [
    ...failsModuleTest(side),
    ...(side.goMod
      ? [
          ...modulesDiffer(side.goMod),
          ...needsNewerGo(index, side.goMod, isKubernetes),
          ...needsNewerModules(index, side.goMod, isKubernetes),
        ]
      : []),
  ]);
  const remains = ({ id, level }: Finding): boolean =>
    has.some((each) => each.id === id && (each.level === level || level === 'note'));
  return {
    introduced: has.filter(({ message }) => !had.some((each) => each.message === message)),
    resolved: after.goMod?.problem ? [] : had.filter((each) => !remains(each)),
  };
}
