import type { ReactNode } from 'react';
import { Separated } from '@/components/layout-parts';
import { Link } from '@/components/link';
import { currentRequest } from '@/lib/answers/request-context';
import { groupBy } from '@/lib/domain/collections';
import { paths } from '@/lib/domain/links';
import { isOlder } from '@/lib/domain/version';
import {
  bumpContents,
  countEntries,
  type BumpSummary,
  type BumpContents,
} from '@/lib/answers/shared/bump-contents';
import { moduleName, NO_VERDICT, OWN_BUILD, type ScannerRow } from '@/lib/answers/shared/scanner';
import { Changelog } from './changelog';
import { VulnerabilityLink } from './vulnerabilities';

/** A page may hold several bumps, so a long one is left to the etcd version's page. */
const MOST_ITEMS = 80;

const ByModule = ({ title, rows }: { title: string; rows: readonly ScannerRow[] }): ReactNode =>
  rows.length > 0 && (
    <>
      <p className="release-heading">{title}</p>
      <ul>
        {[...groupBy(rows, ({ module }) => module)].map(([module, own]) => (
          <li key={module} className="breakable">
            {moduleName(module)}:{' '}
            <Separated
              items={own.map((row) => (
                <VulnerabilityLink key={row.id} record={row} />
              ))}
            />
          </li>
        ))}
      </ul>
    </>
  );

export const BumpDetails = ({ bump }: { bump: BumpContents }): ReactNode => (
  <>
    <Changelog releases={bump.releases} />
    <ByModule title="A scanner stops reporting" rows={bump.cleared} />
    <ByModule title="A scanner starts reporting" rows={bump.added} />
    {bump.cleared.length + bump.added.length > 0 && (
      <p className="small muted">
        {NO_VERDICT} {OWN_BUILD}
      </p>
    )}
  </>
);

function FoldedBump({ bump }: { bump: BumpSummary }): ReactNode {
  const { index } = currentRequest().context;
  const { from, to, summary } = bump;
  if (!index.etcdRelease(from) || !index.etcdRelease(to)) return <p className="bump">{summary}</p>;
  const contents = bumpContents(index, bump);
  const { releases, cleared, added } = contents;
  const isShort = countEntries(releases) + cleared.length + added.length <= MOST_ITEMS;
  const [older, newer] = isOlder(from, to) ? [from, to] : [to, from];
  return (
    <details className="bump">
      <summary>{summary}</summary>
      {isShort && <BumpDetails bump={contents} />}
      <p className="small">
        {!isShort && `That is too much to list here. ${NO_VERDICT} `}
        <Link to={paths.etcdSince(newer, older)}>
          All that etcd {newer} has changed since {older} →
        </Link>
      </p>
    </details>
  );
}

/** What each move between two etcd versions brings, folded under one line. */
export const Bumps = ({ bumps }: { bumps: readonly BumpSummary[] }): ReactNode =>
  bumps.map((bump) => <FoldedBump key={bump.from + bump.to} bump={bump} />);
