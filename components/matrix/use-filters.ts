import { useEffect, useState } from 'react';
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
