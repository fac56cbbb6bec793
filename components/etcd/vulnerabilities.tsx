import type { ReactNode } from 'react';
import { Section, Table } from '@/components/layout-parts';
import { EtcdLink, Link } from '@/components/link';
import { paths } from '@/lib/domain/links';
import { vulnerabilityName, type Vulnerability } from '@/lib/domain/vulnerability';
import { moduleName, type ScannerRow } from '@/lib/answers/shared/scanner';

export const VulnerabilityLink = ({
  record,
}: {
  record: Pick<Vulnerability, 'id' | 'aliases'>;
}): ReactNode => (
  <Link to={paths.vulnerability(record.id)} className="mono whole">
    {vulnerabilityName(record)}
  </Link>
);

export const ScannerTable = ({ rows }: { rows: readonly ScannerRow[] }): ReactNode => (
  <Table
    label="Dependency vulnerabilities"
    onPhone="stack"
    columns={['Vulnerability', 'In', 'First etcd without it']}
  >
    {rows.map((row) => (
      <tr key={row.id + row.module}>
        <th scope="row">
          <VulnerabilityLink record={row} />
          {row.summary && <span className="reason breakable">{row.summary}</span>}
        </th>
        <td className="breakable">
          {moduleName(row.module)} {row.found}
        </td>
        <td>
          {row.fixedIn ? <EtcdLink version={row.fixedIn} /> : <span className="muted">none</span>}
        </td>
      </tr>
    ))}
  </Table>
);

/** Records about etcd itself that the catalogue lacks. */
export const Reported = ({ records }: { records: readonly Vulnerability[] }): ReactNode =>
  records.length > 0 && (
    <Section title="Reported, not reviewed" aside="from the Go vulnerability database">
      <ul>
        {records.map((record) => (
          <li key={record.id} className="breakable">
            <VulnerabilityLink record={record} /> {record.summary}
          </li>
        ))}
      </ul>
      <p className="small muted">
        The database’s ranges for etcd have been wrong, so each record is a caution on every patch
        of the minors that it names, until the catalogue has traced it.
      </p>
    </Section>
  );
