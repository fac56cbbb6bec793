/** A run of text. Whatever it holds is shown as text, never read as markup. */
export type Run = string | { text: string; style?: 'code' | 'strong'; href?: string };

export type Phrase = Run[];

export interface ReportRow {
  /** In a checklist or a plan, the first is the item and the others go under it. */
  cells: Phrase[];
  done?: boolean;
}

export type ReportBlock =
  | { kind: 'paragraph' | 'command'; text: Phrase }
  | { kind: 'table'; columns: string[]; rows: ReportRow[] }
  | { kind: 'checklist' | 'steps'; rows: ReportRow[] }
  | { kind: 'group'; title: Phrase; blocks: ReportBlock[] };

export interface Signature {
  /** How old the data is. */
  provenance: string;
  permalink: string | null;
}

/** A document without its detail, as plain data. It prints as Markdown, as terminal text and as a preview. */
export interface Report extends Signature {
  title: string;
  blocks: ReportBlock[];
}

/** The matrix's report as the API gives it for `format=report`: one table between paragraphs. */
export interface TableReport extends Signature {
  title: string;
  lead: Phrase[];
  columns: string[];
  rows: (ReportRow & { id: string })[];
  notes: Phrase[];
}

export function tableAsReport({ lead, columns, rows, notes, ...rest }: TableReport): Report {
  const paragraphOf = (text: Phrase): ReportBlock => ({ kind: 'paragraph', text });
  const tables = rows.length > 0 ? [{ kind: 'table' as const, columns, rows }] : [];
  return { ...rest, blocks: [...lead.map(paragraphOf), ...tables, ...notes.map(paragraphOf)] };
}

/** Turns a page's path into a full link that stays true. */
export type Permalinker = (path: string) => string;

export const plainText = (phrase: Phrase): string =>
  phrase.map((run) => (typeof run === 'string' ? run : run.text)).join('');

/** The blocks in order, each group followed by its own. */
export const ungrouped = (blocks: readonly ReportBlock[]): ReportBlock[] =>
  blocks.flatMap((block) => (block.kind === 'group' ? [block, ...ungrouped(block.blocks)] : block));

/** A reader may leave out the rows of a table or a checklist, but not the steps of a plan. */
export const hasOptionalRows = (block: ReportBlock): block is ReportBlock & { rows: ReportRow[] } =>
  block.kind === 'table' || block.kind === 'checklist';

export const optionalRows = ({ blocks }: Report): ReportRow[] =>
  blocks.filter(hasOptionalRows).flatMap(({ rows }) => rows);

export const withoutRows = (report: Report, left: ReadonlySet<ReportRow>): Report => ({
  ...report,
  blocks: report.blocks.flatMap((block) => {
    if (!('rows' in block)) return block;
    const rows = block.rows.filter((row) => !left.has(row));
    return rows.length > 0 ? { ...block, rows } : [];
  }),
});
