import { useState, type MouseEvent, type ReactNode } from 'react';
import { groupBy } from '@/lib/domain/collections';
import type { Query } from '@/lib/domain/links';
import { VERDICT_LABELS } from '@/lib/domain/wording';
import type { Matrix } from '@/lib/answers/matrix/matrix';
import { CLEARED_FILTERS, type MatrixFilters } from '@/lib/answers/matrix/rows';
import { useEarlyChoices, type FilterControl } from './use-filters';

const FORM_ID = 'filters';

/** It works as an ordinary link. With JavaScript it applies its changes without loading a page. */
export function FilterLink({
  control,
  changes,
  goesAway = false,
  ...rest
}: {
  control: FilterControl;
  changes: Partial<MatrixFilters>;
  /** Following it removes it from the page, so the focus needs somewhere to go. */
  goesAway?: boolean;
  className?: string;
  'aria-current'?: boolean;
  children: ReactNode;
}): ReactNode {
  const apply = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    if (goesAway) document.getElementById(FORM_ID)?.focus();
    control.change(changes);
  };
  return <a href={control.hrefWith(changes)} rel="nofollow" onClick={apply} {...rest} />;
}

export function KnownBadRanges({
  matrix,
  control,
  advisoriesHref,
}: {
  matrix: Matrix;
  control: FilterControl;
  advisoriesHref: string;
}): ReactNode {
  return (
    <p className="ranges">
      <span>Known-bad etcd:</span>
      {[...groupBy(matrix.ranges, ({ role }) => role)].map(([role, ranges]) => (
        <span key={role} className="group">
          <span className="muted">{role}</span>
          {ranges.map(({ id, label }) => {
            const isActive = control.filters.range === id;
            return (
              <FilterLink
                key={id}
                control={control}
                changes={{ range: isActive ? '' : id }}
                className="chip"
                aria-current={isActive}
              >
                {label}
              </FilterLink>
            );
          })}
        </span>
      ))}
      <a href={advisoriesHref}>all advisories →</a>
    </p>
  );
}

type Choice = readonly [value: string, label: string];

const options = (choices: readonly Choice[]): ReactNode =>
  choices.map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));

/** The advisories that some release has, led by those that are open on a current line. */
function advisoryOptions({ advisories }: Matrix, chosen: string): ReactNode {
  const open = advisories.filter(({ openOn }) => openOn.length > 0);
  const others = advisories.filter(
    ({ id, versions, openOn }) => openOn.length === 0 && (versions.length > 0 || id === chosen),
  );
  return (
    <>
      {open.length > 0 && (
        <optgroup label="Open on current lines">
          {options(open.map(({ id, label, openOn }) => [id, `${label} (${openOn.join(', ')})`]))}
        </optgroup>
      )}
      <optgroup label="Notes, and those of older releases">
        {options(others.map(({ id, label }) => [id, label]))}
      </optgroup>
    </>
  );
}

export function FilterBar({
  matrix,
  control,
  action,
  moment,
}: {
  matrix: Matrix;
  control: FilterControl;
  action: string;
  /** The parameters that keep a frozen page frozen. */
  moment: Query;
}): ReactNode {
  const { filters, change } = control;
  const form = useEarlyChoices(control);
  const [offersSupport] = useState(matrix.hasSchedule || filters.support !== '');
  const select = (
    name: 'support' | 'verdict' | 'advisory' | 'platform',
    label: string,
    choices: ReactNode,
  ): ReactNode => (
    <span className="filter">
      <label htmlFor={`filter-${name}`}>{label}</label>
      <select
        id={`filter-${name}`}
        name={name}
        value={filters[name]}
        className={filters[name] ? 'active' : undefined}
        onChange={({ target }) => change({ [name]: target.value })}
      >
        <option value="">{name === 'support' ? 'All lines' : 'Any'}</option>
        {choices}
      </select>
    </span>
  );
  const checkbox = (name: 'prereleases' | 'earlier', label: string): ReactNode => (
    <label className="filter">
      <input
        type="checkbox"
        name={name}
        value="1"
        checked={filters[name]}
        onChange={({ target }) => change({ [name]: target.checked })}
      />
      {label}
    </label>
  );
  const isNarrowed = [filters.verdict, filters.advisory, filters.range, filters.platform].some(
    Boolean,
  );
  const kept = {
    range: filters.range,
    lines: filters.lines.join(),
    open: filters.open.join(),
    ...moment,
  };
  return (
    <form
      ref={form}
      autoComplete="off"
      id={FORM_ID}
      tabIndex={-1}
      className="filters"
      action={action}
      aria-label="Filters"
    >
      {offersSupport &&
        select(
          'support',
          'Support',
          options([
            ['supported', 'Hide ended lines'],
            ['ended', 'Ended lines only'],
          ]),
        )}
      {select('verdict', 'Verdict', options(Object.entries(VERDICT_LABELS)))}
      {select('advisory', 'Advisory', advisoryOptions(matrix, filters.advisory))}
      {select(
        'platform',
        'Platform',
        options(
          ['Has', 'Lacks'].flatMap((verb) =>
            matrix.platformColumns.map((column): Choice => [
              verb === 'Has' ? column : `no-${column}`,
              `${verb} ${column}`,
            ]),
          ),
        ),
      )}
      {checkbox('prereleases', 'Show pre-releases')}
      {isNarrowed && checkbox('earlier', 'Match earlier patches too')}
      {Object.entries(kept).map(
        ([name, value]) => value && <input key={name} type="hidden" name={name} value={value} />,
      )}
      <noscript>
        <button>Apply</button>
      </noscript>
      {(isNarrowed || filters.support || filters.lines.length > 0) && (
        <FilterLink control={control} changes={CLEARED_FILTERS} goesAway>
          Clear filters
        </FilterLink>
      )}
    </form>
  );
}
