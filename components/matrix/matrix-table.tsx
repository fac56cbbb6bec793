'use client';

import { useMemo, type ReactNode } from 'react';
import { useCopyLink } from '@/components/share/clipboard';
import { hrefFrom, momentQuery, withQuery, type LinkBase } from '@/lib/domain/links';
import { counted, listed } from '@/lib/domain/wording';
import type { Matrix } from '@/lib/answers/matrix/matrix';
import {
  CLEARED_FILTERS,
  filterQuery,
  isCompactRow,
  selectRows,
  shownRuns,
  type MatrixFilters,
  type MatrixRow,
} from '@/lib/answers/matrix/rows';
import { leftOutText, noMatchText } from '@/lib/answers/matrix/wording';
import { unpack, type Packed } from '@/lib/domain/packed';
import { FilterBar, FilterLink, KnownBadRanges } from './filter-bar';
import { columnCount, LineRows } from './line-rows';
import { useFilters } from './use-filters';

interface MatrixTableProps extends LinkBase {
  packed: Packed<Matrix>;
  initialFilters: MatrixFilters;
  path: string;
  permalink: string;
  header: ReactNode;
}

export function MatrixTable({
  packed,
  initialFilters,
  path,
  permalink,
  header,
  ...base
}: MatrixTableProps): ReactNode {
  const { moment, isFrozen } = base;
  const matrix = useMemo(() => unpack(packed), [packed]);
  const href = (target: string): string => hrefFrom(base, target);
  const pathOf = (filters: MatrixFilters): string => withQuery(path, filterQuery(filters));
  const control = useFilters(initialFilters, (filters) => href(pathOf(filters)));
  const { filters } = control;
  const [copied, copy] = useCopyLink();

  const { rows, earlierLines, leftOut } = selectRows(matrix, filters);
  const lineRows = (row: MatrixRow): ReactNode => {
    // Open rows are listed in the table's order, so that one view has one address.
    const toggled = {
      open: matrix.lines
        .map(({ line }) => line)
        .filter((line) => filters.open.includes(line) !== (line === row.line)),
    };
    const anchor = `#line-${row.line}`;
    return (
      <LineRows
        key={row.line}
        {...{ matrix, row, href }}
        runs={shownRuns(matrix, filters, row)}
        isCompact={isCompactRow(row, filters)}
        toggleHref={control.hrefWith(toggled) + anchor}
        onToggle={(event) => {
          event.preventDefault();
          control.change(toggled);
        }}
        onCopyLink={() => copy(withQuery(permalink, filterQuery(filters)) + anchor)}
      />
    );
  };
  const ended = rows.filter(({ over }) => over);
  return (
    <>
      <KnownBadRanges matrix={matrix} control={control} advisoriesHref={href('/advisories')} />
      <FilterBar
        matrix={matrix}
        control={control}
        action={href(path).split('?')[0] ?? path}
        moment={isFrozen ? momentQuery(moment) : {}}
      />
      <div role="status" className="selection">
        {rows.length < matrix.lines.length &&
          `${rows.length} of ${counted(matrix.lines.length, 'line')}. `}
        {leftOut.length > 0 && <strong>{leftOutText(leftOut)} </strong>}
        {earlierLines.length > 0 && !filters.earlier && (
          <>
            Earlier patches of {listed(earlierLines)} match too.{' '}
            <FilterLink control={control} changes={{ earlier: true }} goesAway>
              Show them
            </FilterLink>
          </>
        )}
        {copied && <span className="toast">Copied a link to this row. It will not change.</span>}
      </div>
      {rows.length === 0 ? (
        <p className="empty">
          {noMatchText(leftOut)}{' '}
          <FilterLink control={control} changes={CLEARED_FILTERS} goesAway>
            Show all lines
          </FilterLink>
        </p>
      ) : (
        <table id="matrix" className="matrix">
          {header}
          {rows.filter(({ over }) => !over).map(lineRows)}
          {ended.length > 0 && (
            <tbody>
              <tr className="divider">
                <td colSpan={columnCount(matrix)}>
                  {matrix.hasSchedule
                    ? 'Lines past their end of life'
                    : 'Lines that no longer get releases'}
                </td>
              </tr>
            </tbody>
          )}
          {ended.map(lineRows)}
        </table>
      )}
    </>
  );
}
