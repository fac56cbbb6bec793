import type { ReactNode } from 'react';
import { BarLegend } from '@/components/bar-legend';
import { Unknown } from '@/components/verdict';
import { BASIS_LABELS } from '@/lib/domain/images';
import { listed } from '@/lib/domain/wording';
import { INFERRED_MARK, isInferred, PlatformMark } from './cells';

/** The footnote for the platform lists among `bases` that did not come from a manifest. */
export function BasisFootnotes({ bases }: { bases: readonly (string | null)[] }): ReactNode {
  const labels = Object.entries(BASIS_LABELS).flatMap(([basis, label]) =>
    isInferred(basis) && bases.includes(basis) ? label : [],
  );
  return (
    labels.length > 0 && (
      <span>{`${INFERRED_MARK} Not read from the image, but inferred from ${listed(labels, 'or')}.`}</span>
    )
  );
}

export const Legend = ({ bases }: { bases: readonly (string | null)[] }): ReactNode => (
  <div className="legend">
    <p>
      <strong>Verdicts</strong>
      <span>Known bad: do not run or ship it.</span>
      <span>Caution: a known problem that is worth a fix.</span>
    </p>
    <p>
      <strong>Releases</strong>
      <BarLegend />
      <span>Oldest on the left.</span>
    </p>
    <p>
      <strong>Platforms</strong>
      <span>
        <PlatformMark state="present" /> in the image
      </span>
      <span>
        <PlatformMark state="absent" /> not in it
      </span>
      <span>
        <PlatformMark state="lost" /> an earlier release of the line had it
      </span>
      <span>
        <Unknown>in italics</Unknown> not known
      </span>
      <BasisFootnotes bases={bases} />
    </p>
  </div>
);
