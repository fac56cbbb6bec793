import type { Level, Verdict } from '@/lib/domain/finding';
import { LEVEL_LABELS, VERDICT_LABELS } from '@/lib/domain/wording';
import { inShort, onPage, type Content } from './content';

/** The colour and the mark of a label. */
export type Tone = Verdict | Level;

/** The short forms know only `code` and `strong`, and print the others as plain text. */
export type Style =
  | 'code'
  | 'strong'
  | 'muted'
  | 'detail'
  | 'unknown'
  | 'warning'
  | 'flag'
  | 'unbroken'
  | 'line'
  | 'remark'
  | 'spoken';

export interface Span {
  text: Inline;
  style?: Style;
  tone?: Tone;
  /** Shown when the pointer rests on it. */
  hint?: string;
  /** A page of this site. */
  path?: string;
  /** Markdown has the link to `path` too. */
  isShared?: boolean;
  /** The id of a finding, which links to its advisory if it has one. */
  advisory?: string;
  /** A section of the same page. */
  anchor?: string;
  /** Another website. A page prefers `path`, if it has both. */
  href?: string;
}

/** Words. Whatever a string holds is shown as text, and never read as markup. */
export type Inline = Content<string | Span>;

const styled =
  (style: Style) =>
  (...text: Inline[]): Span => ({ text, style });

export const code = styled('code');
export const strong = styled('strong');
export const muted = styled('muted');
export const detail = styled('detail');
export const unbroken = styled('unbroken');
export const ownLine = styled('line');
/** What is not known, styled so that it cannot be taken for a value. */
export const unknown = styled('unknown');
/** A word that stands out as a fault, such as "lost". */
export const flag = styled('flag');

export const badge = (tone: Tone, text: string): Span => ({ text, tone });

export const verdictBadge = (verdict: Verdict): Span => badge(verdict, VERDICT_LABELS[verdict]);

export const levelBadge = (level: Level): Span => badge(level, LEVEL_LABELS[level]);

/** Small print below a value on a page, and in brackets after it in the short forms. */
export const remark = (...text: Inline[]): Inline => [
  onPage(' ', styled('remark')(text)),
  inShort(' (', text, ')'),
];

const spanOf = (text: string | Span): Span => (typeof text === 'string' ? { text } : text);

/** A link to a page of this site. Permalinks are long, so Markdown has only the words. */
export const link = (text: string | Span, path: string | null): Span => ({
  ...spanOf(text),
  ...(path && { path }),
});

/** A link to a page of this site that Markdown has too, as a permalink. */
export const sharedLink = (text: string | Span, path: string | null): Span => ({
  ...link(text, path),
  isShared: true,
});

/** A link to another website. Bundled facts may have no address, and then it is only text. */
export const outside = (text: string | Span, href: string | null | undefined): Span => ({
  ...spanOf(text),
  ...(href && { href }),
});

export const joined = (items: readonly Inline[], separator = ', '): Inline =>
  items.filter(Boolean).map((item, at) => [at > 0 && separator, item]);

/** A line each on a page, and one line in the short forms. */
export const stacked = (items: readonly Inline[]): Inline => [
  onPage(items.map((item) => item && ownLine(item))),
  inShort(joined(items, '; ')),
];

export const codeList = (items: readonly string[]): Inline =>
  joined(items.map((item) => code(item)));

/** Text in which backticks mark what is typed. */
export const withCode = (text: string): Inline =>
  text.split('`').map((part, at) => (at % 2 === 1 ? code(part) : part));
