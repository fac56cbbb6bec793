import { UserError } from '@/lib/domain/errors';
import { nearest } from '@/lib/domain/nearest';
import { ROUTES } from './table';
import { quoted, type ViewContext } from '@/lib/answers/context';
import { search } from '@/lib/answers/search/search';

const PAGE_NAMES = ROUTES.filter(({ path, title }) => title && !path.includes('[')).map(
  ({ path }) => path.slice(1),
);

/** Where an address such as `/1.34` or `/CVE-2026-73500` leads. The first project wins a tie. */
export function guessPage(context: ViewContext, text: string): string {
  const results = search(context, text);
  if (results[0]?.exact) return results[0].url;

  const pages = nearest(text, [...PAGE_NAMES, ...context.projects.map(({ id }) => id)]).map(
    (name) => ({ label: name, path: `/${name}` }),
  );
  const suggestions = [
    ...pages,
    ...results.map(({ value, url }) => ({ label: value, path: url })),
  ].slice(0, 5);
  throw new UserError(
    `There is no page, project or release ${quoted(text)}.`,
    'not-found',
    suggestions,
  );
}
