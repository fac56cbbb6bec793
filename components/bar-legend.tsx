import type { ReactNode } from 'react';
import { VERDICT_LABELS } from '@/lib/domain/wording';
import type { Risk } from '@/lib/answers/shared/risk';
import { markStyle } from './patch-strip';

const SAMPLES: readonly Risk[] = [
  { verdict: 'known-bad', open: 9, worst: null },
  { verdict: 'caution', open: 3, worst: null },
  { verdict: 'ok', open: 0, worst: null },
  { verdict: 'unknown', open: 0, worst: null },
];

export const BarLegend = (): ReactNode => (
  <>
    {SAMPLES.map((risk) => (
      <span key={risk.verdict} className={`mark ${risk.verdict}`} style={markStyle(risk)}>
        {VERDICT_LABELS[risk.verdict]}
      </span>
    ))}
    <span>A taller bar has more problems.</span>
  </>
);
