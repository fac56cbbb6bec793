import { uniqueBy } from '@/lib/domain/collections';
import type { Upgrade } from './upgrade';
import {
  findingNames,
  findingNotes,
  verdictPhrase,
  versionPhrase,
} from '@/lib/answers/shared/phrases';
import { planRows, withCode } from '@/lib/answers/shared/plan/rows';
import { code, joined, type Permalinker, type ReportBody } from '@/lib/document/report';

/** A step that passes may still end on an etcd with cautions, so it is not called free of issues. */
export const CLEAR_STEP = 'No obstacle';

function upgradeTitle(projectName: string, view: Upgrade): string {
  const verb = view.rollback ? 'Rolling back' : 'Upgrading';
  const subject = view.between === 'etcd' ? 'etcd' : projectName;
  const own = view.etcd ? ` with etcd ${view.override ? 'set to ' : ''}${view.etcd}` : '';
  const minors = [view.kubernetes, view.toKubernetes].filter(Boolean).join(' → ');
  const ends = view.from === view.to ? view.from : `${view.from} → ${view.to}`;
  return `${verb} ${subject} ${ends}${own}${minors && ` on Kubernetes ${minors}`}`;
}

export function upgradeReport(
  projectName: string,
  view: Upgrade,
  permalink: Permalinker,
): ReportBody {
  const { steps, arrival } = view;
  const stepRows = steps.map(({ from, to, before, after, verdict, findings }, at) => ({
    id: String(at),
    cells: [
      [code(from), ' → ', code(to)],
      [versionPhrase(before), ' → ', versionPhrase(after)],
      [verdict === 'ok' ? CLEAR_STEP : verdictPhrase(verdict)],
      findingNames(findings, { none: 'none' }),
    ],
  }));
  const arrivalRow = {
    id: 'arrival',
    cells: [
      ['On arrival'],
      joined(arrival.servers.map((server) => versionPhrase(server))),
      [verdictPhrase(arrival.verdict)],
      findingNames(arrival.findings, { none: 'none' }),
    ],
  };
  return {
    title: upgradeTitle(projectName, view),
    lead: view.headline.map((part, at) =>
      at === 0 ? [verdictPhrase(view.overall), '. ', ...withCode(part)] : [part],
    ),
    plan: planRows(view.plan, permalink),
    columns: ['The move as asked', 'etcd', 'Verdict', 'Findings'],
    rows: [...stepRows, arrivalRow],
    notes: [
      ...findingNotes(uniqueBy([...view.findings, ...arrival.findings], ({ message }) => message)),
      ...view.gaps.map((gap) => [gap]),
    ],
  };
}
