import type { ReactNode } from 'react';
import { keptWhole } from '@/components/kept-whole';
import { Empty } from '@/components/layout-parts';
import { Link, permalinkOf } from '@/components/link';
import type { PageRequest } from '@/components/shell/page';
import { Shell } from '@/components/shell/shell';
import type { Project } from '@/lib/domain/facts';
import { paths } from '@/lib/domain/links';
import { HOW_TO_REFRESH } from '@/lib/domain/published';
import { formatDay } from '@/lib/domain/wording';
import { matrixOf, packedMatrixOf } from '@/lib/answers/matrix/matrix';
import { matrixFilters, matrixQuerySchema } from '@/lib/answers/matrix/query';
import { parseQuery } from '@/lib/answers/query';
import { Legend } from './legend';
import { MatrixHeader } from './matrix-header';
import { MatrixTable } from './matrix-table';
import { ViewTabs } from './view-tabs';

export function matrixPage(
  { context, searchParams, origin, moment, isFrozen }: PageRequest,
  project: Project,
): ReactNode {
  const matrix = matrixOf(context, project);
  const filters = matrixFilters(context, matrix, parseQuery(matrixQuerySchema, searchParams));
  const { id, name, bundled, repository } = project;
  const hasBundled = context.index.facts.releases.some(
    (release) => release.project === id && release.origin === 'baseline',
  );
  return (
    <Shell
      project={project}
      report="filtered"
      api={{ path: `/api/v1/projects/${id}/matrix`, csv: true, name: `etcd-in-${id}` }}
    >
      <h1 className="hidden">etcd in {name}</h1>
      <ViewTabs project={id} current="Matrix">
        <p className="headline">
          {keptWhole(matrix.headline.lead)}{' '}
          <span className="rest">{keptWhole(matrix.headline.rest)}</span>
        </p>
      </ViewTabs>
      {matrix.lines.length === 0 ? (
        <Empty>
          Nothing is bundled for {name}, and <code>{repository}</code> has not been read.{' '}
          <Link to="/status">Status</Link> shows whether it can be reached.
        </Empty>
      ) : (
        <>
          <MatrixTable
            packed={packedMatrixOf(context, project)}
            initialFilters={filters}
            header={<MatrixHeader {...matrix} />}
            path={paths.matrix(id)}
            permalink={permalinkOf(paths.matrix(id))}
            {...{ origin, moment, isFrozen }}
          />
          <Legend bases={matrix.bases} />
          <p className="legend">
            {!matrix.hasBranches &&
              'This data has only tags. Fixes that are merged but not yet released appear once the repository has been read. '}
            {!matrix.hasSchedule && `There are no support dates for ${name} in the data. `}
            {hasBundled &&
              bundled &&
              `Bundled data is from ${formatDay(bundled.date)}. ${bundled.credit} ${HOW_TO_REFRESH}`}
          </p>
        </>
      )}
    </Shell>
  );
}
