import {
  FINDING_COLUMNS,
  findingRow,
  verdictPhrase,
  worthTelling,
} from '@/lib/answers/shared/phrases';
import { planRows } from '@/lib/answers/shared/plan/rows';
import type { Permalinker, ReportBody } from '@/lib/document/report';
import type { OwnVerdict } from './own-versions';

export function verdictReport(view: OwnVerdict, permalink: Permalinker): ReportBody {
  const given = (['server', 'client', 'kubernetes'] as const).flatMap((name) =>
    view[name] ? `${name === 'kubernetes' ? 'Kubernetes' : `etcd ${name}`} ${view[name]}` : [],
  );
  const rows = worthTelling(view.findings).map(findingRow);
  return {
    title: [
      ...given,
      ...view.members.slice(1).map((each) => `another member ${each ?? 'unknown'}`),
    ].join(', '),
    lead: [[verdictPhrase(view.verdict), `. ${view.summary}`]],
    plan: planRows(view.plan, permalink),
    columns: FINDING_COLUMNS,
    rows,
    notes: view.gaps.map((gap) => [gap]),
  };
}
