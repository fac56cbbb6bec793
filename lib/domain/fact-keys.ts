import { compareText, indexBy } from './collections';
import type { Collection, Items, JudgedFacts } from './facts';

export const releaseKey = ({ project, ref }: { project: string; ref: string }): string =>
  `${project} ${ref}`;

/** The keys that identify facts across snapshots. Stored rows and exports carry them. */
export const FACT_KEYS: { [C in Collection]: (item: Items[C]) => string } = {
  projects: ({ id }) => id,
  advisories: ({ id }) => id,
  reviews: ({ minor }) => minor,
  etcdReleases: ({ version }) => version,
  supportLines: ({ project, line }) => `${project} ${line}`,
  releases: releaseKey,
  changes: ({ project, commit, role }) => `${project} ${commit} ${role}`,
  images: ({ reference }) => reference,
  pulls: ({ project, number }) => `${project} ${number}`,
  pullLists: ({ repository }) => repository,
  promotions: ({ tag, pull }) => `${tag} ${pull ?? 'merged'}`,
  etcdBuilds: ({ version }) => version,
  etcdModules: ({ path }) => path,
  etcdGoMods: ({ version }) => version,
  lineModules: releaseKey,
  vulnerabilities: ({ id }) => id,
  readings: ({ source }) => source,
  judgements: releaseKey,
};

export const COLLECTIONS = Object.keys(FACT_KEYS) as Collection[];

/** Builds a value for every collection. */
export function forEachCollection(
  build: <C extends Collection>(name: C) => Items[C][],
): JudgedFacts {
  return Object.fromEntries(COLLECTIONS.map((name) => [name, build(name)])) as JudgedFacts;
}

export const noFacts = (): JudgedFacts => forEachCollection(() => []);

/** For each key the later list wins. The result is sorted, so that equal facts compare as equal. */
export function mergeByKey<C extends Collection>(name: C, ...lists: Items[C][][]): Items[C][] {
  return [...indexBy(lists.flat(), FACT_KEYS[name])]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, item]) => item);
}
