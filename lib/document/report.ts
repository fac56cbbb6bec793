/** A run of text. Whatever it holds is shown as text, never read as markup. */
export type Inline = string | { text: string; style?: 'code' | 'strong'; href?: string };

export type Phrase = Inline[];

export interface ReportRow {
  id: string;
  cells: Phrase[];
  /** In a checklist: whether the item is ticked. */
  done?: boolean;
}

/** An answer for pasting elsewhere. It renders as Markdown, as terminal text and as a preview. */
export interface Report {
  title: string;
  lead: Phrase[];
  /** Steps to take, as a checklist above the rows. */
  plan?: ReportRow[];
  /** Null makes the rows a checklist: the first cell is the item, the others go under it. */
  columns: string[] | null;
  rows: ReportRow[];
  notes: Phrase[];
  /** How old the data is. */
  provenance: string;
  permalink: string | null;
}

export type ReportBody = Omit<Report, 'provenance' | 'permalink'>;

/** Turns a page's path into a full link that stays true. */
export type Permalinker = (path: string) => string;

export const code = (text: string, href?: string | null): Inline => ({
  text,
  style: 'code',
  ...(href && { href }),
});
export const strong = (text: string): Inline => ({ text, style: 'strong' });
export const link = (text: string, href: string): Inline => ({ text, href });

export const joined = (items: readonly Inline[], separator = ', '): Phrase =>
  items.flatMap((item, at) => (at === 0 ? [item] : [separator, item]));

export const plainText = (phrase: Phrase): string =>
  phrase.map((inline) => (typeof inline === 'string' ? inline : inline.text)).join('');
