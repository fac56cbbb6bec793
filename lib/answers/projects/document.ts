import { table, type AnswerDocument, type Column } from '@/lib/document/blocks';
import { code, sharedLink, verdictBadge } from '@/lib/document/inline';
import { paths } from '@/lib/domain/links';
import type { Overview } from './overview';

type Row = Overview['rows'][number];

const projectColumn = (
  { id, name, hasData }: Overview['projects'][number],
  at: number,
): Column<Row> => [
  name,
  ({ cells }) => {
    const cell = cells[at];
    if (!cell) return hasData ? 'none' : 'no data';
    return [
      sharedLink(code(cell.server), paths.release(id, cell.ref)),
      ' ',
      verdictBadge(cell.verdict),
      cell.fault && ` (${cell.fault})`,
    ];
  },
];

/** For the short forms only. The page is a grid of its own, like the matrix. */
export const overviewDocument = ({ projects, rows }: Overview): AnswerDocument => ({
  title: "etcd in each project's newest release, by Kubernetes minor",
  blocks: table('Projects', rows, [
    ['Kubernetes', ({ minor }) => minor],
    ...projects.map(projectColumn),
  ]),
});
