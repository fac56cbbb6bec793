import type { Advisory } from '@/lib/domain/advisory';
import { unique } from '@/lib/domain/collections';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import { affectsVerdict } from '@/lib/rules/verdict';

const HARMS: Readonly<Record<NonNullable<Advisory['harm']>, string>> = {
  security: 'a security fix',
  'data-loss': 'it prevents data loss',
  corruption: 'it prevents corruption',
  crash: 'it prevents a crash or an outage',
  hang: 'it prevents a hang',
  regression: 'it fixes a regression',
  'wrong-results': 'it prevents wrong results',
};

/** What makes the fix of an advisory eligible for a release branch, if anything does. */
export const groundOf = (advisory: Advisory): Advisory['harm'] =>
  affectsVerdict(advisory) ? advisory.harm : null;

/** Says why a pick is eligible. A bump that only quiets a scanner is not eligible. */
export function eligibilityOf(cleared: readonly Advisory[]): string {
  const reasons = cleared.flatMap((advisory) => {
    const ground = groundOf(advisory);
    return ground ? `${HARMS[ground]} (${advisoryLabel(advisory)})` : [];
  });
  if (reasons.length > 0)
    return `Eligible for a cherry-pick: ${unique(reasons).slice(0, 3).join('; ')}${reasons.length > 3 ? `; and ${reasons.length - 3} more` : ''}.`;
  return 'No advisory makes this eligible for a cherry-pick, so state your reason. Quieting a scanner is not enough.';
}
