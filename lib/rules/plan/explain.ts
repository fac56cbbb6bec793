import { uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { isOlder, minorOf } from '@/lib/domain/version';
import { isAboutVersion } from '@/lib/rules/better-versions';
import { upgradeRules } from '@/lib/rules/checks/upgrade-rules';
import type { FactIndex } from '@/lib/rules/fact-index';
import { affectsVerdict, sortFindings } from '@/lib/rules/verdict';
import { etcdOf, judgeCluster, type Cluster } from './cluster';
import { judgeStep, type Step } from './step';

/** A step with what the judge says of it. Every claim that a plan makes comes from here. */
export interface Explained {
  step: Step;
  next: Step | undefined;
  /** What counts against the step itself. */
  findings: Finding[];
  /** The faults that the cluster has before it and not after. */
  clears: Finding[];
  /** The rules that the coming move to another etcd minor would break without it, and does not. */
  avoids: Finding[];
}

const changesEtcd = ({ from, to }: Step): boolean => etcdOf(from) !== etcdOf(to);

function rulesAvoided(index: FactIndex, { from, to }: Step, later: readonly Step[]): Finding[] {
  const coming = later.find(changesEtcd);
  const [before, after, target] = [etcdOf(from), etcdOf(to), coming && etcdOf(coming.to)];
  if (
    !before ||
    !after ||
    !target ||
    minorOf(before) !== minorOf(after) ||
    !isOlder(minorOf(after), minorOf(target))
  )
    return [];
  const { etcdAuth } = judgeCluster(index, to).state;
  const left = upgradeRules(index, after, target, etcdAuth).map(({ id }) => id);
  return sortFindings(
    index,
    upgradeRules(index, before, target, etcdAuth).filter(
      (each) => affectsVerdict(each) && !left.includes(each.id),
    ),
  );
}

function faultsCleared(index: FactIndex, from: Cluster, to: Cluster): Finding[] {
  const left = judgeCluster(index, to).findings.map(({ id }) => id);
  const gone = judgeCluster(index, from).findings.filter(
    (each) => affectsVerdict(each) && isAboutVersion(index, each) && !left.includes(each.id),
  );
  // A check that could not be made afterwards has cleared nothing.
  const isUnchecked = judgeCluster(index, to).gaps.some(
    ({ kind }) => !['platforms', 'client'].includes(kind),
  );
  return uniqueBy(gone, ({ id }) => id).filter(
    ({ id, about }) => !isUnchecked || (about === 'server' && index.advisory(id)),
  );
}

export const explainSteps = (index: FactIndex, steps: readonly Step[]): Explained[] =>
  steps.map((step, at) => ({
    step,
    next: steps[at + 1],
    findings: judgeStep(index, step).findings,
    clears: faultsCleared(index, step.from, step.to),
    avoids: rulesAvoided(index, step, steps.slice(at + 1)),
  }));
