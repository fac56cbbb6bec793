import type { Inline, Phrase, Report, ReportRow } from './report';

/** GitHub refuses a comment of over 65,536 characters. The rest is room for the writer's own words. */
export const MARKDOWN_LIMIT = 60_000;

/** Words that GitHub would turn into a mention, a reference, a link or an emoji. */
const LIVE_WORD = /@|#\d|gh-\d|:\/\/|www\.|:[a-z_+-]{1,40}:|[0-9a-f]{7}/i;

function codeSpan(text: string): string {
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  const padding = longest > 0 ? ' ' : '';
  // A backslash before the pipe would undo its escape and end the table cell.
  return `${fence}${padding}${text.replace(/\\?\|/g, '\\|').replace(/\\(?=\\\|)/g, '∖')}${padding}${fence}`;
}

function escapeWord(word: string): string {
  if (!LIVE_WORD.test(word)) return word.replace(/[\\`*_[\]<>|~&$#]/g, '\\$&');
  const end = /[.,;:)]$/.test(word) ? word.slice(-1) : '';
  return codeSpan(word.slice(0, word.length - end.length)) + end;
}

/** A link to an issue or pull request leaves a backlink there, unless it goes through this host. */
const withoutBacklink = (href: string): string =>
  href.replace(
    /^https:\/\/github\.com(?=\/[^/]+\/[^/]+\/(?:issues|pull|discussions)\/\d)/,
    'https://redirect.github.com',
  );

const destination = (href: string): string =>
  withoutBacklink(href).replace(
    /[\s()<>|\\]/g,
    (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );

function inlineMarkdown(inline: Inline): string {
  const { text, style, href } =
    typeof inline === 'string' ? { text: inline, style: undefined, href: undefined } : inline;
  const oneLine = text.replace(/\s+/g, ' ');
  const escaped = style === 'code' ? codeSpan(oneLine) : oneLine.replace(/\S+/g, escapeWord);
  const styled = style === 'strong' ? `**${escaped}**` : escaped;
  return href ? `[${styled}](${destination(href)})` : styled;
}

const phrase = (parts: Phrase): string => parts.map(inlineMarkdown).join('');

const tableLine = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

function checklistItem({ cells: [item = [], ...details], done }: ReportRow): string {
  return [
    `- [${done ? 'x' : ' '}] ${phrase(item)}`,
    ...details.map((detail) => `  - ${phrase(detail)}`),
  ].join('\n');
}

/** GitHub-flavoured Markdown. What does not fit in a comment is cut by whole rows, and it says so. */
export function toMarkdown({
  title,
  lead,
  plan = [],
  columns,
  rows,
  notes,
  provenance,
  permalink,
}: Report): string {
  let room = MARKDOWN_LIMIT - 2 * (permalink?.length ?? 0) - 2000;
  const whileFitting = (lines: readonly string[]): string[] => {
    const over = lines.findIndex((line) => (room -= line.length + 2) < 0);
    return over === -1 ? [...lines] : lines.slice(0, over);
  };

  const head = whileFitting([phrase([{ text: title, style: 'strong' }]), ...lead.map(phrase)]);
  const steps = whileFitting(plan.map(checklistItem)).join('\n');
  const tail = whileFitting(notes.map(phrase));
  const body = whileFitting(
    rows.map((row) => (columns ? tableLine(row.cells.map(phrase)) : checklistItem(row))),
  );
  const header =
    columns && body.length > 0
      ? [tableLine(columns.map(inlineMarkdown)), tableLine(columns.map(() => '---'))]
      : [];
  const cut =
    body.length < rows.length
      ? [`${rows.length - body.length} more rows do not fit in a comment.`]
      : [];
  const footer = phrase([
    provenance,
    ...(permalink ? [' · ', { text: 'permalink', href: permalink }] : []),
  ]);
  return `${[...head, steps, [...header, ...body].join('\n'), ...cut, ...tail, footer].filter(Boolean).join('\n\n')}\n`;
}
