import { z } from 'zod';
import { compareText, unique } from '@/lib/domain/collections';
import {
  compareGo,
  ETCD_MODULES,
  GO_LINE,
  isSplitModule,
  type GoMod,
  type LineModules,
  type Requirement,
  type TagRequirements,
} from '@/lib/domain/go-mod';
import { compareSemver, highestOf } from '@/lib/domain/semver';
import { isOlder } from '@/lib/domain/version';
import type { FactIndex } from '@/lib/rules/fact-index';

const moduleCostSchema = z.object({
  path: z.string(),
  from: z.string().nullable().describe('Null if etcd newly requires it and go.mod lacks it'),
  to: z.string(),
  replacedBy: z
    .string()
    .nullable()
    .describe('What a `replace` goes on building in its place, until that is changed too'),
  listedAs: z
    .enum(['unwanted', 'pinned'])
    .nullable()
    .describe('How hack/unwanted-dependencies.json lists it'),
});
export type ModuleCost = z.infer<typeof moduleCostSchema>;

export const clientCostSchema = z.object({
  to: z.string(),
  needs: z
    .object({
      go: z
        .object({ from: z.string(), to: z.string() })
        .nullable()
        .describe('Null if the `go` line can stay'),
      modules: z.array(moduleCostSchema),
    })
    .nullable()
    .describe('A lower bound, as these modules have requirements too. Null if it is not known'),
  problem: z.string().nullable().describe('Why it is not known'),
});
export type ClientCost = z.infer<typeof clientCostSchema>;

const PSEUDO_VERSION = /[-.]\d{14}-[0-9a-f]{12}(?:\+|$)/;

export const etcdModulesIn = ({ modules }: GoMod): Requirement[] =>
  modules.filter(({ path }) => isSplitModule(path));

export const shortName = ({ path }: Pick<Requirement, 'path'>): string =>
  path.slice(ETCD_MODULES.length);

/** The version of a module that a build uses. */
export const builtVersion = ({ version, replace }: Requirement): string | null =>
  replace ? replace.version : version;

export const isForked = ({ path, replace }: Requirement): boolean =>
  replace !== null && replace.path !== path;

export const ONLY_IN_3_5 = ['raft/v3', 'client/v2'];

/** `client/v2` numbers 3.5.4 as 2.305.4. */
export const asRelease = (version: string | null): string =>
  (version ?? '').replace(/^2\.30(\d)\./, '3.$1.');

/** The etcd release that a module is from. */
export const releaseOf = (module: Requirement): string => asRelease(builtVersion(module));

/** Why the go.mod files of an etcd tag do not say what this module requires. */
export function doubtAbout(module: Requirement): string | null {
  const { path, replace } = module;
  if (replace && isForked(module))
    return `go.mod replaces ${path} with ${replace.path}, whose requirements are not read`;
  return PSEUDO_VERSION.test(builtVersion(module) ?? '')
    ? `go.mod has ${path} at a commit, v${builtVersion(module) ?? ''}, and not at a release`
    : null;
}

/**
 * The oldest `go` line that these etcd modules accept, if the file's is older. Before Go 1.21 a
 * dependency's line was only advice.
 */
export function goNeeded(
  goMod: Pick<GoMod, 'go'>,
  lines: readonly (string | undefined)[],
): string | null {
  const binding = lines.flatMap((line) => (line && compareGo(line, '1.21') >= 0 ? line : []));
  const highest = binding.sort(compareGo).at(-1);
  return highest && compareGo(highest, goMod.go) > 0 ? highest : null;
}

/** Go takes the highest version that any module requires, and ignores one that go.mod excludes. */
function highestRequired(goMod: GoMod, tag: TagRequirements): Map<string, string> {
  const required = etcdModulesIn(goMod)
    .flatMap((module) => [...(tag.get(shortName(module)) ?? [])])
    .filter(
      ([path, version]) => path !== GO_LINE && !goMod.excluded.includes(`${path} ${version}`),
    );
  return highestOf(required);
}

