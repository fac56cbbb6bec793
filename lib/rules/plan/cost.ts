import { remembered } from '@/lib/domain/collections';
import { explainsUnknown, PIN_NOT_BUNDLED, type Finding } from '@/lib/domain/finding';
import { limitsStepSize } from '@/lib/rules/checks/upgrade-rules';
import type { FactIndex } from '@/lib/rules/fact-index';
import { replacementsOf, rulesBroken } from '@/lib/rules/judge-move';
import type { State } from '@/lib/rules/state';
import { affectsVerdict, isKnownBad } from '@/lib/rules/verdict';
import { etcdOf, isApart, isBehindRelease, judgeCluster, pinOf, type Cluster } from './cluster';
import { holdsFor, isRollback, type Step } from './step';

/** What counts against a way, the weightiest first. No amount of one outweighs the one before. */
const MEASURES = [
  'unreadable',
  // A step that skips a minor escapes that minor's own rules, and must not look safer for it.
  'skippedMinors',
  'brokenRules',
  'badVersions',
  'unchecked',
  'downgrades',
  'endsBehindRelease',
  'cautions',
  'lowered',
  'behindRelease',
  'steps',
  'stepsWithSetting',
  'cautionsAtEnd',
] as const;

export type Cost = readonly number[];

const costFrom = (measures: Partial<Record<(typeof MEASURES)[number], number | boolean>>): Cost =>
  MEASURES.map((name) => Number(measures[name] ?? 0));

export const isSafe = (cost: Cost): boolean =>
  cost.slice(0, MEASURES.indexOf('badVersions')).every((measure) => measure === 0);

const serversKey = ({ servers }: State): string =>
  servers.map(({ version, kubernetes }) => [version, ...kubernetes].join()).join(' ');

const fired = new WeakMap<FactIndex, Map<string, Finding[]>>();
const MOST_FIRED = 5000;

/** The part of `judgeMove` that a choice of steps can change. What an image loses is lost on every way. */
function rulesFiring(index: FactIndex, from: State, to: State): Finding[] {
  const known = remembered(fired, index, () => new Map<string, Finding[]>());
  if (known.size > MOST_FIRED) known.clear();
  return remembered(known, [serversKey(from), serversKey(to), to.etcdAuth].join('|'), () =>
    replacementsOf(from, to)
      .flatMap((replacement) => rulesBroken(index, replacement, to))
      .filter(affectsVerdict),
  );
}

/** kubeadm keeps a newer etcd that nobody set, but a node that joins gets the pin. */
function endangersNewNodes(index: FactIndex, cluster: Cluster): boolean {
  if (cluster.isSet || isApart(cluster) || etcdOf(cluster) === pinOf(cluster)?.version)
    return false;
  const joining = judgeCluster(index, { ...cluster, etcd: null, image: null });
  const rules = rulesFiring(index, judgeCluster(index, cluster).state, joining.state);
  return [...joining.findings.filter(({ about }) => about === 'server'), ...rules].some(isKnownBad);
}

/** The known-bad findings of a cluster that steps can change. Only a release changes a client. */
export const faultsOf = (index: FactIndex, cluster: Cluster): Finding[] =>
  judgeCluster(index, cluster).findings.filter(
    (each) => isKnownBad(each) && (each.about !== 'client' || cluster.release !== null),
  );

export function costOfStep(index: FactIndex, step: Step): Cost {
  const { action, from, to } = step;
  const [start, end] = [judgeCluster(index, from), judgeCluster(index, to)];
  const found = rulesFiring(index, start.state, end.state);
  const rules = found.filter((each) => each.id !== 'pin-lowered' && holdsFor(index, step, each));
  const isUpgrade = action === 'upgrade';
  const faults = faultsOf(index, to);
  // An advisory is a fault to pass by quickly. Anything else, such as a refused flag, stops the cluster.
  const stoppers = faults.filter(({ id }) => !index.advisory(id));
  const isBad = (role: string): boolean => faults.some(({ about }) => about === role);
  return costFrom({
    unreadable: [start, end].some(({ state }) => !state.servers.every(({ version }) => version)),
    skippedMinors: rules.filter(({ id }) => limitsStepSize(index.advisory(id))).length,
    brokenRules: rules.filter(isKnownBad).length + stoppers.length,
    badVersions: Number(isBad('server')) + Number(isUpgrade && isBad('client')),
    unchecked:
      isUpgrade &&
      end.findings.some((each) => explainsUnknown(each) && each.id !== PIN_NOT_BUNDLED),
    downgrades: action === 'downgrade-etcd',
    cautions:
      rules.filter((rule) => !isKnownBad(rule)).length + Number(endangersNewNodes(index, to)),
    lowered: found.some(({ id }) => id === 'pin-lowered'),
    behindRelease: isUpgrade && !isRollback(index, step) && from.isSet && isBehindRelease(from),
    steps: 1,
    stepsWithSetting: to.isSet,
  });
}

export const costOfEnd = (index: FactIndex, cluster: Cluster): Cost =>
  costFrom({
    endsBehindRelease: cluster.isSet && isBehindRelease(cluster),
    cautionsAtEnd: judgeCluster(index, cluster).findings.filter(affectsVerdict).length,
  });
