import { unique } from '@/lib/domain/collections';
import { listed } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import { blockingFindings, staleReason, type Objections } from '@/lib/rules/gate';
import { say } from './output';

export interface GateOptions {
  failOn?: 'known-bad' | 'caution' | undefined;
  /** Ids of findings that may pass. */
  accept?: readonly string[] | undefined;
}

/** With `--fail-on`: exit 1 for a finding of that level or worse, else 2 for an unknown answer or old data. */
export function applyGate(
  index: FactIndex,
  objections: Objections,
  { failOn, accept = [] }: GateOptions,
): void {
  if (!failOn) return;
  const ids = unique(blockingFindings(index, objections, failOn, accept).map(({ id }) => id));
  if (ids.length > 0) {
    say(`etcd-skew: stopped by ${listed(ids)}. To let one through, give --accept and its id.`);
    process.exitCode = 1;
    return;
  }
  const { isUnknown, reason = 'something that it depends on is missing' } = objections;
  const stale = staleReason(index, accept);
  if (isUnknown) say(`etcd-skew: the answer is unknown, because ${reason}.`);
  if (stale) say(`etcd-skew: ${stale}`);
  if (isUnknown || stale) process.exitCode = 2;
}
