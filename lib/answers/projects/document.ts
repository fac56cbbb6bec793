import { verdictPhrase } from '@/lib/answers/shared/phrases';
import { code, type Permalinker, type ReportBody } from '@/lib/document/report';
import { paths } from '@/lib/domain/links';
import type { Overview } from './overview';

export const overviewReport = (
  { projects, rows }: Overview,
  permalink: Permalinker,
): ReportBody => ({
  title: "etcd in each project's newest release, by Kubernetes minor",
  lead: [],
  columns: ['Kubernetes', ...projects.map(({ name }) => name)],
  rows: rows.map(({ minor, cells }) => ({
    id: minor,
    cells: [
      [minor],
      ...cells.map((cell, at) => {
        const { id = '', hasData } = projects[at] ?? {};
        return cell
          ? [
              code(cell.server, permalink(paths.release(id, cell.ref))),
              ' ',
              verdictPhrase(cell.verdict),
            ]
          : [hasData ? 'none' : 'no data'];
      }),
    ],
  })),
  notes: [],
});
