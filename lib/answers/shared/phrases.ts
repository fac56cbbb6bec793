import {
  code,
  joined,
  strong,
  type Inline,
  type Phrase,
  type ReportRow,
} from '@/lib/document/report';
import { uniqueBy } from '@/lib/domain/collections';
import type { Finding, Verdict } from '@/lib/domain/finding';
import { LEVEL_LABELS, VERDICT_LABELS } from '@/lib/domain/wording';

export const verdictPhrase = (verdict: Verdict): Inline =>
  verdict === 'known-bad' ? strong(VERDICT_LABELS[verdict]) : VERDICT_LABELS[verdict];

export const versionPhrase = (version: string | null | undefined, href?: string | null): Inline =>
  version ? code(version, href) : 'could not read';

/** Makes a label a title. Names such as etcd and kube-apiserver keep their lower case. */
export const capitalized = (text: string): string =>
  text.replace(/^(?!etcd|kube)[a-z]/, (initial) => initial.toUpperCase());

export const FINDING_COLUMNS = ['Level', 'Finding', 'Detail'];

/** A finding's message without the advisory's title, where its label has just said that. */
export const detailOf = ({ label, message }: Finding): string =>
  message.startsWith(`${label}. `) ? message.slice(label.length + 2) : message;

/** The id is what `--accept` takes, so it follows the words. */
const idPhrase = ({ id }: Finding): Phrase => [' (', code(id), ')'];

/** A finding's label, then its id. */
export const titlePhrase = (finding: Finding): Phrase => [
  capitalized(finding.label),
  ...idPhrase(finding),
];

export const findingRow = (finding: Finding, at: number): ReportRow => {
  const { id, level, label } = finding;
  return {
    id: `${id} ${at}`,
    cells: [
      [level === 'known-bad' ? strong(LEVEL_LABELS[level]) : LEVEL_LABELS[level]],
      [capitalized(label)],
      [detailOf(finding), ...idPhrase(finding)],
    ],
  };
};

export const codeList = (items: readonly string[]): Phrase =>
  joined(items.map((item) => code(item)));

/** Short forms leave notes out, except those about what can stop etcd from starting after a move. */
export const worthTelling = (findings: readonly Finding[]): Finding[] =>
  findings.filter(
    ({ id, level, about }) =>
      level !== 'note' || about === 'upgrade' || id === 'flags-refused-later',
  );

/** The labels of the findings worth telling, each once. Give `withIds` if nothing else details them. */
export function findingNames(
  findings: readonly Finding[],
  { none = 'nothing', withIds = false } = {},
): Phrase {
  const names = uniqueBy(worthTelling(findings), ({ id }) => id).flatMap((finding, at) => [
    `${at > 0 ? '; ' : ''}${finding.label}`,
    ...(withIds ? idPhrase(finding) : []),
  ]);
  return names.length > 0 ? names : [none];
}

/** One line for each finding worth telling. */
export const findingNotes = (findings: readonly Finding[]): Phrase[] =>
  worthTelling(findings).map((finding) => [
    `${LEVEL_LABELS[finding.level]}: `,
    ...titlePhrase(finding),
    `. ${detailOf(finding)}`,
  ]);

export const shellText = (shell: boolean | null | undefined): string =>
  typeof shell === 'boolean' ? (shell ? 'has /bin/sh' : 'no /bin/sh') : 'not inspected';

export const spanPhrase = (first = '', last = ''): Phrase =>
  first === last ? [code(first)] : [code(first), ' to ', code(last)];
