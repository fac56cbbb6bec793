import type { ReactNode } from 'react';
import { runsOf } from '@/lib/domain/collections';
import { osOf, platformClass } from './cells';

/** The key to a column, under its name. */
export const Hints = ({ hints }: { hints: readonly string[] }): ReactNode =>
  hints.map((hint) => (
    <span key={hint} className="reason">
      {` ${hint}`}
    </span>
  ));

/** The upper of the two header rows, where each operating system spans its architectures. */
export const SystemHeaders = ({
  columns,
  lead = '',
  hints = [],
}: {
  columns: readonly string[];
  lead?: string;
  hints?: readonly string[];
}): ReactNode =>
  runsOf(columns, osOf).map((run, at) => (
    <th key={run[0]} colSpan={run.length} scope="colgroup" className="centred system edged">
      {(at === 0 ? lead : '') + osOf(run[0])}
      {at === 0 && <Hints hints={hints} />}
    </th>
  ));

export const ArchitectureHeaders = ({
  columns,
  detail,
}: {
  columns: readonly string[];
  detail?: (column: string) => string;
}): ReactNode =>
  columns.map((column, at) => (
    <th key={column} scope="col" className={platformClass(columns, at)} abbr={column}>
      {column.split('/')[1]}
      {detail && <span className="reason">{detail(column)}</span>}
    </th>
  ));
