import { unique } from '@/lib/domain/collections';
import { noFacts } from '@/lib/domain/fact-keys';
import type { Facts } from '@/lib/domain/facts';
import type { GoMod, LineModules } from '@/lib/domain/go-mod';
import { clientGoMod, clientVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { goModOf, lineModulesOf, toolFilesOf, UNWANTED_FILE } from '@/lib/projects/extract/modules';
import { keptFor } from '@/lib/rules/client/cost';
import { changedParts } from '@/lib/rules/client/move';
import { FactIndex } from '@/lib/rules/fact-index';
import type { Repository } from '@/lib/sources/git/repository';
import { textsAt, textsOf } from './file-texts';

/** Enough for a default branch and every line that still gets patches. */
const NEWEST_LINES = 6;

/** The go.mod that a bump of each recent line would start from, cut down to what a patch touches. */
export async function readLineModules(
  repository: Repository,
  { etcdReleases, etcdGoMods }: Facts,
  project: string,
  releases: Release[],
): Promise<LineModules[]> {
  const index = new FactIndex({ ...noFacts(), etcdReleases, etcdGoMods, releases });
  const bases = index
    .lines(project)
    .slice(-NEWEST_LINES)
    .flatMap(({ branch, newest }) => {
      const base = branch ?? newest;
      const path = clientGoMod(base);
      return path && base.commit ? { base, path, commit: base.commit } : [];
    });
  if (bases.length === 0) return [];
  const goMods = unique(bases.map(({ path }) => path));
  const read = [...goMods, UNWANTED_FILE];
  const trees = await repository.blobIds(
    bases.map(({ commit }) => commit),
    [...read, ...goMods.flatMap(toolFilesOf)],
  );
  const ids = [...trees.values()].flatMap((tree) => read.flatMap((path) => tree.get(path) ?? []));
  // A mirror that is a partial clone may have the pins' files alone, which is no failure.
  const missing = await repository.missing(ids);
  const texts = await textsOf(
    repository,
    ids.filter((id) => !missing.has(id)),
  );
  return bases.map(({ base, path, commit }) => {
    const idOf = (file: string): string => trees.get(commit)?.get(file) ?? '';
    const whole = lineModulesOf(base, path, {
      has: (file) => idOf(file) !== '',
      text: (file) => texts.get(idOf(file)),
    });
    const client = clientVersion(base);
    const patches = client ? index.newerPatches(client).map(({ version }) => version) : [];
    return keptFor(index, whole, patches);
  });
}

type Tree = Pick<Release, 'commit' | 'pins'>;

/** Adds to both sides of a change the parts of go.mod that it takes to judge the client's move. */
export async function withGoMods<T extends Tree>(
  repository: Repository,
  before: T,
  after: T,
): Promise<[T & { goMod: GoMod | null }, T & { goMod: GoMod | null }]> {
  const paths = unique([before, after].flatMap((tree) => clientGoMod(tree) ?? []));
  const commits = paths.length > 0 ? [before, after].flatMap(({ commit }) => commit ?? []) : [];
  const textAt = await textsAt(repository, commits, paths);
  const [had, has] = [before, after].map((tree) => {
    const path = clientGoMod(tree);
    return path === null ? null : { path, text: textAt(tree.commit ?? '', path) };
  });
  const [from, to] =
    had?.text === has?.text
      ? [null, null]
      : changedParts(
          had ? goModOf(had.path, had.text) : null,
          has ? goModOf(has.path, has.text) : null,
        );
  return [
    { ...before, goMod: from },
    { ...after, goMod: to },
  ];
}