/** Null if the module that is built is new enough. */
function raise(
  module: Requirement,
  to: string,
): Pick<ModuleCost, 'from' | 'to' | 'replacedBy'> | null {
  const { version, replace } = module;
  const from = isForked(module) ? version : builtVersion(module);
  if (from === null || compareSemver(from, to) >= 0) return null;
  const isHeld = replace !== null && !replace.isExact;
  const replacement = isHeld && `${replace.path}${replace.version ? ` v${replace.version}` : ''}`;
  return { from, to, replacedBy: replacement || null };
}

export const notInData = (etcd: string): string =>
  `the go.mod files of etcd ${etcd} are not in the data`;

function whyNotKnown(index: FactIndex, base: LineModules, to: string): string | null {
  const own = etcdModulesIn(base);
  if (base.problem !== null) return base.problem;
  if (own.length === 0 || isOlder(to, '3.5.0-alpha.0'))
    return 'it is worked out only between the modules of etcd 3.5 or later';
  const doubt = own.map(doubtAbout).find(Boolean);
  if (doubt) return doubt;
  const versions = unique([to, ...own.map(releaseOf)]);
  const unread = versions.find((version) => !index.etcdRequirements(version));
  if (unread) return notInData(unread);
  const newer = own.find((module) => isOlder(to, releaseOf(module)));
  if (newer) return `${newer.path} would go back from ${releaseOf(newer)}, which may lower others`;
  return base.keptFor && !base.keptFor.includes(to)
    ? `the line's go.mod has not been compared with etcd ${to}`
    : null;
}

/**
 * What it takes to move every etcd module of a go.mod to one release. Go reads the go.mod of each
 * module that the file lists, so all of their requirements count, direct or not.
 */
export function clientCost(
  index: FactIndex,
  base: LineModules | undefined,
  to: string,
): ClientCost {
  const problem = base ? whyNotKnown(index, base, to) : "the line's go.mod is not in the data";
  const tag = index.etcdRequirements(to);
  if (!base || !tag || problem !== null) return { to, needs: null, problem };

  const own = etcdModulesIn(base);
  // One that etcd required before, and that go.mod still lacks, provides no package that is built.
  const isNew = (path: string): boolean =>
    !own.some((each) => index.etcdRequirements(releaseOf(each))?.get(shortName(each))?.has(path));
  const listing = (path: string): ModuleCost['listedAs'] =>
    (['unwanted', 'pinned'] as const).find((list) => base[list].includes(path)) ?? null;
  const modules = [...highestRequired(base, tag)].flatMap(([path, version]): ModuleCost[] => {
    const module = base.modules.find((each) => each.path === path);
    const isAbsent = module ? module.version === null : base.keptFor === null;
    const cost = isAbsent
      ? isNew(path) && { from: null, to: version, replacedBy: null }
      : module && raise(module, version);
    return cost ? [{ path, ...cost, listedAs: listing(path) }] : [];
  });
  const go = goNeeded(
    base,
    own.map((module) => tag.get(shortName(module))?.get(GO_LINE)),
  );
  return {
    to,
    needs: {
      go: go === null ? null : { from: base.go, to: go },
      modules: modules.sort((a, b) => compareText(a.path, b.path)),
    },
    problem: null,
  };
}

/** Leaves out all that a bump to one of these versions would not touch, which is most of the file. */
export function keptFor(index: FactIndex, whole: LineModules, targets: string[]): LineModules {
  const costs = targets.map((to) => clientCost(index, whole, to));
  const touched = unique(
    costs.flatMap(({ needs }) => needs?.modules ?? []).map(({ path }) => path),
  );
  const isTouched = (path: string): boolean => touched.includes(path);
  const requirementOf = (path: string): Requirement =>
    whole.modules.find((each) => each.path === path) ?? { path, version: null, replace: null };
  return {
    ...whole,
    modules: [...etcdModulesIn(whole), ...touched.sort(compareText).map(requirementOf)],
    unwanted: whole.unwanted.filter(isTouched),
    pinned: whole.pinned.filter(isTouched),
    keptFor: costs.flatMap(({ to, needs }) => (needs ? to : [])),
  };
}
