import type { ReactNode } from 'react';
import { Section, Table } from '@/components/layout-parts';
import { Link } from '@/components/link';
import { Unknown } from '@/components/verdict';
import { currentRequest } from '@/lib/answers/request-context';
import { paths } from '@/lib/domain/links';
import { GITHUB_API } from '@/lib/domain/pull';
import { formatInstant } from '@/lib/domain/wording';
import type { Listing } from '@/lib/answers/pulls/listing';
import { STAGE_LABELS, type PullObject, type Pulls } from '@/lib/answers/pulls/pulls';

const LOOKS: Readonly<Record<PullObject['stage'], string>> = {
  draft: 'note',
  blocked: 'caution',
  'in-review': 'note',
  'awaiting-release-managers': 'note',
  ready: 'note',
};

export const StageLabel = ({ stage }: Pick<PullObject, 'stage'>): ReactNode => (
  <span className={`verdict ${LOOKS[stage]}`}>{STAGE_LABELS[stage]}</span>
);

/** How old the list is. A live page also knows when its two sources last confirmed it. */
export function ListingNote({ listing }: { listing: Listing }): ReactNode {
  const { health, isFrozen } = currentRequest();
  const [confirmed] = [GITHUB_API, listing.repository]
    .map((source) => health.find(({ id }) => id === source)?.lastSuccess ?? '')
    .sort();
  const isKnown = !isFrozen && listing.changedAt && confirmed;
  const age = isKnown && ` Last read in full on ${formatInstant(confirmed)}.`;
  return (
    <p className={listing.state === 'last-known' ? 'warning' : 'muted small'}>
      {listing.state === 'not-read' ? <Unknown>{listing.text}</Unknown> : listing.text}
      {age}
    </p>
  );
}

export const PullTable = ({ view: { project, pulls } }: { view: Pulls }): ReactNode =>
  pulls.length > 0 && (
    <Section title="Open pull requests that move a pin">
      <Table
        label="Pull requests"
        onPhone="stack"
        columns={['Pull request', 'Line', 'Moves', 'Stage', 'Title']}
      >
        {pulls.map(({ number, line, moves, stage, title, warnings }) => (
          <tr key={number}>
            <th scope="row">
              <Link to={paths.pull(project, number)}>#{number}</Link>
            </th>
            <td>{line}</td>
            <td>{moves}</td>
            <td>
              <StageLabel stage={stage} />
              {warnings.length > 0 && <span className="warning">, with a warning</span>}
            </td>
            <td className="muted breakable">{title}</td>
          </tr>
        ))}
      </Table>
    </Section>
  );
