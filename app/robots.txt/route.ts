import { route, textResponse } from '@/lib/api/respond';
import { ROUTES } from '@/lib/routes/table';

// Next would otherwise make a file with this name during the build, where there is no request.
export const dynamic = 'force-dynamic';

/** These fetch one address when someone shares it, and a shared link should get its preview. */
const PREVIEWERS = ['Twitterbot', 'facebookexternalhit', 'LinkedInBot', 'Slackbot', 'Discordbot'];

export const GET = route(({ origin }) => {
  const lines = [
    'User-agent: *',
    ...ROUTES.flatMap(({ disallow }) => (disallow ? [`Disallow: ${disallow}`] : [])),
    '',
    ...PREVIEWERS.map((name) => `User-agent: ${name}`),
    'Allow: /',
    '',
    `Sitemap: ${origin}/sitemap.xml`,
  ];
  return textResponse(`${lines.join('\n')}\n`, 'text/plain');
});
