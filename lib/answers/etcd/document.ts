import { sentences } from '@/lib/domain/wording';
import { NO_VERDICT } from '@/lib/answers/shared/scanner';
import { verdictPhrase, spanPhrase } from '@/lib/answers/shared/phrases';
import type { ReportBody } from '@/lib/document/report';
import type { EtcdView } from './etcd';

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
