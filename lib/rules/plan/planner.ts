import { remembered } from '@/lib/domain/collections';
import { INSTALLERS } from '@/lib/domain/installers';
import { compareRanks, minorsBetween } from '@/lib/domain/version';
import type { FactIndex } from '@/lib/rules/fact-index';
import { stepsFrom, upgradesFrom, withRemoval } from './choices';
import { etcdOf, keyOf, type Cluster } from './cluster';
import { costOfEnd, costOfStep, faultsOf, isSafe, type Cost } from './cost';
import { upgraded, withEtcd, type Goal, type Step } from './step';

interface CostedPlan {
  steps: Step[];
  cost: Cost;
}

interface Search {
  stepsFrom(cluster: Cluster): Step[];
  allows(cost: Cost): boolean;
  isEnd(cluster: Cluster): boolean;
  /** The best way on from each cluster that has been tried. */
  known: Map<string, CostedPlan | null>;
}

/**
 * The best way on from a cluster. It does not depend on how the cluster got there, which is why asking
 * again after a step gives the rest of the same plan.
 */
function bestWay(index: FactIndex, from: Cluster, search: Search): CostedPlan | null {
  return remembered(search.known, keyOf(from), () => {
    // Should steps ever lead back here, that way is no way.
    search.known.set(keyOf(from), null);
    let best: CostedPlan | null = search.isEnd(from)
      ? { steps: [], cost: costOfEnd(index, from) }
      : null;
    for (const step of search.stepsFrom(from)) {
      const own = costOfStep(index, step);
      const isHopeful = search.allows(own) && (!best || compareRanks(own, best.cost) < 0);
      const rest = isHopeful && bestWay(index, step.to, search);
      if (!rest) continue;
      const cost = own.map((measure, at) => measure + (rest.cost[at] ?? 0));
      if (!best || compareRanks(cost, best.cost) < 0) best = { steps: [step, ...rest.steps], cost };
    }
    return best;
  });
}

const isAt = ({ release, kubernetes }: Cluster, goal: Goal): boolean =>
  release === goal.release && kubernetes === goal.kubernetes;

/** The ended lines of a matrix all plan for one goal, so they share what was found. */
const searches = new WeakMap<FactIndex, Map<string, Search['known']>>();
const MOST_GOALS = 50;

/**
 * The steps that bring a cluster to a goal, or null if there is no safe way. A safe way breaks no known-bad
 * rule and does not end known-bad. It passes through a known-bad version only if every way does.
 */
export function planTo(index: FactIndex, cluster: Cluster, goal: Goal): Step[] | null {
  const byGoal = remembered(searches, index, () => new Map<string, Search['known']>());
  if (byGoal.size > MOST_GOALS) byGoal.clear();
  // kubeadm goes by the etcd that runs, even if that is the pin.
  const isRaised = INSTALLERS[cluster.installer].upgrade === 'raises';
  const way = bestWay(index, isRaised ? { ...cluster, etcd: etcdOf(cluster) } : cluster, {
    stepsFrom: (from) => stepsFrom(index, from, goal),
    allows: isSafe,
    isEnd: (end) =>
      isAt(end, goal) &&
      (goal.etcd ?? etcdOf(end)) === etcdOf(end) &&
      faultsOf(index, end).length === 0,
    known: remembered(
      byGoal,
      keyOf({ ...cluster, ...goal }),
      () => new Map<string, CostedPlan | null>(),
    ),
  });
  return way?.steps ?? null;
}

function isNeighbour(index: FactIndex, { release, kubernetes }: Cluster, goal: Goal): boolean {
  const lines = index.lines(release?.project ?? '').map(({ name }) => name);
  const span = lines.indexOf(goal.release?.line ?? '') - lines.indexOf(release?.line ?? '');
  const minors = kubernetes && goal.kubernetes ? minorsBetween(kubernetes, goal.kubernetes) : 0;
  return Math.abs(span) <= 1 && Math.abs(minors) <= 1;
}

/** The releases that a cluster passes through if its user does nothing about etcd. */
function upgradesAsAsked(index: FactIndex, from: Cluster, goal: Goal): Step[] {
  if (!goal.release || isAt(from, goal)) return [];
  const direct: Step = {
    action: 'upgrade',
    from,
    to: upgraded(from, goal.release, goal.kubernetes),
  };
  if (goal.etcd === null && isNeighbour(index, from, goal)) return [direct];
  const way = bestWay(index, from, {
    // Whoever names another etcd to end on means to take their setting out.
    stepsFrom: (each) =>
      upgradesFrom(index, each, goal).flatMap((step) => (goal.etcd ? withRemoval(step) : step)),
    allows: () => true,
    isEnd: (end) => isAt(end, goal),
    known: new Map(),
  });
  return way?.steps ?? [direct];
}

/** The move that a question is about: the direct one between neighbours, and otherwise through the safest releases. */
export function moveAsAsked(
  index: FactIndex,
  from: Cluster,
  goal: Goal & Pick<Cluster, 'image'>,
): Step[] {
  const steps = upgradesAsAsked(index, from, goal);
  const end = steps.at(-1)?.to ?? from;
  if (goal.etcd === null || (goal.etcd === etcdOf(end) && goal.image === null)) return steps;
  const to = { ...withEtcd(end, goal.etcd), image: goal.image };
  return [...steps, { action: 'set-etcd', from: end, to }];
}
