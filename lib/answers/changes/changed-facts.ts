import { indexBy, unique } from '@/lib/domain/collections';
import { COLLECTIONS, FACT_KEYS } from '@/lib/domain/fact-keys';
import type { Collection, Items, JudgedFacts, Project } from '@/lib/domain/facts';
import { DEFAULT_PROJECT } from '@/lib/domain/links';

interface Kind<Fact> {
  /** What a reader calls such facts. */
  name: string;
  /** Whether a project's pages can show the fact. Without this, they can show every one. */
  concerns?: (fact: Fact, project: Project) => boolean;
}

const isOwn = (fact: { project: string }, { id }: Project): boolean => fact.project === id;

/** A distribution is also judged by the Kubernetes releases that it ships. */
const isOwnOrKubernetes = (fact: { project: string }, project: Project): boolean =>
  isOwn(fact, project) || fact.project === DEFAULT_PROJECT;

export const RELEASES = 'details of releases';
export const PULLS = 'the list of pull requests';

/** It has every collection, so a new kind of fact does not compile until it is named here. */
const KINDS: { [C in Collection]: Kind<Items[C]> } = {
  releases: { name: RELEASES, concerns: isOwnOrKubernetes },
  judgements: { name: RELEASES, concerns: isOwn },
  changes: { name: RELEASES, concerns: isOwn },
  pulls: { name: PULLS, concerns: isOwn },
  pullLists: { name: PULLS },
  advisories: { name: 'the advisory catalogue' },
  reviews: { name: 'the advisory catalogue' },
  images: { name: 'images' },
  promotions: { name: 'image promotions' },
  supportLines: { name: 'support dates', concerns: isOwnOrKubernetes },
  etcdReleases: { name: 'etcd’s releases' },
  etcdBuilds: { name: 'etcd’s releases' },
  etcdModules: { name: 'etcd’s releases' },
  etcdGoMods: { name: 'etcd’s releases' },
  lineModules: { name: 'what a client bump costs', concerns: isOwn },
  vulnerabilities: { name: 'vulnerability records' },
  readings: { name: 'what was read of the sources' },
  projects: { name: 'the projects’ settings', concerns: (fact, { id }) => fact.id === id },
};

function differs<C extends Collection>(
  name: C,
  then: Items[C][],
  now: Items[C][],
  projects: readonly Project[],
): boolean {
  const { concerns }: Kind<Items[C]> = KINDS[name];
  const factsOf = (facts: Items[C][]): Items[C][] =>
    concerns ? facts.filter((fact) => projects.some((each) => concerns(fact, each))) : facts;
  const [before, after] = [indexBy(factsOf(then), FACT_KEYS[name]), factsOf(now)];
  return (
    before.size !== after.length ||
    after.some((fact) => JSON.stringify(fact) !== JSON.stringify(before.get(FACT_KEYS[name](fact))))
  );
}

/** Names each kind of fact that differs in any way, of those that these projects' pages can show. */
export const changedKinds = (
  then: JudgedFacts,
  now: JudgedFacts,
  projects: readonly Project[],
): string[] =>
  unique(
    COLLECTIONS.filter((name) => differs(name, then[name], now[name], projects)).map(
      (name) => KINDS[name].name,
    ),
  );
