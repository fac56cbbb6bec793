import type { Query } from '@/lib/domain/links';

/** The page's filters as they are now, without those that say which snapshot it shows. */
export function currentQuery(): Query {
  return { ...Object.fromEntries(new URLSearchParams(window.location.search)), at: null, on: null };
}
