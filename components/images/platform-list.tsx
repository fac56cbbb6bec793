import type { ReactNode } from 'react';
import { Separated } from '@/components/layout-parts';
import { Unknown } from '@/components/verdict';
import { BASIS_LABELS } from '@/lib/domain/images';
import type { Comparison } from '@/lib/answers/compare/compare';
import type { PlatformCells } from '@/lib/answers/shared/cells';

const Names = ({ platforms }: { platforms: readonly string[] }): ReactNode => (
  <Separated
    items={platforms.map((platform) => (
      <code key={platform}>{platform}</code>
    ))}
  />
);

const Lost = ({ platforms }: { platforms: readonly string[] }): ReactNode =>
  platforms.length > 0 && (
    <div>
      <span className="platform lost">lost</span> <Names platforms={platforms} />
    </div>
  );

export const PlatformList = ({ present, lost, basis }: PlatformCells): ReactNode => (
  <>
    <Names platforms={present} />
    <Lost platforms={lost} />
    {basis && basis !== 'manifest' && (
      <span className="reason">From {BASIS_LABELS[basis]}, not from its manifest.</span>
    )}
  </>
);

export function PlatformChange({ lost, gained }: Comparison['platforms']): ReactNode {
  if (lost === null || gained === null) return <Unknown>not read</Unknown>;
  if (lost.length + gained.length === 0) return 'No change';
  return (
    <>
      <Lost platforms={lost} />
      {gained.length > 0 && (
        <div>
          gained <Names platforms={gained} />
        </div>
      )}
    </>
  );
}
