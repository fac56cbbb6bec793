// The browser runs this too, so it imports no schema.
import { groupBy } from '@/lib/domain/collections';
import type { Advisory } from '@/lib/domain/advisory';
import { counted, listed, VERDICT_LABELS } from '@/lib/domain/wording';
import type { Risk } from '@/lib/answers/shared/risk';
import type { LeftOut, MatrixRow } from './rows';

export const HARM_LABELS: Readonly<Record<NonNullable<Advisory['harm']>, string>> = {
  security: 'security',
  'data-loss': 'data loss',
  corruption: 'corruption',
  crash: 'crashes',
  hang: 'hangs',
  regression: 'regression',
  'wrong-results': 'wrong results',
};

/** Nearly every release has some caution, so its label counts them. */
export const riskLabel = ({ verdict, open }: Risk): string =>
  verdict === 'caution' && open > 0 ? counted(open, 'caution') : VERDICT_LABELS[verdict];

/** The words after the label: the worst harm, or what could not be judged. */
export function harmText({ verdict, worst, open, unknownPart }: Risk): string {
  // Snapshots of release 0.2.0 give a caution, and not unknown, where only the client is missing.
  if (unknownPart && (verdict === 'unknown' || open === 0)) return unknownPart;
  if (!worst) return '';
  const harm = worst.harm ? HARM_LABELS[worst.harm] : worst.label;
  return verdict !== 'known-bad' && open > 1 ? `worst: ${harm}` : harm;
}

/** Such as `3 cautions (worst: security)`. */
export function riskText(risk: Risk): string {
  const harm = harmText(risk);
  return riskLabel(risk) + (harm && ` (${harm})`);
}

const LEFT_OUT_REASONS: Readonly<Record<LeftOut['reason'], string>> = {
  'not-read': 'the image has not been read',
  'not-an-image': 'etcd is not shipped as an image',
  'no-image': 'no etcd image is named',
  missing: 'the image is missing',
};

/** Says which lines a platform filter could not judge, and why. Empty if there are none. */
export const leftOutText = (leftOut: readonly LeftOut[]): string =>
  [...groupBy(leftOut, ({ reason }) => reason)]
    .map(
      ([reason, lines]) =>
        `${counted(lines.length, 'line is', 'lines are')} left out because ${LEFT_OUT_REASONS[reason]}: ${listed(lines.map(({ line }) => line))}.`,
    )
    .join(' ');

export const noMatchText = (leftOut: readonly LeftOut[]): string =>
  leftOut.length > 0
    ? 'No line is known to match these filters.'
    : 'No line’s newest release matches these filters.';

/** How a branch stands beside its newest release. "Merged" means that only a release is missing. */
export function headText({ head, nextStep }: MatrixRow): string {
  if (!head?.isAhead) return 'same etcd as the release';
  if (nextStep?.action === 'bump' || head.cells.verdict === 'known-bad')
    return 'changed since the release, but still needs a fix';
  return nextStep?.action === 'release' ? 'merged, not yet released' : 'not yet released';
}
