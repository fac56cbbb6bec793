import { stringify } from 'csv-stringify/sync';

/** A cell that a spreadsheet would run as a formula gets a leading apostrophe. */
export function toCsv<T>(
  items: readonly T[],
  columns: Record<string, (item: T) => unknown>,
): string {
  const rows = items.map((item) => Object.values(columns).map((cell) => cell(item)));
  const options = { escape_formulas: true, record_delimiter: 'windows' };
  return stringify([Object.keys(columns), ...rows], options);
}
