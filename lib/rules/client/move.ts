import { z } from 'zod';
import { compareText, indexBy, unique } from '@/lib/domain/collections';
import {
  isSplitModule,
  unreadableGoMod,
  type ChangedGoMod,
  type GoMod,
  type Requirement,
} from '@/lib/domain/go-mod';
import { isEtcdModule } from '@/lib/domain/vulnerability';
import type { FactIndex } from '@/lib/rules/fact-index';
import { builtVersion, doubtAbout, etcdModulesIn, isForked, notInData, releaseOf } from './cost';
import { unmetIn, type WithGoMod } from './unfinished';

export const clientMoveSchema = z.object({
  go: z.object({ from: z.string(), to: z.string() }).nullable(),
  modules: z
    .array(z.object({ path: z.string(), from: z.string().nullable(), to: z.string().nullable() }))
    .describe("Those that are not etcd's. A version is null where go.mod lacks the module"),
  isShort: z.boolean().describe("Whether go.mod is left below what etcd's modules require"),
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

/** Cuts both sides down to etcd's modules, those that differ, and those that are too old for etcd. */
export function changedParts(
  index: FactIndex,
  before: ChangedGoMod | null,
  after: ChangedGoMod | null,
): [ChangedGoMod | null, ChangedGoMod | null] {
  const kept = new Set(
    [...movedModules(before, after), ...unmetIn(index, before), ...unmetIn(index, after)].map(
      ({ path }) => path,
    ),
  );
  const partOf = (goMod: ChangedGoMod | null): ChangedGoMod | null => {
    if (!goMod) return null;
    const modules = goMod.modules.filter(({ path }) => isSplitModule(path) || kept.has(path));
    const excluded = goMod.excluded.filter((each) => kept.has(each.replace(/ .*/, '')));
    return modules.length + excluded.length > MOST_MODULES
      ? { ...goMod, ...unreadableGoMod(`over ${MOST_MODULES} modules move`) }
      : { ...goMod, modules, excluded };
  };
  return [partOf(before), partOf(after)];
}

function goDoubt(index: FactIndex, goMod: GoMod): string | null {
  const doubts = etcdModulesIn(goMod).map(
    (module) =>
      doubtAbout(module) ??
      (index.etcdRequirements(releaseOf(module)) ? null : notInData(releaseOf(module))),
  );
  const doubt = doubts.find(Boolean);
  return doubt
    ? `What the client needs of Go and of other modules was not checked: ${doubt}.`
    : null;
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
    return {
      go: null,
      modules: [],
      isShort: false,
      problem: `What moves in go.mod is not known: ${unread}.`,
    };
  const moved = movedModules(before, after);
  if (!moved.some(({ path }) => isEtcdModule(path))) return null;
  return {
    go: before.go === after.go ? null : { from: before.go, to: after.go },
    modules: moved.filter(({ path }) => !isEtcdModule(path)),
    isShort: unmetIn(index, after).length > 0,
    problem: goDoubt(index, after),
  };
}
