import { useEffect, useLayoutEffect, useRef, useState, type RefObject } from 'react';
import type { MatrixFilters } from '@/lib/answers/matrix/rows';

export interface FilterControl {
  filters: MatrixFilters;
  /** Returns the address of the page with these changes to its filters. */
  hrefWith: (changes: Partial<MatrixFilters>) => string;
  change: (changes: Partial<MatrixFilters>) => void;
}

/** Keeps the filters and the address bar in step, without loading a page. */
export function useFilters(
  initial: MatrixFilters,
  hrefOf: (filters: MatrixFilters) => string,
): FilterControl {
  const [filters, setFilters] = useState(initial);
  const [byQuery] = useState(() => new Map<string, MatrixFilters>());

  useEffect(() => {
    byQuery.set(window.location.search, filters);
  }, [byQuery, filters]);

  // A link to a fragment, such as the skip link, adds a history entry that loads no page.
  useEffect(() => {
    const follow = (): void => {
      const known = byQuery.get(window.location.search);
      if (known) setFilters(known);
      else window.location.reload();
    };
    window.addEventListener('popstate', follow);
    return () => window.removeEventListener('popstate', follow);
  }, [byQuery]);

  const hrefWith = (changes: Partial<MatrixFilters>): string => hrefOf({ ...filters, ...changes });
  return {
    filters,
    hrefWith,
    change(changes) {
      window.history.replaceState(null, '', hrefWith(changes));
      setFilters({ ...filters, ...changes });
    },
  };
}

/** Applies what was chosen in a form before the scripts were ready, when no handler could hear it. */
export function useEarlyChoices({
  filters,
  change,
}: FilterControl): RefObject<HTMLFormElement | null> {
  const form = useRef<HTMLFormElement>(null);
  const [apply] = useState(() => (fields: NodeListOf<HTMLInputElement>) => {
    const changes = [...fields]
      .map(
        ({ name, type, checked, value }) => [name, type === 'checkbox' ? checked : value] as const,
      )
      .filter(([name, value]) => filters[name as keyof MatrixFilters] !== value);
    // The router starts to follow the address bar only after this effect.
    if (changes.length > 0) setTimeout(() => change(Object.fromEntries(changes)));
  });
  // React resets the fields at its next render, so they are read before that.
  useLayoutEffect(() => {
    if (form.current) apply(form.current.querySelectorAll('select, [type=checkbox]'));
  }, [apply]);
  return form;
}
