// The browser runs this too, so it imports no schema.
import { groupBy } from '@/lib/domain/collections';
import { counted, listed, VERDICT_LABELS } from '@/lib/domain/wording';
import type { Risk } from '@/lib/answers/shared/risk';
import type { LeftOut, MatrixRow } from './rows';

/** The worst harm and how many more findings are open, such as `security +2`. */
export function harmText({ verdict, worst, open }: Risk): string {
  // Snapshots of release 0.2.0 gave a caution where the bundled data lacked the client.
  if (!worst) return verdict === 'caution' ? 'server only' : '';
  return (worst.harm?.replace('-', ' ') ?? worst.label) + (open > 1 ? ` +${open - 1}` : '');
}

/** Such as `Caution: security +2`. */
export const riskText = (risk: Risk): string =>
  [VERDICT_LABELS[risk.verdict], harmText(risk)].filter(Boolean).join(': ');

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

/** What is said beside a branch. It is "merged" only if a release is all that the line still needs. */
export function headText({ head, nextStep }: MatrixRow): string {
  if (!head?.isAhead) return 'same etcd';
  if (nextStep?.action === 'bump' || head.cells.verdict === 'known-bad')
    return 'not yet released, and not enough';
  return nextStep?.action === 'release' ? 'merged, not yet released' : 'not yet released';
}
