import { runsOf } from '@/lib/domain/collections';
import type { MemberSighting } from './sighting';

/** Rows that follow one another are one table, and so one cluster. A lone row may be anyone's peer. */
export function inTables(
  text: string,
  row: RegExp,
  read: (cells: (string | undefined)[], peers: string | null) => MemberSighting,
): MemberSighting[] {
  let [table, end] = [0, 0];
  const rows = [...text.matchAll(row)].map((match) => {
    // Between two rows lie the rest of the first, and at most a rule.
    if (/\n[^\n]*[a-z][^\n]*\n|\n\s*\n/i.test(text.slice(end, match.index).slice(0, 2000))) table++;
    end = match.index + match[0].length;
    return { table, cells: match.slice(1) };
  });
  return runsOf(rows, (each) => String(each.table)).flatMap((run) =>
    run.map(({ cells }) => read(cells, run.length > 1 ? `table ${run[0].cells.join()}` : null)),
  );
}
