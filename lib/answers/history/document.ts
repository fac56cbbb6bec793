import { code, type ReportBody } from '@/lib/document/report';
import { formatDay } from '@/lib/domain/wording';
import type { HistoryView } from './history';

export const historyReport = ({ project, delays }: HistoryView): ReportBody => ({
  title: `How long etcd fixes took to reach ${project.name} releases`,
  lead: [],
  columns: ['Line', 'etcd fix', 'Released in', 'Days'],
  rows: delays.map(({ line, fix, fixedOn, release, releasedOn, days }) => ({
    id: `${line} ${fix}`,
    cells: [
      [line],
      [code(fix), ` (${formatDay(fixedOn)})`],
      [code(release), ` (${formatDay(releasedOn)})`],
      [String(days)],
    ],
  })),
  notes: [],
});
