import {
  fold,
  footnote,
  leadIn,
  list,
  paragraph,
  smallPrint,
  type Block,
  type Blocks,
} from '@/lib/document/blocks';
import {
  code,
  detail,
  joined,
  link,
  muted,
  outside,
  unbroken,
  unknown,
  type Inline,
  type Span,
} from '@/lib/document/inline';
import { etcdLink } from '@/lib/document/values';
import { groupBy, unique } from '@/lib/domain/collections';
import type { ChangelogEntry } from '@/lib/domain/etcd-build';
import { paths, pullRequestUrl } from '@/lib/domain/links';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { isOlder } from '@/lib/domain/version';
import { vulnerabilityName, type Vulnerability } from '@/lib/domain/vulnerability';
import { counted, formatDay } from '@/lib/domain/wording';
import { FactIndex } from '@/lib/rules/fact-index';
import {
  bumpContents,
  countEntries,
  type BumpContents,
  type BumpSummary,
  type ReleaseNotes,
} from './bump-contents';
import { moduleName, NO_VERDICT, OWN_BUILD, type ScannerRow } from './scanner';

/** A page may hold several bumps, so a long one is left to the etcd version's page. */
const MOST_ITEMS = 80;

export const vulnerabilityLink = (record: Pick<Vulnerability, 'id' | 'aliases'>): Span =>
  unbroken(link(code(vulnerabilityName(record)), paths.vulnerability(record.id)));

export const etcdPulls = (numbers: readonly number[]): Inline =>
  joined(numbers.map((number) => outside(`#${number}`, pullRequestUrl(ETCD_REPOSITORY, number))));

function entryBlocks(entries: readonly ChangelogEntry[] | null): Blocks {
  if (entries === null) return paragraph(unknown('No changelog section has been read for it.'));
  if (entries.length === 0) return paragraph(muted('Its changelog lists nothing.'));
  if (entries.some(({ text }) => text !== null))
    return list(
      entries.map((entry) => [
        entry.section && muted(`${entry.section}: `),
        entry.text,
        ' ',
        etcdPulls(entry.pulls),
      ]),
    );
  const pulls = unique(entries.flatMap((entry) => entry.pulls));
  return paragraph(
    counted(entries.length, 'entry', 'entries'),
    pulls.length > 0 && [': ', etcdPulls(pulls)],
  );
}

/** etcd's own words, as text, for each of these releases. */
export const changelogBlocks = (releases: readonly ReleaseNotes[]): Blocks => [
  releases.map(({ version, date, url, entries, clientFiles }) => [
    leadIn(etcdLink(version), ' ', detail(formatDay(date), ' · ', outside('changelog', url))),
    entryBlocks(entries),
    clientFiles.length > 0 && smallPrint('Client code changed: ', code(clientFiles.join(', '))),
  ]),
  footnote(
    'The entries are from the changelog of etcd-io/etcd (Apache 2.0).',
    releases.some(({ entries }) => entries?.some(({ text }) => text === null)) &&
      ' The bundled data has only their pull requests; an ingest reads their text.',
  ),
];

const byModule = (title: string, rows: readonly ScannerRow[]): Blocks =>
  rows.length > 0 && [
    leadIn(title),
    list(
      [...groupBy(rows, ({ module }) => module)].map(([module, own]) => [
        `${moduleName(module)}: `,
        joined(own.map(vulnerabilityLink)),
      ]),
    ),
  ];

export const bumpDetails = ({ releases, cleared, added }: BumpContents): Blocks => [
  changelogBlocks(releases),
  byModule('A scanner stops reporting', cleared),
  byModule('A scanner starts reporting', added),
  cleared.length + added.length > 0 && footnote(`${NO_VERDICT} ${OWN_BUILD}`),
];

function foldedBump(index: FactIndex, bump: BumpSummary): Block {
  const { from, to, summary } = bump;
  if (!index.etcdRelease(from) || !index.etcdRelease(to)) return paragraph(summary);
  const contents = bumpContents(index, bump);
  const { releases, cleared, added } = contents;
  const isShort = countEntries(releases) + cleared.length + added.length <= MOST_ITEMS;
  const [older, newer] = isOlder(from, to) ? [from, to] : [to, from];
  const whole = smallPrint(
    !isShort && `That is too much to list here. ${NO_VERDICT} `,
    link(`All that etcd ${newer} has changed since ${older} →`, paths.etcdSince(newer, older)),
  );
  return fold(summary, [isShort && bumpDetails(contents), whole], { isIndented: true });
}

/** What each move between two etcd versions brings, folded under one line. */
export const bumpFolds = (index: FactIndex, bumps: readonly BumpSummary[]): Blocks =>
  bumps.map((bump) => foldedBump(index, bump));
