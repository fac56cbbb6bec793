import { explainsUnknown, type Assessment, type Finding, type Level } from '@/lib/domain/finding';
import type { FactIndex } from './fact-index';
import { affectsVerdict, isKnownBad } from './verdict';

/** Everything that an answer holds against its subject. */
export interface Objections {
  findings: readonly Finding[];
  /** Whether something that decides the answer is not known. */
  isUnknown: boolean;
}

/** A verdict on one version can hide that another is unknown, so the findings are asked too. */
export const objectionsTo = (assessments: readonly Assessment[]): Objections => ({
  findings: assessments.flatMap(({ findings }) => findings),
  isUnknown: assessments.some(
    ({ verdict, findings }) => verdict === 'unknown' || findings.some(explainsUnknown),
  ),
});

/** A finding is accepted by its id or by an alias of its advisory, in any letter case. */
export function isAccepted(index: FactIndex, { id }: Finding, accept: readonly string[]): boolean {
  const names = [id, ...(index.advisory(id)?.aliases ?? [])].map((name) => name.toLowerCase());
  return accept.some((accepted) => names.includes(accepted.trim().toLowerCase()));
}

/** The findings that stop a gate. An unreadable version is not one: it makes the answer unknown. */
export const blockingFindings = (
  index: FactIndex,
  { findings }: Objections,
  failOn: Exclude<Level, 'note'>,
  accept: readonly string[],
): Finding[] =>
  findings
    .filter(failOn === 'known-bad' ? isKnownBad : affectsVerdict)
    .filter((finding) => !explainsUnknown(finding) && !isAccepted(index, finding, accept));
