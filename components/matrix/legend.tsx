import type { ReactNode } from 'react';
import { Unknown } from '@/components/verdict';
import { BASIS_LABELS } from '@/lib/domain/images';
import { VERDICT_LABELS } from '@/lib/domain/wording';
import { BASIS_MARKS, PlatformMark } from './cells';

export const VerdictLegend = (): ReactNode =>
  Object.entries(VERDICT_LABELS).map(([verdict, label]) => (
    <span key={verdict}>
      <span className={`mark ${verdict}`} /> {label}
    </span>
  ));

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
      <strong>Patches</strong> <VerdictLegend /> <span>Oldest on the left.</span>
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
        <Unknown>not read yet</Unknown> unknown
      </span>
    </p>
    <p>
      <BasisFootnotes bases={bases} />{' '}
      <span>“+2” after a client is commits past that tag; after a reason, more findings.</span>
    </p>
  </div>
);
