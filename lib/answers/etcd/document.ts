import { recordUrl } from '@/lib/domain/vulnerability';
import { sentences } from '@/lib/domain/wording';
import type { EtcdView } from './etcd';
import { NO_VERDICT } from '@/lib/answers/shared/scanner';
import { EXPOSURE_LABELS, type VulnerabilityView } from '@/lib/answers/vulnerability/vulnerability';
import { verdictPhrase } from '@/lib/answers/shared/phrases';
import { code, link, type Phrase, type ReportBody } from '@/lib/document/report';

const spanPhrase = (first = '', last = ''): Phrase =>
  first === last ? [code(first)] : [code(first), ' to ', code(last)];

export const etcdReport = ({ version, verdict, bump, scan, pinnedBy }: EtcdView): ReportBody => ({
  title: `etcd ${version}`,
  lead: [
    [verdictPhrase(verdict.verdict), `. ${verdict.summary}`],
    ...(bump ? [[bump.summary]] : []),
  ],
  columns: ['Line', 'Pinned as', 'Releases'],
  rows: pinnedBy.map(({ project, line, uses, releases, isCurrent }) => ({
    id: `${project.name} ${releases[0]?.ref ?? ''}`,
    cells: [
      [`${project.name} ${line}`],
      [uses.join(', ')],
      [
        ...spanPhrase(releases[0]?.ref, releases.at(-1)?.ref),
        isCurrent ? ' (still its newest)' : '',
      ],
    ],
  })),
  notes: [[sentences(scan.summary, scan.rows.length > 0 && NO_VERDICT)]],
});

export function vulnerabilityReport(view: VulnerabilityView): ReportBody {
  const { record, name, kind, summary, stretches } = view;
  return {
    title: `${name} and etcd`,
    lead: [[`${summary} `, link(record.id, recordUrl(record.id))]],
    columns: ['etcd', 'A scanner', 'Built with'],
    rows: stretches.map(({ first, last, exposure, found }) => ({
      id: first,
      cells: [spanPhrase(first, last), [EXPOSURE_LABELS[exposure]], [found.join(', ')]],
    })),
    notes: kind === 'dependency' ? [[NO_VERDICT]] : [],
  };
}
