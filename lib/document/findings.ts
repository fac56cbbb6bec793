import { uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { counted, LEVEL_LABELS, sentences } from '@/lib/domain/wording';
import { findings, isListed, paragraph, section, table, type Block, type Blocks } from './blocks';
import { inShort, onPage } from './content';
import { code, joined, levelBadge, muted, unknown, type Inline } from './inline';

/** Makes a label a title. Names such as etcd and kube-apiserver keep their lower case. */
export const capitalized = (text: string): string =>
  text.replace(/^(?!etcd|kube)[a-z]/, (initial) => initial.toUpperCase());

/** A finding's message without the advisory's title, where its label has just said that. */
export function detailOf({ label, message }: Finding): string {
  // An upgrade rule names its move in brackets after the title.
  const [opening, move] = /^(?: \((etcd [^)]*)\))?\. /.exec(message.slice(label.length)) ?? [];
  if (!opening || !message.startsWith(label)) return message;
  return sentences(move && `${move}.`, message.slice(label.length + opening.length));
}

/** The id is what `--accept` takes, so it follows the words. */
const idAfter = ({ id }: Finding): Inline => [' (', code(id), ')'];

/** A finding's label, then its id. */
export const findingTitle = (finding: Finding): Inline => [
  capitalized(finding.label),
  idAfter(finding),
];

export const findingLine = (finding: Finding): Inline => [
  `${LEVEL_LABELS[finding.level]}: `,
  findingTitle(finding),
  `. ${detailOf(finding)}`,
];

const NOTES_TO_ACT_ON = [
  'flags-refused-later',
  'client-modules-differ',
  'client-needs-newer-modules',
];

/** Short forms leave notes out, except those about what can stop etcd from starting after a move. */
export const worthTelling = (all: readonly Finding[]): Finding[] =>
  all
    .filter(isListed)
    .filter(
      ({ id, level, about }) =>
        level !== 'note' || about === 'upgrade' || NOTES_TO_ACT_ON.includes(id),
    );

/**
 * The labels of the findings worth telling, each once. A page counts the rest. Give `withIds` if
 * nothing else in the short forms details them.
 */
export function findingNames(
  all: readonly Finding[],
  { none = 'nothing', withIds = false } = {},
): Inline {
  const told = uniqueBy(worthTelling(all), ({ id }) => id);
  const notes = uniqueBy(all.filter(isListed), ({ id }) => id).length - told.length;
  const names = told.map((finding) => [
    { text: finding.label, advisory: finding.id },
    withIds && inShort(idAfter(finding)),
  ]);
  const minor = notes > 0 && counted(notes, 'minor or conditional issue');
  if (told.length === 0) return minor ? [onPage(`only ${minor}`), inShort(none)] : none;
  return [joined(names, '; '), minor && onPage(muted(` (and ${minor})`))];
}

/** On a page, all of them by their fixes. In the short forms, `rows` as a table. */
export const groupedFindings = (all: readonly Finding[], rows: readonly Finding[]): Blocks => [
  onPage(findings(all, { layout: 'groups', none: 'No findings.' })),
  inShort(
    table('Findings', rows, [
      ['Level', ({ level }) => levelBadge(level)],
      ['Finding', ({ label }) => capitalized(label)],
      ['Detail', (finding) => [detailOf(finding), idAfter(finding)]],
    ]),
  ),
];

export const gapLines = (gaps: readonly string[]): Blocks =>
  gaps.map((gap) => paragraph(unknown(gap)));

/** The side checks that an answer could not make. */
export const gapsSection = (gaps: readonly string[]): Block =>
  section('Not checked', gapLines(gaps));

/** Names a source: `etcd#13766` for a thread on GitHub, and otherwise its file or its host. */
export function sourceName(href: string): string {
  const { hostname, pathname } = new URL(href);
  const [, , repository = '', kind = '', ...rest] = pathname.split('/');
  if (hostname !== 'github.com') return hostname;
  if (kind === 'issues' || kind === 'pull') return `${repository}#${rest[0] ?? ''}`;
  return kind === 'commit'
    ? `${repository}@${rest[0]?.slice(0, 7) ?? ''}`
    : (rest.at(-1) ?? repository);
}
