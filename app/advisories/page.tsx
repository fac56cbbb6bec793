import type { ReactNode } from 'react';
import { Printed } from '@/components/document/document';
import { keptWhole } from '@/components/kept-whole';
import { Section, Table } from '@/components/layout-parts';
import { AdvisoryLink } from '@/components/link';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { LevelLabel, Unknown } from '@/components/verdict';
import {
  advisoryRows,
  currentLineNames,
  outstandingRecords,
  type AdvisoryRow,
} from '@/lib/answers/advisories/advisory';
import { projectAsked } from '@/lib/answers/context';
import { reportedSection } from '@/lib/answers/etcd/document';
import { unknownSince } from '@/lib/answers/shared/support';
import { formatDay, listed } from '@/lib/domain/wording';

function Lines({ advisory, affectedLines, unknownLines }: AdvisoryRow): ReactNode {
  if (advisory.ranges.length === 0)
    return <span className="muted">any line that makes such a move</span>;
  if (affectedLines.length + unknownLines.length === 0)
    return <span className="muted">none in the data</span>;
  return (
    <>
      <strong>{affectedLines.join(', ')}</strong>{' '}
      {unknownLines.length > 0 && <Unknown>unknown for {unknownLines.join(', ')}</Unknown>}
    </>
  );
}

function AdvisoryRowItem(row: AdvisoryRow): ReactNode {
  const { id, title, level, appliesTo, aliases, confidence } = row.advisory;
  return (
    <tr>
      <th scope="row" className="wide">
        <AdvisoryLink id={id}>{title}</AdvisoryLink>{' '}
        <span className="detail whole">{aliases[0]}</span>
      </th>
      <td className="whole">
        {appliesTo === 'upgrade' ? (
          <>
            <LevelLabel level={level} /> upgrade
          </>
        ) : (
          appliesTo
        )}
      </td>
      <td className="wide">
        {keptWhole(row.scope)}{' '}
        {confidence === 'partial' && <span className="detail whole">one end is inferred</span>}
      </td>
      <td>
        <Lines {...row} />
      </td>
    </tr>
  );
}

const AdvisoryTable = ({
  label,
  rows,
}: {
  label: string;
  rows: readonly AdvisoryRow[];
}): ReactNode => (
  <Table
    label={label}
    onPhone="stack"
    columns={['Advisory', 'Applies to', 'etcd versions', 'Current lines affected']}
  >
    {rows.map((row) => (
      <AdvisoryRowItem key={row.advisory.id} {...row} />
    ))}
  </Table>
);

export default page(({ context, searchParams }) => {
  const project = projectAsked(context, searchParams);
  const rows = advisoryRows(context, project);
  const current = currentLineNames(context, project);
  const gap = unknownSince(context, project);
  const { reviews } = context.index.facts;
  const about = (level: string): AdvisoryRow[] =>
    rows.filter(
      ({ advisory }) =>
        advisory.appliesTo !== 'upgrade' && advisory.level === level && !advisory.needsEtcdAuth,
    );
  const needingAuth = rows.filter(({ advisory }) => advisory.needsEtcdAuth);
  const groups = {
    'Known bad': about('known-bad'),
    Caution: about('caution'),
    'Upgrade rules': rows.filter(
      ({ advisory }) => advisory.appliesTo === 'upgrade' && !advisory.needsEtcdAuth,
    ),
    'Notes, which change no verdict': about('note'),
  };
  return (
    <Shell project={project} api={{ path: '/api/v1/advisories', name: 'advisories' }}>
      <h1>Advisories</h1>
      <p className="subtitle">
        {rows.length} advisories and upgrade rules
        {reviews[0] &&
          `, reviewed on ${formatDay(reviews[0].date)} through etcd ${listed(reviews.map(({ through }) => through))}`}
        . The versions were traced in etcd’s history, and no fault was reproduced. Levels,
        severities and summaries are model-labelled.
      </p>
      <p>
        {current.length > 0
          ? `The current ${project.name} lines in the data: ${listed(current)}.`
          : `The data has no current ${project.name} line.`}{' '}
        {gap && <span className="warning">{gap}</span>}
      </p>
      <Printed blocks={reportedSection(outstandingRecords(context.index))} />
      {Object.entries(groups).map(
        ([title, members]) =>
          members.length > 0 && (
            <Section key={title} title={title}>
              <AdvisoryTable label={title} rows={members} />
            </Section>
          ),
      )}
      <details>
        <summary>
          {needingAuth.length} advisories that apply only if etcd’s own auth is on, which Kubernetes
          does not need
        </summary>
        <AdvisoryTable label="Auth notes" rows={needingAuth} />
      </details>
    </Shell>
  );
});
