import { z } from 'zod';
import { compareText, indexBy, unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import {
  CLIENT_MODULES,
  GO_LINE,
  isSplitModule,
  unreadableGoMod,
  type GoMod,
  type Requirement,
} from '@/lib/domain/go-mod';
import { isEtcdModule } from '@/lib/domain/vulnerability';
import { listed } from '@/lib/domain/wording';
import { finding } from '@/lib/rules/check';
import type { FactIndex } from '@/lib/rules/fact-index';
import {
  builtVersion,
  doubtAbout,
  etcdModulesIn,
  goNeeded,
  isForked,
  notInData,
  releaseOf,
  shortName,
} from './cost';

/** One side of a change. It has no `goMod` if the change leaves the file alone. */
export interface WithGoMod {
  goMod?: GoMod | null;
}

export const clientMoveSchema = z.object({
  go: z.object({ from: z.string(), to: z.string() }).nullable(),
  modules: z
    .array(z.object({ path: z.string(), from: z.string().nullable(), to: z.string().nullable() }))
    .describe("Those that are not etcd's. A version is null where go.mod lacks the module"),
  problem: z.string().nullable().describe('What could not be read or checked'),
});
export type ClientMove = z.infer<typeof clientMoveSchema>;

/** More than any real go.mod has. */
const MOST_MODULES = 1000;

function spelled(module: Requirement | undefined): string | null {
  if (!module) return null;
  const version = builtVersion(module);
  return [isForked(module) && module.replace?.path, version].filter(Boolean).join(' ');
}

function movedModules(before: GoMod | null, after: GoMod | null): ClientMove['modules'] {
  const [had, has] = [before, after].map((each) =>
    indexBy(each?.modules ?? [], ({ path }) => path),
  );
  return unique([...(had?.keys() ?? []), ...(has?.keys() ?? [])])
    .sort(compareText)
    .map((path) => ({ path, from: spelled(had?.get(path)), to: spelled(has?.get(path)) }))
    .filter(({ from, to }) => from !== to);
}

/** Cuts both sides down to etcd's modules and those that differ. */
export function changedParts(
  before: GoMod | null,
  after: GoMod | null,
): [GoMod | null, GoMod | null] {
  const moved = new Set(movedModules(before, after).map(({ path }) => path));
  const partOf = (goMod: GoMod | null): GoMod | null => {
    const modules = goMod?.modules.filter(({ path }) => isSplitModule(path) || moved.has(path));
    if (!goMod || !modules) return null;
    return modules.length > MOST_MODULES
      ? unreadableGoMod(`over ${MOST_MODULES} modules move`)
      : { ...goMod, modules, excluded: [] };
  };
  return [partOf(before), partOf(after)];
}

/** A fork adds its own label to each module, and a pseudo-version ends in its commit. */
function sourceOf(module: Requirement): string | undefined {
  const version = builtVersion(module) ?? undefined;
  const commit = /-([0-9a-f]{12})$/.exec(version ?? '')?.[1];
  return commit ?? (isForked(module) ? version?.replace(/[-+].*/, '') : version);
}

function modulesDiffer(goMod: GoMod): Finding[] {
  const modules = etcdModulesIn(goMod).filter(
    (module) => CLIENT_MODULES.includes(shortName(module)) && sourceOf(module),
  );
  if (unique(modules.map(sourceOf)).length < 2) return [];
  const versions = modules.map((each) => `${shortName(each)} at ${builtVersion(each) ?? ''}`);
  return [
    finding({
      id: 'client-modules-differ',
      level: 'caution',
      about: 'client',
      label: "the client's modules differ",
      message: `go.mod has ${listed(versions)}. etcd releases them together, so move them to one version.`,
    }),
  ];
}

function needsNewerGo(index: FactIndex, goMod: GoMod): Finding[] {
  const goOf = (module: Requirement): string | undefined =>
    doubtAbout(module)
      ? undefined
      : index.etcdRequirements(releaseOf(module))?.get(shortName(module))?.get(GO_LINE);
  const modules = etcdModulesIn(goMod);
  const go = goNeeded(goMod, modules.map(goOf));
  const module = modules.find((each) => goOf(each) === go);
  if (!go || !module) return [];
  return [
    finding({
      id: 'client-needs-newer-go',
      level: 'caution',
      about: 'client',
      label: `the client needs Go ${go}`,
      message: `The modules of etcd ${releaseOf(module)} need Go ${go}, and go.mod has ${goMod.go}. Go refuses to build until that line is raised.`,
      version: releaseOf(module),
    }),
  ];
}

/** What a change to go.mod introduces and resolves. */
export function judgeModules(
  index: FactIndex,
  before: WithGoMod,
  after: WithGoMod,
): Record<'introduced' | 'resolved', Finding[]> {
  const [had = [], has = []] = [before, after].map(({ goMod }) =>
    goMod ? [...modulesDiffer(goMod), ...needsNewerGo(index, goMod)] : [],
  );
  return {
    introduced: has.filter(({ message }) => !had.some((each) => each.message === message)),
    resolved: after.goMod?.problem
      ? []
      : had.filter(({ id }) => !has.some((each) => each.id === id)),
  };
}

function goDoubt(index: FactIndex, goMod: GoMod): string | null {
  const doubts = etcdModulesIn(goMod).map(
    (module) =>
      doubtAbout(module) ??
      (index.etcdRequirements(releaseOf(module)) ? null : notInData(releaseOf(module))),
  );
  const doubt = doubts.find(Boolean);
  return doubt ? `The Go that the client needs was not checked: ${doubt}.` : null;
}

/** What else a change to go.mod moves, if it moves one of etcd's modules. */
export function clientMove(
  index: FactIndex,
  { goMod: before }: WithGoMod,
  { goMod: after }: WithGoMod,
): ClientMove | null {
  if (!before || !after) return null;
  const unread = after.problem ?? before.problem;
  if (unread !== null)
    return { go: null, modules: [], problem: `What moves in go.mod is not known: ${unread}.` };
  const moved = movedModules(before, after);
  if (!moved.some(({ path }) => isEtcdModule(path))) return null;
  return {
    go: before.go === after.go ? null : { from: before.go, to: after.go },
    modules: moved.filter(({ path }) => !isEtcdModule(path)),
    problem: goDoubt(index, after),
  };
}
