import type { CSSProperties, ReactNode } from 'react';
import { runsOf } from '@/lib/domain/collections';
import type { Batch } from '@/lib/answers/matrix/matrix';
import type { Risk } from '@/lib/answers/shared/risk';
import { riskText } from '@/lib/answers/matrix/wording';

/** In pixels. It grows with the open findings, and a known-bad bar is taller than any other. */
export function barHeight({ verdict, open }: Risk): number {
  if (verdict === 'known-bad') return 14 + Math.round(Math.min(open, 16) / 2);
  return verdict === 'caution' ? 2 + 1.5 * Math.min(open, 7) : 6;
}

export const markStyle = (risk: Risk, patches?: number): CSSProperties =>
  ({ '--height': barHeight(risk), '--patches': patches }) as CSSProperties;

/** A bar for each patch, oldest first. Patches that look alike are drawn by one element. */
export const PatchBars = ({ tags }: { tags: readonly Batch[] }): ReactNode =>
  runsOf(tags, ({ cells }) => `${riskText(cells)} ${barHeight(cells)}`).map((run) => {
    const [{ cells }] = run;
    const refs = run.flatMap((batch) => batch.refs);
    const [first = '', last = ''] = [refs.at(0), refs.at(-1)];
    return (
      <i
        key={first}
        className={`mark ${cells.verdict}`}
        style={markStyle(cells, refs.length)}
        title={`${first === last ? first : `${first} to ${last}`}. ${riskText(cells)}`}
      />
    );
  });

export interface PatchLink {
  ref: string;
  href: string;
  risk: Risk;
}

/** Each release by name, with its mark. */
export const PatchLinks = ({ patches }: { patches: readonly PatchLink[] }): ReactNode => (
  <span className="patch-links">
    {patches.map(({ ref, href, risk }) => (
      <a
        key={ref}
        href={href}
        className={`mark ${risk.verdict}`}
        style={markStyle(risk)}
        title={riskText(risk)}
      >
        {ref}
      </a>
    ))}
  </span>
);
