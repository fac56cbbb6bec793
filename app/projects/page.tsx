import type { ReactNode } from 'react';
import { Empty } from '@/components/layout-parts';
import { Link } from '@/components/link';
import { page } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import { Unknown } from '@/components/verdict';
import { harmText, riskLabel, riskText } from '@/lib/answers/matrix/wording';
import { overviewDocument } from '@/lib/answers/projects/document';
import { overviewOf, type Overview, type OverviewCell } from '@/lib/answers/projects/overview';
import { withProvenance } from '@/lib/answers/sharing';
import { paths } from '@/lib/domain/links';
import { listed } from '@/lib/domain/wording';

function projectCell(
  { id, name, hasData }: Overview['projects'][number],
  cell: OverviewCell | null | undefined,
): ReactNode {
  if (!cell)
    return (
      <td key={id} className="none">
        {hasData ? (
          <span role="img" aria-label="no release">
            –
          </span>
        ) : (
          <Unknown>no data yet</Unknown>
        )}
      </td>
    );
  return (
    <td key={id} className={cell.verdict} data-project={name} title={riskText(cell)}>
      <span className="version">{cell.server}</span>
      {cell.inherited && <span className="detail"> inherited default</span>}
      <div>
        <Link to={paths.release(id, cell.ref)} className={`verdict ${cell.verdict}`}>
          {riskLabel(cell)}
        </Link>
      </div>
      {(cell.verdict !== 'caution' || cell.open === 0) && <div>{cell.fault ?? harmText(cell)}</div>}
      <Link to={paths.release(id, cell.ref)} className="whole">
        {cell.ref}
      </Link>
    </td>
  );
}

export default page((request) => {
  const view = overviewOf(request.context);
  const { projects, rows } = view;
  const unread = projects.filter(({ hasData }) => !hasData).map(({ name }) => name);
  return (
    <Shell report={withProvenance(request, overviewDocument(view), '/projects', projects)}>
      <h1>All projects</h1>
      <p className="subtitle">
        For each Kubernetes minor, the etcd server in each project’s newest stable release that
        ships that minor.
        {rows.length > 0 && unread.length > 0 && ` There is no data yet for ${listed(unread)}.`}
      </p>
      {rows.length === 0 ? (
        <Empty>
          No project has been read yet. See <Link to="/status">Status</Link>.
        </Empty>
      ) : (
        <table className="overview" aria-label="Projects">
          <thead>
            <tr>
              <th scope="col">Minor</th>
              {projects.map(({ id, name }) => (
                <th key={id} scope="col">
                  <Link to={paths.matrix(id)}>{name}</Link>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ minor, cells }) => (
              <tr key={minor}>
                <th scope="row">{minor}</th>
                {projects.map((project, at) => projectCell(project, cells[at]))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Shell>
  );
});
