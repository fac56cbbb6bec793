import {
  DATA_STALE,
  explainsUnknown,
  type Assessment,
  type Finding,
  type Level,
} from '@/lib/domain/finding';
import type { FactIndex } from './fact-index';
import { affectsVerdict, isKnownBad } from './verdict';

/** Everything that an answer holds against its subject. */
export interface Objections {
  findings: readonly Finding[];
  /** Whether something that decides the answer is not known. */
  isUnknown: boolean;
  /** Why, if it is not that a fact is missing. */
  reason?: string;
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

/** The findings that stop a gate. An unreadable version or old data is not one: the gate cannot tell. */
export const blockingFindings = (
  index: FactIndex,
  { findings }: Objections,
  failOn: Exclude<Level, 'note'>,
  accept: readonly string[],
): Finding[] =>
  findings
    .filter(failOn === 'known-bad' ? isKnownBad : affectsVerdict)
    .filter((finding) => !explainsUnknown(finding) && finding.id !== DATA_STALE)
    .filter((finding) => !isAccepted(index, finding, accept));

/** Why a gate cannot pass on data this old, unless that is accepted. */
export const staleReason = (index: FactIndex, accept: readonly string[]): string | null =>
  index.stale && !isAccepted(index, index.stale, accept)
    ? `${index.stale.message} To go on with old data, accept ${DATA_STALE}.`
    : null;
