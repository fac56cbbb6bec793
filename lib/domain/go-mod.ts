import { z } from 'zod';
import { compareText, groupBy, unique } from './collections';
import { compareSemver } from './semver';
import { versionSchema } from './scalars';
import { compareVersions, minorOf } from './version';

/** From 3.5, etcd is several modules whose paths begin like this, and they are released together. */
export const ETCD_MODULES = 'go.etcd.io/etcd/';

/** Every program that uses the client is built from these three. */
export const CLIENT_MODULES = ['api/v3', 'client/pkg/v3', 'client/v3'];

export const isSplitModule = (path: string): boolean => path.startsWith(ETCD_MODULES);

/** Go itself treats the `go` line as a requirement on a module of this name. */
export const GO_LINE = 'go';

export const GO_VERSION = /^(\d{1,3})\.(\d{1,3})(?:\.(\d{1,3})|([a-z]{1,5})(\d{1,3}))?$/;

/** Go puts 1.21 before 1.21rc1, and that before 1.21.0. */
export function compareGo(a: string, b: string): number {
  const [left = '', right = ''] = [a, b].map((version) => {
    const [, major, minor, patch, stage = '0', number = '0'] = GO_VERSION.exec(version) ?? [];
    return `${major ?? ''}.${minor ?? ''}.${patch ?? `0-${stage}.${number}`}`;
  });
  return compareSemver(left, right);
}

const requirementSchema = z.object({
  path: z.string(),
  version: z.string().nullable().describe('Without its `v`. Null says that it is not required'),
  replace: z
    .object({
      path: z.string(),
      version: z.string().nullable().describe('Null for a local folder'),
      isExact: z.boolean().describe('Whether it applies to the required version alone'),
    })
    .nullable(),
});
export type Requirement = z.infer<typeof requirementSchema>;

/** What a go.mod says, or the part of that which an answer needs. */
export const goModSchema = z.object({
  go: z.string().describe('Its `go` line'),
  modules: z.array(requirementSchema),
  excluded: z.array(z.string()).describe('Each is a path, a space and a version'),
  problem: z.string().nullable().describe('Why it could not be read'),
});
export type GoMod = z.infer<typeof goModSchema>;

export const GO_VERSION_FILE = '.go-version';

/** A go.mod on one side of a change. */
export const changedGoModSchema = goModSchema.extend({
  toolchain: z.string().nullable().describe(`The Go that ${GO_VERSION_FILE} names`),
  hasWorkspace: z.boolean().describe('Whether the repository has a go.work'),
});
export type ChangedGoMod = z.infer<typeof changedGoModSchema>;

export const unreadableGoMod = (problem: string): GoMod => ({
  go: '',
  modules: [],
  excluded: [],
  problem,
});

/** The go.mod that a bump of a line's client starts from, and what the repository says about it. */
export const lineModulesSchema = goModSchema.extend({
  project: z.string(),
  ref: z.string().describe('Its branch, or else its newest release'),
  tool: z
    .enum(['go', 'go-vendor', 'kubernetes'])
    .describe("What moves a module: Go, Go with a vendor folder, or Kubernetes' scripts"),
  unwanted: z.array(z.string()).describe('The modules that may not gain a dependent'),
  pinned: z.array(z.string()).describe('The modules that may not move'),
  keptFor: z
    .array(versionSchema)
    .nullable()
    .describe('If set, it has only the modules that a bump to one of these versions would touch'),
});
export type LineModules = z.infer<typeof lineModulesSchema>;

/**
 * The go.mod files of one etcd tag. A tag changes little, so this holds only how they differ from
 * those of the tag before it on its minor.
 */
export const etcdGoModsSchema = z.object({
  version: versionSchema,
  // As text, they cost a snapshot little to read and to check, and few answers need them.
  changes: z
    .array(z.string())
    .describe(
      'A path, its version or `none`, and the etcd modules that require it, between spaces',
    ),
});
export type EtcdGoMods = z.infer<typeof etcdGoModsSchema>;

const NONE = 'none';

/** For each of a tag's modules, such as `client/v3`, the versions that it requires and its `go` line. */
export type TagRequirements = ReadonlyMap<string, ReadonlyMap<string, string>>;

/** Undefined if the tag's files were not read. */
export function requirementsAt(
  tags: readonly EtcdGoMods[],
  etcd: string,
): TagRequirements | undefined {
  if (!tags.some(({ version }) => version === etcd)) return undefined;
  const steps = tags
    .filter(({ version }) => minorOf(version) === minorOf(etcd))
    .filter(({ version }) => compareVersions(version, etcd) <= 0)
    .sort((a, b) => compareVersions(a.version, b.version));
  const modules = new Map<string, Map<string, string>>();
  for (const change of steps.flatMap(({ changes }) => changes)) {
    const [path = '', version = NONE, ...names] = change.split(' ');
    for (const name of names) {
      const required = modules.get(name) ?? new Map<string, string>();
      if (version === NONE) required.delete(path);
      else required.set(path, version);
      if (required.size > 0) modules.set(name, required);
      else modules.delete(name);
    }
  }
  return modules;
}

export const unpackGoMods = (tags: readonly EtcdGoMods[]): Map<string, TagRequirements> =>
  new Map(tags.map(({ version }) => [version, requirementsAt(tags, version) ?? new Map()]));

function changesBetween(before: TagRequirements, after: TagRequirements): string[] {
  const names = unique([...before.keys(), ...after.keys()]).sort(compareText);
  const changes = names.flatMap((name) => {
    const [had, has] = [before.get(name), after.get(name)];
    return unique([...(had?.keys() ?? []), ...(has?.keys() ?? [])])
      .filter((path) => had?.get(path) !== has?.get(path))
      .map((path) => ({ change: `${path} ${has?.get(path) ?? NONE}`, name }));
  });
  return [...groupBy(changes, ({ change }) => change)]
    .map(([change, same]) => [change, ...same.map(({ name }) => name)].join(' '))
    .sort(compareText);
}

export function packGoMods(byTag: ReadonlyMap<string, TagRequirements>): EtcdGoMods[] {
  const tags = [...byTag].sort(([a], [b]) => compareVersions(a, b));
  return tags
    .map(([version, modules], at) => {
      const [previous, had] = tags[at - 1] ?? [];
      const isOnMinor = previous !== undefined && minorOf(previous) === minorOf(version);
      return { version, changes: changesBetween((isOnMinor && had) || new Map(), modules) };
    })
    .sort((a, b) => compareText(a.version, b.version));
}
