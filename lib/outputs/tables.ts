import { readStatusRows } from './endpoint-status';
import { readMemberRows } from './member-list';
import type { Sighting } from './sighting';
import { withSize } from './size';

const readRows = (text: string): Sighting[] => [...readStatusRows(text), ...readMemberRows(text)];

const isRow = (line: string): boolean => /^[\s>`]{0,40}[|│]/.test(line);
const isRule = (line: string | undefined): boolean => /[+├└┼][-─]{3}/.test(line ?? '');

/** What etcdctl prints of a status that no endpoint gave. */
const EMPTY_TABLE = / ENDPOINT [^\n]{0,600}(?:\n[^\na-z]{0,40}[-─]{3}[^\na-z]{0,2000}){2}$/im;

/**
 * The rows of etcdctl's status and member list. It draws a rule above and below the rows of a table, so
 * rows that lack one went through `head`, `tail` or `grep`, and at least one more is taken to be lost.
 */
export function readTables(text: string): Sighting[] {
  if (!/[|│]/.test(text)) return readRows(text);
  const lines = text.split('\n');
  const cut: Sighting[] = [];
  let above: string | undefined;
  for (let at = 0; at < lines.length; at++) {
    const start = at;
    while (isRow(lines[at] ?? '') || (at > start && lines[at]?.trim() === '')) at++;
    if (at > start && !(isRule(above) && isRule(lines[at]))) {
      const rows = readRows(lines.slice(start, at).join('\n'));
      for (const row of withSize(rows, { count: rows.length + 1, source: 'cut' })) cut.push(row);
      lines.fill('', start, at);
    }
    if (lines[at]?.trim()) above = lines[at];
  }
  const empty: Sighting[] = EMPTY_TABLE.test(text) ? [{ kind: 'unread' }] : [];
  return [...readRows(lines.join('\n')), ...cut, ...empty];
}
