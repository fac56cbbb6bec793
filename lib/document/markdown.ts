import { printable } from '@/lib/domain/wording';
import {
  hasOptionalRows,
  plainText,
  ungrouped,
  type Phrase,
  type Report,
  type ReportBlock,
  type ReportRow,
  type Run,
} from './report';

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

function inlineMarkdown(inline: Run): string {
  const { text, style, href } =
    typeof inline === 'string' ? { text: inline, style: undefined, href: undefined } : inline;
  const oneLine = text.replace(/\s+/g, ' ');
  const escaped = style === 'code' ? codeSpan(oneLine) : oneLine.replace(/\S+/g, escapeWord);
  const styled = style === 'strong' ? `**${escaped}**` : escaped;
  return href ? `[${styled}](${destination(href)})` : styled;
}

const phrase = (parts: Phrase): string => parts.map(inlineMarkdown).join('');

/**
 * One line of a pull request's body. Prow reads the source and not the page, and takes the first
 * "```release-note" anywhere for the note, even in a code span. So no text may bring a backtick.
 */
export function markdownLine(parts: Phrase): string {
  const safe = (text: string): string => printable(text, Infinity).replaceAll('`', "'");
  return phrase(
    parts.map((run) =>
      typeof run === 'string'
        ? safe(run)
        : {
            ...run,
            text: safe(run.text),
            ...(run.href && { href: run.href.replaceAll('`', '%60') }),
          },
    ),
  );
}

const bold = (text: string): string => inlineMarkdown({ text, style: 'strong' });

const tableLine = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

function checklistItem({ cells: [item = [], ...details], done }: ReportRow): string {
  return [
    `- [${done ? 'x' : ' '}] ${phrase(item)}`,
    ...details.map((detail) => `  - ${phrase(detail)}`),
  ].join('\n');
}

/** A block's lines, and those that must stand above them. */
function linesOf(block: ReportBlock): { head: string[]; lines: string[] } {
  switch (block.kind) {
    case 'paragraph':
    case 'command':
      return { head: [], lines: [phrase(block.text)] };
    case 'checklist':
    case 'steps':
      return { head: [], lines: block.rows.map(checklistItem) };
    case 'table': {
      const { columns, rows } = block;
      return {
        head: [tableLine(columns.map(inlineMarkdown)), tableLine(columns.map(() => '---'))],
        lines: rows.map(({ cells }) => tableLine(cells.map(phrase))),
      };
    }
    case 'group':
      return { head: [], lines: [bold(plainText(block.title))] };
  }
}

/** GitHub-flavoured Markdown. What does not fit in a comment is cut by whole rows, and it says so. */
export function toMarkdown({ title, blocks, provenance, permalink }: Report): string {
  const parts = ungrouped(blocks).map((block) => ({
    ...linesOf(block),
    isRows: hasOptionalRows(block),
  }));
  let room = MARKDOWN_LIMIT - title.length - 2 * (permalink?.length ?? 0) - 2000;
  let cut = 0;
  // The sentences and the plan get their room before the rows do.
  for (const part of parts.toSorted((a, b) => Number(a.isRows) - Number(b.isRows))) {
    const fitting = part.lines.filter((line) => (room -= line.length + 2) >= 0);
    cut += part.lines.length - fitting.length;
    part.lines = fitting;
  }
  return `${[
    bold(title),
    ...parts.map(({ head, lines }) => lines.length > 0 && [...head, ...lines].join('\n')),
    cut > 0 && `${cut} more rows do not fit in a comment.`,
    phrase([provenance, ...(permalink ? [' · ', { text: 'permalink', href: permalink }] : [])]),
  ]
    .filter(Boolean)
    .join('\n\n')}\n`;
}
