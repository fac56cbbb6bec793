import { DATA_STALE, type Finding, type Verdict } from '@/lib/domain/finding';
import { onPage, type Content, type Form } from './content';
import { verdictBadge, type Inline, type Span } from './inline';

type ParagraphLook =
  'headline' | 'subtitle' | 'subheading' | 'lead-in' | 'small' | 'footnote' | 'warning' | 'empty';

export interface ListItem {
  text?: Inline;
  blocks?: Blocks;
  /** Its class names on a page. */
  look?: string;
  isCurrent?: boolean;
}

interface Step {
  title: string;
  /** Backticks mark what is typed. */
  details: readonly string[];
  /** The page that asks for the rest of the plan. */
  path: string | null;
}

/** A column's name, how to make a row's cell, and the form that has it, if only one does. */
export type Column<Row> = readonly [name: Inline, cell: (row: Row) => Inline, only?: Form];

interface SectionOptions {
  aside?: Inline;
  anchor?: string;
  /** The short forms drop a section's title, unless it is `titled` or an item of a checklist. */
  short?: 'titled' | 'to-do' | 'done';
}

interface FindingsOptions {
  /** A list folds most notes away. Groups are by the etcd patch that has the fix. */
  layout?: 'list' | 'unfolded' | 'groups';
  /** What a page says if the list is empty. */
  none?: string;
  /** A line that a page's list adds to a finding, such as who has it. */
  remarkOn?: (finding: Finding) => Inline;
}

interface TableOptions<Row> {
  /** On a phone each row is stacked, unless the table is narrow enough to fit. */
  fitsPhone?: boolean;
  isMarked?: (row: Row) => boolean;
  /** Whether the short forms leave a row out. */
  isDetail?: (row: Row) => boolean;
}

interface Grid {
  columns: Inline[];
  rows: { cells: Inline[]; isMarked: boolean }[];
}

export type Block =
  | { kind: 'paragraph'; text: Inline; look?: ParagraphLook | undefined }
  | { kind: 'verdict'; label: Span; parts: readonly Inline[] }
  | { kind: 'facts'; items: Readonly<Record<string, Inline>> }
  | { kind: 'table'; label: string; fitsPhone: boolean; gridFor: (form: Form) => Grid }
  | ({ kind: 'findings'; findings: readonly Finding[] } & FindingsOptions)
  | { kind: 'steps'; steps: readonly Step[] }
  | { kind: 'commands'; lines: readonly string[] }
  | { kind: 'list'; items: readonly ListItem[]; drawing?: { look: string; label?: string } }
  | { kind: 'fold'; summary: Inline; blocks: Blocks; isOpen?: boolean; isIndented?: boolean }
  | ({ kind: 'section'; title: Inline; blocks: Blocks } & SectionOptions)
  | { kind: 'side-by-side'; blocks: Blocks };

export type Blocks = Content<Block>;

/** An answer in words, written once for its page, for Markdown and for the terminal. */
export interface AnswerDocument {
  /** It heads the short forms. A page has its own heading, above its form. */
  title: string;
  blocks: Blocks;
}

export const paragraph = (...text: Inline[]): Block => ({ kind: 'paragraph', text });

const paragraphThatIs =
  (look: ParagraphLook) =>
  (...text: Inline[]): Block => ({ kind: 'paragraph', text, look });

export const headline = paragraphThatIs('headline');
export const subheading = paragraphThatIs('subheading');
export const leadIn = paragraphThatIs('lead-in');
export const smallPrint = paragraphThatIs('small');
export const footnote = paragraphThatIs('footnote');
export const warning = paragraphThatIs('warning');

/** The line below a page's heading. */
export const subtitle = (...text: Inline[]): Blocks => onPage(paragraphThatIs('subtitle')(text));

/** What a page shows in place of an empty table or list. */
export const empty = (...text: Inline[]): Blocks => onPage(paragraphThatIs('empty')(text));

/** The label and the sentences that come before the evidence. */
export const verdict = (label: Verdict | Span, ...parts: Inline[]): Block => ({
  kind: 'verdict',
  label: typeof label === 'string' ? verdictBadge(label) : label,
  parts,
});

/** Terms and their values. One whose value is empty is left out. */
export const facts = (items: Readonly<Record<string, Inline>>): Block => ({ kind: 'facts', items });

/** Each row's first cell is its header. A table without rows is left out. */
export function table<Row>(
  label: string,
  rows: readonly Row[],
  columns: readonly (Column<NoInfer<Row>> | false)[],
  { fitsPhone = false, isMarked = () => false, isDetail = () => false }: TableOptions<Row> = {},
): Blocks {
  const gridFor = (form: Form): Grid => {
    const shown = columns
      .filter((column) => column !== false)
      .filter(([, , only = form]) => only === form);
    return {
      columns: shown.map(([name]) => name),
      rows: rows
        .filter((row) => form === 'page' || !isDetail(row))
        .map((row) => ({
          cells: shown.map(([, cell]) => cell(row)),
          isMarked: isMarked(row),
        })),
    };
  };
  return rows.length > 0 && { kind: 'table', label, fitsPhone, gridFor };
}

/** A page or a report tells of old data once, so no list of findings does. */
export const isListed = ({ id }: Finding): boolean => id !== DATA_STALE;

export function findings(all: readonly Finding[], options: FindingsOptions = {}): Blocks {
  const listed = all.filter(isListed);
  return (listed.length > 0 || options.none) && { kind: 'findings', findings: listed, ...options };
}

/** A plan: a numbered list, and in Markdown a checklist. */
export const steps = (plan: readonly Step[]): Blocks =>
  plan.length > 0 && { kind: 'steps', steps: plan };

export const commands = (lines: readonly string[]): Blocks =>
  lines.length > 0 && { kind: 'commands', lines };

export const list = (items: readonly Inline[]): Blocks =>
  items.length > 0 && { kind: 'list', items: items.map((text) => ({ text })) };

/** An ordered list that the style sheet draws, such as the stops of an upgrade. */
export const drawing = (
  look: 'progress' | 'path' | 'inheritance',
  items: readonly ListItem[],
  label?: string,
): Blocks => onPage({ kind: 'list' as const, items, drawing: { look, ...(label && { label }) } });

/** The short forms have only its summary. */
export const fold = (
  summary: Inline,
  blocks: Blocks,
  options: { isOpen?: boolean; isIndented?: boolean } = {},
): Block => ({ kind: 'fold', summary, blocks, ...options });

/** A page leaves out a section that has nothing in it. */
export const section = (title: Inline, blocks: Blocks, options: SectionOptions = {}): Block => ({
  kind: 'section',
  title,
  blocks,
  ...options,
});

export const sideBySide = (...blocks: Blocks[]): Block => ({ kind: 'side-by-side', blocks });
