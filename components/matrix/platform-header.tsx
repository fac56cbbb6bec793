import type { ReactNode } from 'react';
import { runsOf } from '@/lib/domain/collections';

const osOf = (column: string): string => column.split('/')[0] ?? '';

/** The upper of two header rows: each operating system over its architectures. */
export const SystemHeaders = ({ columns }: { columns: readonly string[] }): ReactNode =>
  runsOf(columns, osOf).map((run, at) => (
    <th
      key={run[0]}
      colSpan={run.length}
      scope="colgroup"
      className={at === 0 ? 'centred system edged' : 'centred system'}
    >
      {osOf(run[0])}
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
    <th key={column} scope="col" className={at === 0 ? 'centred edged' : 'centred'} abbr={column}>
      {column.split('/')[1]}
      {detail && <span className="reason">{detail(column)}</span>}
    </th>
  ));
