import { route, textResponse } from '@/lib/api/respond';
import { hostedPath } from '@/lib/domain/links';
import { pagePaths } from '@/lib/routes/page-paths';

// Next would otherwise make a file with this name during the build, where there is no request.
export const dynamic = 'force-dynamic';

/** The most that the sitemap protocol allows in one file. */
const MOST_ADDRESSES = 50_000;

export const GET = route(({ context, origin }) => {
  const entries = pagePaths(context)
    .slice(0, MOST_ADDRESSES)
    .map(
      (path) =>
        `<url><loc>${(origin + hostedPath(path)).replace(/[&'"<>]/g, (each) => `&#${each.charCodeAt(0)};`)}</loc></url>\n`,
    );
  return textResponse(
    '<?xml version="1.0" encoding="UTF-8"?>\n' +
      `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${entries.join('')}</urlset>\n`,
    'application/xml',
  );
});
