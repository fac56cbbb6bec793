import { pullRequestUrl } from '@/lib/domain/links';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { recordUrl, vulnerabilityName } from '@/lib/domain/vulnerability';
import { counted, formatDay, listed } from '@/lib/domain/wording';
import {
  code,
  joined,
  link,
  type Phrase,
  type Report,
  type ReportRow,
} from '@/lib/document/report';
import type { ReleaseNotes } from '@/lib/answers/shared/bump-contents';
import type { Draft } from './drafts';
import type { FixCheck } from './fix-versions';

export interface Review {
  /** Stable releases past the catalogue's review. */
  releases: ReleaseNotes[];
  /** Records about etcd itself whose ids the catalogue lacks. */
  records: { id: string; aliases: string[]; summary: string | null; fixed: string[] }[];
  fixes: FixCheck[];
  drafts: Draft[];
  /** What could not be checked. */
  gaps: string[];
}

const differing = ({ fixes }: Review): FixCheck[] =>
  fixes.filter(({ result }) => result === 'differs');

export const isBehind = (review: Review): boolean =>
  review.releases.length + review.records.length + differing(review).length > 0;

export function summaryOf(review: Review): string {
  const { releases, records, gaps } = review;
  const counts = [
    [releases.length, 'release past its review', 'releases past its review'],
    [records.length, 'record that it lacks', 'records that it lacks'],
    [differing(review).length, 'fix version that git disputes', 'fix versions that git disputes'],
  ] as const;
  const found = counts.flatMap(([count, one, many]) =>
    count > 0 ? counted(count, one, many) : [],
  );
  if (found.length > 0) return `The catalogue is behind: ${listed(found)}.`;
  return gaps.length > 0
    ? 'Nothing was found, but not everything could be checked.'
    : 'The catalogue has caught up with every etcd release and record.';
}

const releaseRow = ({ version, date, url, entries }: ReleaseNotes): ReportRow => ({
  id: version,
  cells: [
    ['etcd ', code(version, url), ` (${formatDay(date)}) is not reviewed`],
    ...(entries?.map(({ section, text, pulls }): Phrase => [
      `${section ? `${section}: ` : ''}${text ?? 'An entry whose text is not in the bundled data'} `,
      ...joined(pulls.map((pull) => link(`#${pull}`, pullRequestUrl(ETCD_REPOSITORY, pull)))),
    ]) ?? [['No changelog section was read for it.']]),
  ],
});

const recordRow = (record: Review['records'][number]): ReportRow => ({
  id: record.id,
  cells: [
    [code(vulnerabilityName(record), recordUrl(record.id)), ' is reported, not reviewed'],
    ...(record.summary ? [[record.summary]] : []),
    [`Ids: ${[record.id, ...record.aliases].join(', ')}`],
    [record.fixed.length > 0 ? `Fixed in ${listed(record.fixed)}` : 'No fix was found'],
  ],
});

const fixRow = ({ advisory, fixed, traced }: FixCheck): ReportRow => ({
  id: `${advisory} ${fixed}`,
  cells: [
    [code(advisory), ` says fixed in ${fixed}, but what it cites is first in ${listed(traced)}`],
  ],
});

function fixNotes({ fixes }: Review): Phrase[] {
  if (fixes.length === 0) return [];
  const confirmed = fixes.filter(({ result }) => result === 'confirmed');
  const untraced = [
    ...new Set(fixes.filter(({ result }) => result === 'untraced').map(({ advisory }) => advisory)),
  ];
  return [
    [
      `Git confirms ${confirmed.length} of the catalogue's ${counted(fixes.length, 'fix version')}.`,
    ],
    ...(untraced.length > 0
      ? [
          [
            'It has nothing that these cite for some of theirs: ',
            ...joined(untraced.map((id) => code(id))),
            '.',
          ],
        ]
      : []),
  ];
}

export const reviewReport = (review: Review): Report => ({
  title: 'Review of the advisory catalogue',
  lead: [[summaryOf(review)], ...review.gaps.map((gap) => [`Not checked: ${gap}`])],
  columns: null,
  rows: [
    ...review.records.map(recordRow),
    ...differing(review).map(fixRow),
    ...review.releases.map(releaseRow),
  ],
  notes: [
    ...fixNotes(review),
    ...review.drafts.map(({ file, isWritten }): Phrase =>
      isWritten ? ['Drafted ', code(file)] : [code(file), ' exists, and was left as it is.'],
    ),
  ],
  provenance:
    "Entries are from etcd's changelogs (Apache 2.0), and records from the Go vulnerability database (CC BY 4.0).",
  permalink: null,
});
