import { etcdPulls } from '@/lib/answers/shared/bump-blocks';
import type { ReleaseNotes } from '@/lib/answers/shared/bump-contents';
import { list, paragraph, section, type Block, type Blocks } from '@/lib/document/blocks';
import { code, codeList, outside, type Inline } from '@/lib/document/inline';
import type { Report } from '@/lib/document/report';
import { shorten } from '@/lib/document/shorten';
import { unique } from '@/lib/domain/collections';
import { recordUrl, vulnerabilityName } from '@/lib/domain/vulnerability';
import { counted, formatDay, listed } from '@/lib/domain/wording';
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

const toDo = (item: Inline, details: Inline[] = []): Block =>
  section(item, list(details), { short: 'to-do' });

const releaseItem = ({ version, date, url, entries }: ReleaseNotes): Block =>
  toDo(
    ['etcd ', outside(code(version), url), ` (${formatDay(date)}) is not reviewed`],
    entries?.map((entry) => [
      entry.section && `${entry.section}: `,
      `${entry.text ?? 'An entry whose text is not in the bundled data'} `,
      etcdPulls(entry.pulls),
    ]) ?? ['No changelog section was read for it.'],
  );

const recordItem = (record: Review['records'][number]): Block =>
  toDo(
    [outside(code(vulnerabilityName(record)), recordUrl(record.id)), ' is reported, not reviewed'],
    [
      record.summary,
      `Ids: ${[record.id, ...record.aliases].join(', ')}`,
      record.fixed.length > 0 ? `Fixed in ${listed(record.fixed)}` : 'No fix was found',
    ],
  );

const fixItem = ({ advisory, fixed, traced }: FixCheck): Block =>
  toDo([
    code(advisory),
    ` says fixed in ${fixed}, but what it cites is first in ${listed(traced)}`,
  ]);

function fixNotes({ fixes }: Review): Blocks {
  const confirmed = fixes.filter(({ result }) => result === 'confirmed');
  const untraced = unique(
    fixes.filter(({ result }) => result === 'untraced').map(({ advisory }) => advisory),
  );
  return [
    fixes.length > 0 &&
      paragraph(
        `Git confirms ${confirmed.length} of the catalogue's ${counted(fixes.length, 'fix version')}.`,
      ),
    untraced.length > 0 &&
      paragraph('It has nothing that these cite for some of theirs: ', codeList(untraced), '.'),
  ];
}

export function reviewReport(review: Review): Report {
  const blocks = [
    paragraph(summaryOf(review)),
    review.gaps.map((gap) => paragraph(`Not checked: ${gap}`)),
    review.records.map(recordItem),
    differing(review).map(fixItem),
    review.releases.map(releaseItem),
    fixNotes(review),
    review.drafts.map(({ file, isWritten }) =>
      paragraph(
        isWritten ? ['Drafted ', code(file)] : [code(file), ' exists, and was left as it is.'],
      ),
    ),
  ];
  const provenance =
    "Entries are from etcd's changelogs (Apache 2.0), and records from the Go vulnerability database (CC BY 4.0).";
  return shorten(
    { title: 'Review of the advisory catalogue', blocks },
    { provenance, permalink: null },
  );
}
