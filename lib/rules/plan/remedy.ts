import { unique } from '@/lib/domain/collections';
import { INSTALLERS } from '@/lib/domain/installers';
import { serverPins } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { compareRanks, isOlder, minorOf, newestVersion } from '@/lib/domain/version';
import { bestPatch, bestVersion, isAboutVersion } from '@/lib/rules/better-versions';
import type { FactIndex } from '@/lib/rules/fact-index';
import { maintainedLines } from '@/lib/rules/support';
import { affectsVerdict } from '@/lib/rules/verdict';
import {
  etcdOf,
  isApart,
  judgeCluster,
  minorsOffered,
  offers,
  pinOf,
  type Cluster,
} from './cluster';
import { faultsOf } from './cost';
import { planTo } from './planner';
import { settableIn, withEtcd, type Goal, type Step } from './step';

/** A plan for which nobody named the end. */
export interface Remedy {
  goal: Goal;
  steps: Step[];
}

type Place = Pick<Cluster, 'release' | 'kubernetes'>;

/** A cluster keeps its Kubernetes minor on a release, or takes the oldest later one that is offered. */
function placeAt({ kubernetes }: Cluster, release: Release): Place {
  const minor = kubernetes && minorOf(kubernetes);
  const offered = minor && minorsOffered(release)?.find((each) => !isOlder(each, minor));
  return { release, kubernetes: offered ?? minor };
}

/** The newest release of each supported line from the cluster's own on, and its own release if that line is one. */
function supportedPlaces(index: FactIndex, day: string, cluster: Cluster): Place[] {
  const { release } = cluster;
  if (!release) return [];
  const lines = maintainedLines(index, release.project, day).filter(
    ({ name }) => !isOlder(name, release.line),
  );
  const own = lines[0]?.name === release.line ? [release] : [];
  const newest = lines
    .map((line) => line.newest)
    .filter((each) => release.kind === 'tag' || each.line !== release.line);
  return unique([...own, ...newest]).map((each) => placeAt(cluster, each));
}

/** Where the release is not known and etcd cannot simply be set: the newest release that could follow it. */
function latestPlace(index: FactIndex, cluster: Cluster): Place[] {
  const minor = cluster.kubernetes && minorOf(cluster.kubernetes);
  const etcdMinor = minorOf(cluster.etcd ?? '0.0');
  const places = index
    .lines(INSTALLERS[cluster.installer].project ?? '')
    .flatMap(({ stable }): Place[] => {
      const release = stable.at(-1);
      if (!release) return [];
      if (minor) return offers(release, minor) ? [{ release, kubernetes: minor }] : [];
      // Without the Kubernetes minor, only a release that chooses etcd by it can be told to fit.
      const alike = serverPins(release).find(
        ({ version }) => minorOf(version ?? '0.0') === etcdMinor,
      );
      return alike?.kubernetes.length
        ? [{ release, kubernetes: newestVersion(alike.kubernetes) }]
        : [];
    });
  return places
    .slice(-1)
    .filter((place) => isOlder(cluster.etcd ?? '0', pinOf(place)?.version ?? '0'));
}

const faultCount = (index: FactIndex, cluster: Cluster): number =>
  unique(
    judgeCluster(index, cluster)
      .findings.filter((each) => affectsVerdict(each) && isAboutVersion(index, each))
      .map(({ id }) => id),
  ).length;

/** The cluster at a place, with the best etcd that it can have there. No member goes down for it. */
function bestAt(index: FactIndex, cluster: Cluster, place: Place, newest: string): Cluster {
  const pinned = { ...cluster, ...place, etcd: null, image: null, isSet: false };
  const pin = isApart(cluster) ? null : pinOf(place)?.version;
  const base = newestVersion([newest, pin ?? newest]) ?? newest;
  const settable = settableIn(pinned);
  const { state } = judgeCluster(index, withEtcd(pinned, base));
  // An installer's release decides etcd's minor.
  const best = (pin ? bestPatch : bestVersion)(index, state, 'server', base);
  const taken =
    settable === 'any'
      ? best
      : settable.findLast((each) => !isOlder(each, base) && !isOlder(best, each));
  if (taken && taken !== pin) return withEtcd(pinned, taken);
  return pin ? pinned : { ...pinned, etcd: base };
}

function firstSafe(index: FactIndex, cluster: Cluster, goals: readonly Goal[]): Remedy | null {
  for (const goal of goals) {
    const steps = planTo(index, cluster, goal);
    if (steps) return { goal, steps };
  }
  return null;
}

/**
 * The plan that leaves a cluster with the fewest faults, on a supported release if it can. `newest` is its
 * newest member, where they differ. Null if there is no safe way.
 */
export function remedyFor(
  index: FactIndex,
  day: string,
  cluster: Cluster,
  newest = etcdOf(cluster),
): Remedy | null {
  if (newest === null) return null;
  const here = { release: cluster.release, kubernetes: cluster.kubernetes };
  const isMixed = newest !== etcdOf(cluster);
  const isClear = faultCount(index, cluster) === 0 && faultsOf(index, cluster).length === 0;
  if (isClear && !cluster.isSet && !isMixed) return { goal: { ...here, etcd: null }, steps: [] };

  const goalsAt = (places: readonly Place[]): Goal[] =>
    places
      .map((place) => {
        const end = bestAt(index, cluster, place, newest);
        const lines = index.lines(place.release?.project ?? '');
        const distance = lines.findIndex(({ name }) => name === place.release?.line);
        const isNeeded = end.etcd !== null && (end.etcd !== newest || isMixed);
        const goal = { ...place, etcd: isNeeded ? end.etcd : null };
        return { goal, rank: [faultCount(index, end), distance, Number(end.isSet)] };
      })
      .sort((a, b) => compareRanks(a.rank, b.rank))
      .map(({ goal }) => goal);
  const { release } = cluster;
  const ownLine = release?.kind === 'tag' && index.line(release.project, release.line);
  const fallback = ownLine
    ? [placeAt(cluster, ownLine.newest)]
    : release || settableIn(cluster) === 'any'
      ? []
      : latestPlace(index, cluster);
  return firstSafe(index, cluster, [
    ...goalsAt(supportedPlaces(index, day, cluster)),
    ...goalsAt([here, ...fallback]),
  ]);
}

/** The one change of etcd that leaves a cluster with fewer faults on the release that it has, if there is one. */
export function patchInPlace(
  index: FactIndex,
  cluster: Cluster,
  newest = etcdOf(cluster),
): Step | null {
  const { release, kubernetes } = cluster;
  if (newest === null) return null;
  const end = bestAt(index, cluster, { release, kubernetes }, newest);
  if (end.etcd === null || faultCount(index, end) >= faultCount(index, cluster)) return null;
  const [step, next] = planTo(index, cluster, { release, kubernetes, etcd: end.etcd }) ?? [];
  return step && !next ? step : null;
}

/** The supported releases that a cluster could end on and that are not known-bad as they ship, the nearest first. */
export const soundReleases = (index: FactIndex, day: string, cluster: Cluster): Release[] =>
  supportedPlaces(index, day, cluster).flatMap((place) =>
    place.release && faultsOf(index, { ...cluster, ...place }).length === 0 ? place.release : [],
  );
