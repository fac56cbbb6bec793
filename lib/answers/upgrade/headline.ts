import { explainsUnknown, type Assessment, type Finding } from '@/lib/domain/finding';
import { isOlder, minorOf } from '@/lib/domain/version';
import { replacementsOf } from '@/lib/rules/judge-move';
import type { FactIndex } from '@/lib/rules/fact-index';
import { etcdOf, judgeCluster, type Cluster } from '@/lib/rules/plan/cluster';
import type { Step } from '@/lib/rules/plan/step';
import { countsAgainst, isKnownBad, sortFindings } from '@/lib/rules/verdict';
import { reasonFor } from '@/lib/answers/shared/reason';

export type JudgedStep = Step & Assessment;

export const ALL_CLEAR = 'No upgrade rule or known-bad version stands in the way.';

/** A release, or where there is none its etcd. */
export const nameOf = (cluster: Cluster): string => cluster.release?.ref ?? etcdOf(cluster) ?? '';

/** Worst first: a broken upgrade rule, a known-bad version, what is unknown, a caution. */
function rankOf(index: FactIndex, finding: Finding): number {
  if (!isKnownBad(finding)) return explainsUnknown(finding) ? 2 : 3;
  return finding.about === 'upgrade' || !index.advisory(finding.id) ? 0 : 1;
}

function ruleSentence(index: FactIndex, step: Step, rule: Finding): string {
  const [start, end] = [judgeCluster(index, step.from).state, judgeCluster(index, step.to).state];
  if (rule.id === 'pin-lowered') return rule.message;
  const move = replacementsOf(start, end).find(({ before }) => before.version === rule.version);
  const [before, after] = [rule.version ?? '0', move?.after.version ?? '0'];
  if (isOlder(minorOf(after), minorOf(before)))
    return `etcd ${after} does not start on the data of ${before}.`;
  return `etcd ${before} → ${after} ${isKnownBad(rule) ? 'is known-bad' : 'has a caution'}: ${rule.label}.`;
}

function unreadSentence(index: FactIndex, steps: readonly Step[]): string {
  const stops = steps.flatMap(({ from, to }) => [from, to]);
  if (
    stops.some(
      (stop) =>
        judgeCluster(index, stop).state.servers.some(({ version }) => !version) ||
        etcdOf(stop) === null,
    )
  )
    return 'A server pin could not be read, so this move cannot be checked.';
  const lacksClient = steps.find(({ to }) => {
    const { client, unbundledClientOf } = judgeCluster(index, to).state;
    return client === null && unbundledClientOf === null;
  });
  return lacksClient ? `The client of ${nameOf(lacksClient.to)} could not be read.` : '';
}

/** The worst thing about a move, and at which step it is. Empty if nothing counts against it. */
export function worstSentence(index: FactIndex, steps: readonly JudgedStep[]): string {
  const all = steps.flatMap(({ findings }) => findings).filter(countsAgainst);
  const [worst] = sortFindings(index, all).sort((a, b) => rankOf(index, a) - rankOf(index, b));
  const step = steps.find(({ findings }) => worst && findings.includes(worst));
  const unread = unreadSentence(index, steps);
  if (!worst || !step || (unread && !isKnownBad(worst))) return unread;
  const { state } = judgeCluster(index, step.to);
  const what =
    worst.about === 'upgrade'
      ? ruleSentence(index, step, worst)
      : worst.about === 'image' && !isKnownBad(worst)
        ? `etcd's image has ${worst.label}.`
        : reasonFor(index, state, worst);
  const isOwnStep = worst.about === 'upgrade' || worst.about === 'image';
  const where = isOwnStep ? `${nameOf(step.from)} → ${nameOf(step.to)}` : nameOf(step.to);
  const isAmongOthers = steps.length > 1 && step.from.release !== step.to.release;
  return isAmongOthers ? `At ${where}, ${what.replace(/^The /, 'the ')}` : what;
}
