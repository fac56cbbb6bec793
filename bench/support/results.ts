export interface Result {
  work: string;
  /** The figures that `value` comes from. */
  figures: string;
  value: number;
  unit: '×' | '× faster' | '%' | ' MB';
  target: { atLeast: number } | { atMost: number };
}

export const passes = ({ value, target }: Result): boolean =>
  'atLeast' in target ? value >= target.atLeast : value <= target.atMost;

const rounded = (value: number): string => String(Number(value.toPrecision(3)));

const duration = (ms: number): string =>
  ms < 1000 ? `${rounded(ms)} ms` : `${rounded(ms / 1000)} s`;

export const megabytes = (bytes: number): string => `${rounded(bytes / 1e6)} MB`;

export const against = (ms: number, otherMs: number): string =>
  `${duration(ms)} against ${duration(otherMs)}`;

/** A time that may be at most so many times another. */
export const ratio = (work: string, ms: number, otherMs: number, atMost: number): Result => ({
  work,
  figures: against(ms, otherMs),
  value: ms / otherMs,
  unit: '×',
  target: { atMost },
});

function cellsOf(result: Result): string[] {
  const { work, figures, value, unit, target } = result;
  const bound = 'atLeast' in target ? `≥ ${target.atLeast}` : `≤ ${target.atMost}`;
  return [work, figures, rounded(value) + unit, bound + unit, passes(result) ? 'pass' : 'MISS'];
}

/** Markdown that also reads well in a terminal. */
export function toTable(results: readonly Result[]): string {
  const heading = ['work', 'figures', 'result', 'target', 'met'];
  const rows = results.map(cellsOf);
  const widths = heading.map((title, at) =>
    Math.max(title.length, ...rows.map((row) => row[at]?.length ?? 0)),
  );
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`)
    .join('\n');
}
