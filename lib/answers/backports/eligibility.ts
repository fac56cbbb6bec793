import type { Advisory } from '@/lib/domain/advisory';
import { unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import { affectsVerdict, isKnownBad } from '@/lib/rules/verdict';

const HARMS: Readonly<Record<NonNullable<Advisory['harm']>, string>> = {
  security: 'is a security fix',
  'data-loss': 'prevents data loss',
  corruption: 'prevents corruption',
  crash: 'prevents a crash or an outage',
  hang: 'prevents a hang',
  regression: 'fixes a regression',
  'wrong-results': 'prevents wrong results',
};

/** What makes the fix of an advisory eligible for a release branch, if anything does. */
export const groundOf = (advisory: Advisory): Advisory['harm'] =>
  affectsVerdict(advisory) ? advisory.harm : null;

interface Candidate {
  line: string;
  hasEnded: boolean;
  moves: readonly { from: string | null; to: string }[];
  introduced: readonly Finding[];
  cleared: readonly Advisory[];
}

/** What keeps a bump off a release branch, whatever it fixes. */
function barOf({ line, hasEnded, moves, introduced }: Candidate): string | null {
  if (hasEnded) return `${line} has reached its end of life`;
  if (moves.some(({ from, to }) => from && minorOf(from) !== minorOf(to)))
    return 'a release branch stays on its etcd minor';
  return introduced.some(isKnownBad) ? 'it brings a known-bad fault' : null;
}

interface Eligibility {
  isEligible: boolean;
  /** For a plan. */
  text: string;
  /** For a pull request, which lists the faults after it. Null if its author must give the reason. */
  claim: string | null;
}

/** Whether a bump may go to a release branch, and why. One that only quiets a scanner may not. */
export function eligibilityOf(candidate: Candidate): Eligibility {
  const bar = barOf(candidate);
  if (bar) {
    const text = `It would need an exception, as ${bar}.`;
    return { isEligible: false, text, claim: text };
  }
  const grounds = candidate.cleared.flatMap((advisory) => {
    const ground = groundOf(advisory);
    return ground ? { harm: HARMS[ground], name: advisoryLabel(advisory) } : [];
  });
  if (grounds.length === 0) {
    const text =
      'No advisory makes this eligible for a cherry-pick, so state your reason. Quieting a scanner is not enough.';
    return { isEligible: false, text, claim: null };
  }
  const reasons = unique(grounds.map(({ harm, name }) => `it ${harm} (${name})`));
  return {
    isEligible: true,
    text: `Eligible for a cherry-pick: ${reasons.slice(0, 3).join('; ')}${reasons.length > 3 ? `; and ${reasons.length - 3} more` : ''}.`,
    claim: `It is eligible for a patch release, as it ${listed(unique(grounds.map(({ harm }) => harm)))}.`,
  };
}
