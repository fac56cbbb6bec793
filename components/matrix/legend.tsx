import type { ReactNode } from 'react';
import { BarLegend } from '@/components/bar-legend';
import { Unknown } from '@/components/verdict';
import { BASIS_LABELS } from '@/lib/domain/images';
import { BASIS_MARKS, PlatformMark } from './cells';

/** The footnotes for the platform lists among `bases` that did not come from a manifest. */
export const BasisFootnotes = ({ bases }: { bases: readonly (string | null)[] }): ReactNode =>
  Object.entries(BASIS_LABELS).map(
    ([basis, label]) =>
      basis in BASIS_MARKS &&
      bases.includes(basis) && (
        <span key={basis}>
          {BASIS_MARKS[basis]} Platforms from {label}, not from the image’s manifest.
        </span>
      ),
  );

export const Legend = ({ bases }: { bases: readonly (string | null)[] }): ReactNode => (
  <div className="legend">
    <p>
      <strong>Verdicts</strong>
      <span>Known bad: do not run or ship it.</span>
      <span>Caution: a known problem that is worth a fix.</span>
    </p>
    <p>
      <strong>Patches</strong>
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
