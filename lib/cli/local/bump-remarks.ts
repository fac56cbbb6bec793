import { MINIMUM_RAISED, pinName } from '@/lib/domain/kubeadm-map';
import { fileLocation, pinLocation } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { minimumDecision } from '@/lib/rules/external-minimum';
import type { FactIndex } from '@/lib/rules/fact-index';
import { explainGaps } from '@/lib/rules/gaps';
import { judgeEdit } from '@/lib/rules/judge-edit';
import { affectsVerdict } from '@/lib/rules/verdict';
import type { PlannedBump } from './bump';
import { clientRemarks } from './bump-client';

function whyLeft({ problem, role, raw, followsServer }: Pin): string {
  if (problem) return `: ${problem}`;
  if (role === 'external-minimum')
    return `, as ${raw ?? ''} is not an earlier patch of the target's etcd minor`;
  return followsServer ? ', which is on another etcd minor' : ', which does not follow the server';
}

/** What a person must know or do beside the patch, in the order in which to do it. */
export function bumpRemarks(index: FactIndex, bump: PlannedBump, to: string): string[] {
  const { first, introduced, gaps } = judgeEdit(index, bump.before, bump.after);
  const warnings = introduced.filter(
    (each) =>
      each.id === MINIMUM_RAISED ||
      (affectsVerdict(each) && ['upgrade', 'image'].includes(each.about)),
  );
  return [
    ...first.map((step) => `do first: ${fileLocation(step)}: ${step.what}`),
    ...clientRemarks(index, bump),
    ...bump.byHand.map((step) => `by hand: ${fileLocation(step)}: ${step.what}`),
    ...minimumDecision(bump.after, to).map((decision) => `to decide: ${decision}`),
    ...bump.left.map((pin) => `left alone: ${pinLocation(pin)} (${pinName(pin)}${whyLeft(pin)})`),
    ...warnings.map(({ id, message }) => `warning: ${message} (${id})`),
    ...explainGaps(gaps).map((gap) => `not checked: ${gap}`),
  ];
}
