import { plainText, type Phrase, type Report, type ReportBlock, type ReportRow } from './report';

const GAP = '  ';

/** Breaks text at spaces. A word that is longer than a line is cut. */
function wrapped(text: string, width: number): string[] {
  if (text.length <= width) return [text];
  const space = text.lastIndexOf(' ', width);
  const end = space > 0 ? space : width;
  return [text.slice(0, end), ...wrapped(text.slice(end).trimStart(), width)];
}

const longest = (texts: readonly string[]): number =>
  texts.reduce((most, { length }) => Math.max(most, length), 0);

/**
 * Takes room from one column at a time until the table fits. Columns that can break at a space give
 * first, and of those a wide one with few long cells.
 */
function fittedWidths(rows: readonly string[][], width: number): number[] {
  const columns = (rows[0] ?? []).map((_, at) => {
    const texts = rows.flatMap((row) => (row[at] ?? '').split('\n'));
    return { texts, width: longest(texts) };
  });
  const total = (): number =>
    columns.reduce((sum, column) => sum + column.width + GAP.length, -GAP.length);
  const costOf = (column: (typeof columns)[number]): number => {
    const cutsWord = longest(column.texts.flatMap((text) => text.split(' '))) >= column.width;
    const broken = column.texts.filter(({ length }) => length >= column.width).length;
    return ((cutsWord ? rows.length ** 2 * width : 0) + broken) / column.width;
  };
  while (total() > width) columns.reduce((a, b) => (costOf(b) < costOf(a) ? b : a)).width -= 1;
  return columns.map((column) => column.width);
}

function aligned(rows: readonly string[][], width: number): string[] {
  const widths = fittedWidths(rows, width);
  return rows.flatMap((row) => {
    const cells = row.map((cell, at) =>
      cell.split('\n').flatMap((text) => wrapped(text, widths[at] ?? 0)),
    );
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, line) =>
      cells
        .map((lines, at) => (lines[line] ?? '').padEnd(widths[at] ?? 0))
        .join(GAP)
        .trimEnd(),
    );
  });
}

/** Text after a mark such as `1. `, with its further lines indented as far. */
const marked = (mark: string, text: Phrase, width: number): string[] =>
  wrapped(plainText(text), width - mark.length).map(
    (line, at) => (at === 0 ? mark : ' '.repeat(mark.length)) + line,
  );

function itemLines({ cells }: ReportRow, mark: string, indent: number, width: number): string[] {
  return cells.flatMap((cell, at) => marked(at === 0 ? mark : ' '.repeat(indent), cell, width));
}

/** In a group, each paragraph has a `bullet`. A command is never broken, so that it can be copied. */
function linesOf(block: ReportBlock, width: number, bullet = ''): string[] {
  switch (block.kind) {
    case 'paragraph':
      return marked(bullet, block.text, width);
    case 'command':
      return marked(' '.repeat(bullet.length), block.text, Infinity);
    case 'table':
      return aligned(
        [block.columns, ...block.rows.map(({ cells }) => cells.map(plainText))],
        width,
      );
    case 'checklist':
      return block.rows.flatMap((row) => itemLines(row, `[${row.done ? 'x' : ' '}] `, 6, width));
    case 'steps':
      return block.rows.flatMap((row, at) => itemLines(row, `${at + 1}. `, 3, width));
    case 'group':
      return [
        ...marked('', block.title, width),
        ...block.blocks
          .flatMap((each) => linesOf(each, width - 2, '- '))
          .map((line) => `  ${line}`),
      ];
  }
}

/** With a `width`, cells and sentences go on in the next line where they would pass it. */
export function toTerminal({ title, blocks, provenance }: Report, width = Infinity): string {
  const isProse = (block?: ReportBlock): boolean => !block || 'text' in block;
  const lines = blocks.flatMap((block, at) => [
    ...(isProse(block) && isProse(blocks[at - 1]) ? [] : ['']),
    ...linesOf(block, width),
  ]);
  const footer = provenance ? ['', ...wrapped(provenance, width)] : [];
  return `${[...wrapped(title, width), ...lines, ...footer].join('\n')}\n`;
}
