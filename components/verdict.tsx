import type { PropsWithChildren, ReactNode } from 'react';
import { harmText, riskLabel } from '@/lib/answers/matrix/wording';
import type { Risk } from '@/lib/answers/shared/risk';
import type { Level, Verdict } from '@/lib/domain/finding';
import { LEVEL_LABELS, VERDICT_LABELS } from '@/lib/domain/wording';

export const VerdictLabel = ({ verdict }: { verdict: Verdict }): ReactNode => (
  <span className={`verdict ${verdict}`}>{VERDICT_LABELS[verdict]}</span>
);

/** A verdict with how much is behind it. With `href`, the label leads to the findings. */
export function RiskLabel({ risk, href }: { risk: Risk; href?: string }): ReactNode {
  const Label = href ? 'a' : 'span';
  const harm = harmText(risk);
  // The other verdicts have a box around them, which parts them from what follows.
  const gap = risk.verdict === 'caution' && harm ? (risk.open > 1 ? ', ' : ': ') : ' ';
  return (
    <>
      <Label href={href} className={`verdict ${risk.verdict}`}>
        {riskLabel(risk)}
      </Label>
      {gap}
      <span className="harm">{harm}</span>
    </>
  );
}

export const LevelLabel = ({ level }: { level: Level }): ReactNode => (
  <span className={`verdict ${level}`}>{LEVEL_LABELS[level]}</span>
);

/** The verdict and sentence that a page shows before its evidence. */
export const Answer = ({
  verdict,
  children,
}: PropsWithChildren<{ verdict: Verdict }>): ReactNode => (
  <p className={`answer ${verdict}`}>
    <VerdictLabel verdict={verdict} /> <span>{children}</span>
  </p>
);

/** Styles something that is not known so that it cannot be taken for a value. */
export const Unknown = ({ children }: { children: ReactNode }): ReactNode => (
  <span className="not-known">{children}</span>
);
