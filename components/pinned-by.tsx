import type { ReactNode } from 'react';
import { paths } from '@/lib/domain/links';
import type { PinnedBy } from '@/lib/answers/shared/pinned-by';
import { Empty, Section, Separated, Table } from './layout-parts';
import { Link, ReleaseLink } from './link';

export const PinnedBySection = ({ rows }: { rows: readonly PinnedBy[] }): ReactNode => (
  <Section title="Who pins it">
    {rows.length === 0 ? (
      <Empty>No release in the data pins it.</Empty>
    ) : (
      <Table
        label="Who pins it"
        onPhone="stack"
        columns={['Line', 'Pinned as', 'In its newest', 'Releases']}
      >
        {rows.map(({ project, line, uses, releases, isCurrent }, at) => (
          <tr key={at}>
            <th scope="row" className="whole">
              <Link to={paths.line(project.id, line)}>
                {project.name} {line}
              </Link>
            </th>
            <td>{uses.join(', ')}</td>
            <td>{isCurrent ? <strong>Yes</strong> : <span className="muted">No</span>}</td>
            <td className="wide">
              <Separated
                items={releases.map(({ ref }) => (
                  <ReleaseLink key={ref} project={project.id} name={ref} />
                ))}
              />
            </td>
          </tr>
        ))}
      </Table>
    )}
  </Section>
);
