import { plainText, type Report } from './report';

const GAP = '  ';

/** Breaks text at spaces. A word that is longer than a line is cut. */
export function wrapped(text: string, width: number): string[] {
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

/** With a `width`, cells and sentences go on in the next line where they would pass it. */
export function toTerminal(
  { title, lead, plan = [], columns, rows, notes, provenance }: Report,
  width = Infinity,
): string {
  const texts = rows.map(({ cells }) => cells.map(plainText));
  const checklist = texts.flatMap(([item = '', ...details], at) => [
    `[${rows[at]?.done ? 'x' : ' '}] ${item}`,
    ...details.map((detail) => `      ${detail}`),
  ]);
  const body = columns && rows.length > 0 ? aligned([columns, ...texts], width) : checklist;
  const sections = [
    [title, ...lead.map(plainText)],
    plan.flatMap(({ cells }, at) =>
      cells.map((cell, part) => `${part === 0 ? `${at + 1}.` : '  '} ${plainText(cell)}`),
    ),
    body,
    notes.map(plainText),
    provenance ? [provenance] : [],
  ];
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.flatMap((line) => wrapped(line, width)).join('\n'))
    .join('\n\n')}\n`;
}
