import { isPresent, remembered, unique } from '@/lib/domain/collections';
import { isOlder, isPrerelease, minorOf, shiftMinor } from '@/lib/domain/version';
import { upgradeRules } from '@/lib/rules/checks/upgrade-rules';
import type { FactIndex } from '@/lib/rules/fact-index';
import { bestPatch, isSound } from '@/lib/rules/better-versions';
import { stateOfVersions } from '@/lib/rules/state';
import { affectsVerdict } from '@/lib/rules/verdict';
import { etcdOf, isApart, offers, pinOf, type Cluster } from './cluster';
import { settableIn, upgraded, withEtcd, type Goal, type Step } from './step';
import { stopsAfter } from './stops';

/** etcd has a downgrade procedure from this minor on. */
const FIRST_WITH_DOWNGRADE = '3.5';

interface Patches {
  versions: string[];
  /** Whether any patch of the minor is not known-bad. */
  isSound: boolean;
}

const worthSetting = new WeakMap<FactIndex, Map<string, Patches>>();

/**
 * The patches of an etcd minor that a plan may name: the lowest from which the next minor can be
 * entered, the one with the fewest findings, and the newest.
 */
function patchesOf(index: FactIndex, minor: string, etcdAuth: boolean): Patches {
  const known = remembered(worthSetting, index, () => new Map<string, Patches>());
  return remembered(known, [minor, etcdAuth].join(), () => {
    const state = stateOfVersions(index, { etcdAuth });
    const patches = index.etcdReleases
      .map(({ version }) => version)
      .filter((each) => minorOf(each) === minor && !isPrerelease(each));
    const sound = patches.filter((each) => isSound(index, state, 'server', each));
    const next = `${shiftMinor(minor, 1)}.0`;
    const entry = sound.find(
      (each) => !upgradeRules(index, each, next, etcdAuth).some(affectsVerdict),
    );
    const best = sound[0] && bestPatch(index, state, 'server', sound[0]);
    return {
      versions: unique([entry, best, patches.at(-1)].filter(isPresent)),
      isSound: sound.length > 0,
    };
  });
}

/** The versions of a minor that this cluster's installer takes and that are worth trying. */
function versionsOn(index: FactIndex, cluster: Cluster, goal: Goal, minor: string): string[] {
  const settable = settableIn(cluster);
  const isOnMinor = (version: string | null): version is string =>
    version !== null && minorOf(version) === minor;
  const useful = [...patchesOf(index, minor, cluster.etcdAuth).versions, goal.etcd].filter(
    isOnMinor,
  );
  if (settable === 'any') return unique(useful);
  const listed = settable.filter(isOnMinor);
  return unique([...useful.filter((each) => listed.includes(each)), ...listed.slice(-1)]);
}

/** The cluster without its setting, if its release then gives it the same etcd or a newer one. */
function unset(cluster: Cluster, arrived = cluster): Cluster[] {
  const { release, kubernetes } = arrived;
  const pin = pinOf(arrived)?.version;
  return cluster.isSet && release && pin && !isOlder(pin, cluster.etcd ?? pin)
    ? [upgraded({ ...cluster, isSet: false }, release, kubernetes)]
    : [];
}

/** Each release and Kubernetes minor that can come next, with the cluster's setting left as it is. */
export function upgradesFrom(index: FactIndex, from: Cluster, goal: Goal): Step[] {
  const { release, kubernetes } = from;
  if (!goal.release) return [];
  if (!release)
    return [{ action: 'upgrade', from, to: upgraded(from, goal.release, goal.kubernetes) }];
  const nextMinor =
    kubernetes && goal.kubernetes && kubernetes !== goal.kubernetes
      ? [shiftMinor(kubernetes, isOlder(kubernetes, goal.kubernetes) ? 1 : -1)]
      : [];
  return [...stopsAfter(index, release, goal.release), release].flatMap((stop) =>
    [...nextMinor, ...(stop === release ? [] : [kubernetes])]
      .filter((minor) => offers(stop, minor))
      .map((minor): Step => ({ action: 'upgrade', from, to: upgraded(from, stop, minor) })),
  );
}

/** An upgrade, and the same with the user's setting taken out where it is no longer needed. */
export const withRemoval = (step: Step): Step[] =>
  [...unset(step.from, step.to), step.to].map((to) => ({ ...step, to }));

/** The release that first has a setting can be entered with it already in place. */
function withFirstSetting(index: FactIndex, step: Step, goal: Goal): Step[] {
  const { from, to } = step;
  const etcd = etcdOf(from);
  if (!etcd || from.isSet || settableIn(from) === 'any' || settableIn(to) !== 'any') return [];
  return versionsOn(index, to, goal, minorOf(etcd))
    .filter((version) => !isOlder(version, etcd))
    .map((version) => ({ ...step, to: withEtcd(to, version) }));
}

const hasSoundPatch = (index: FactIndex, minor: string): boolean =>
  patchesOf(index, minor, false).isSound;

/** The changes of etcd alone. They lead towards the goal's etcd and never past it, so they cannot go in a circle. */
function etcdStepsFrom(index: FactIndex, from: Cluster, goal: Goal): Step[] {
  const etcd = etcdOf(from);
  if (etcd === null) return [];
  const minor = minorOf(etcd);
  const target = minorOf(goal.etcd ?? pinOf(goal)?.version ?? etcd);
  const on = (by: number): string[] => versionsOn(index, from, goal, shiftMinor(minor, by));
  const isPast = (version: string): boolean =>
    goal.etcd
      ? isOlder(goal.etcd, version)
      : isOlder(target, minorOf(version)) && minorOf(version) !== minor;
  const mustLeave = !hasSoundPatch(index, minor);

  const removed = unset(from).filter(
    (each) => etcdOf(each) !== etcd && !isPast(etcdOf(each) ?? etcd),
  );
  const up = [
    ...on(0).filter((each) => isOlder(etcd, each) || (each === goal.etcd && each !== etcd)),
    ...on(1),
  ];
  const set = up
    .filter((each) => mustLeave || !isPast(each))
    .map((version) => withEtcd(from, version));
  const canGoDown =
    isOlder(target, minor) &&
    !isOlder(minor, FIRST_WITH_DOWNGRADE) &&
    hasSoundPatch(index, shiftMinor(minor, -1));
  const down = (canGoDown ? on(-1).reverse() : []).map((version) => withEtcd(from, version));
  return [
    ...[...removed, ...set].map((to): Step => ({ action: 'set-etcd', from, to })),
    ...down.map((to): Step => ({ action: 'downgrade-etcd', from, to })),
  ];
}

/** Setting the etcd that already runs keeps the next release from lowering it. */
function holdFrom(from: Cluster, upgrades: readonly Step[]): Step[] {
  const [etcd, settable] = [etcdOf(from), settableIn(from)];
  if (!etcd || from.isSet || isApart(from) || (settable !== 'any' && !settable.includes(etcd)))
    return [];
  const isLowered = upgrades.some(({ to }) => isOlder(pinOf(to)?.version ?? etcd, etcd));
  return isLowered ? [{ action: 'set-etcd', from, to: withEtcd(from, etcd) }] : [];
}

/** Everything that a user could do next. Of steps that are as good, the planner takes the earlier. */
export function stepsFrom(index: FactIndex, from: Cluster, goal: Goal): Step[] {
  const upgrades = upgradesFrom(index, from, goal);
  return [
    ...upgrades.flatMap((step) => [...withRemoval(step), ...withFirstSetting(index, step, goal)]),
    ...holdFrom(from, upgrades),
    ...etcdStepsFrom(index, from, goal),
  ];
}
