export interface Route {
  /** Its address as Next writes it, which for a page is also its folder in `app/`. */
  path: string;
  /** A page's title, unless lib/api/page-summary.ts has a better one for what it shows. */
  title?: string;
  /** The header's link that it belongs under. That link leads to the first route that names it. */
  section?: string;
  /** The text of its link in the footer. */
  footer?: string;
  /** It takes `?project=`, so links to it keep the project that is shown. */
  perProject?: boolean;
  /** The pattern with which robots.txt closes it, or some of its addresses, to crawlers. */
  disallow?: string;
  /**
   * No project may take its first segment as an id. A new route must not set this, because a
   * config that already uses that id would stop loading.
   */
  reserved?: boolean;
}

/** Every address of the site. The first route that matches wins, so `[project]` comes last. */
// prettier-ignore
export const ROUTES: readonly Route[] = [
  { path: '/', section: 'Matrix', disallow: '/*open=' },
  { path: '/projects', title: 'All projects', section: 'Matrix', reserved: true },
  { path: '/backports', title: 'Backports', section: 'Backports', perProject: true, reserved: true },
  { path: '/upgrade', title: 'Upgrade check', section: 'Upgrade', perProject: true, disallow: '/upgrade', reserved: true },
  { path: '/compare', title: 'Compare', section: 'Compare', perProject: true, disallow: '/compare', reserved: true },
  { path: '/advisories', title: 'Advisories', section: 'Advisories', perProject: true, reserved: true },
  { path: '/advisories/[id]', title: 'Advisories', section: 'Advisories' },
  { path: '/images', title: 'Images', section: 'Images', perProject: true, reserved: true },
  { path: '/images/[...reference]', title: 'Images', section: 'Images' },
  { path: '/status', title: 'Status', section: 'Status', reserved: true },
  { path: '/check', title: 'Check my versions', footer: 'Check my versions', reserved: true },
  { path: '/search', title: 'Search', disallow: '/search', reserved: true },
  { path: '/etcd/[version]', disallow: '/*since=', reserved: true },
  { path: '/vulnerabilities/[id]', section: 'Advisories' },
  { path: '/api', title: 'API reference', footer: 'API', reserved: true },
  { path: '/api/[...path]' },
  { path: '/badge/[project]/[line]', reserved: true },
  { path: '/at/[...page]', disallow: '/at/', reserved: true },
  { path: '/healthz', reserved: true },
  { path: '/readyz', reserved: true },
  { path: '/metrics', reserved: true },
  { path: '/[project]', section: 'Matrix' },
  { path: '/[project]/history', section: 'Matrix' },
  { path: '/[project]/pull/[number]', section: 'Backports' },
  { path: '/[project]/[...ref]', section: 'Matrix' },
];

export const RESERVED_IDS = ROUTES.filter(({ reserved }) => reserved).map(
  ({ path }) => path.split('/')[1],
);

/** These show the runs, which change when nothing else does. */
export const SHOWS_RUNS = ['/status', '/api/v1/status'];

export type Params = Record<string, string>;

/** The decoded values that `pathname` gives to a pattern's `[name]` and `[...rest]`, if it fits. */
export function paramsIn(pattern: string, pathname: string): Params | null {
  const source = pattern.replace(
    /\[(\.\.\.)?(\w+)\]/g,
    (_, rest: string | undefined, name: string) => `(?<${name}>${rest ? '.+' : '[^/]+'})`,
  );
  const match = new RegExp(`^${source}$`).exec(pathname);
  return match && decodeParams(match.groups ?? {});
}

/** Decodes a path's parameters, and joins the segments of a `[...rest]`. */
export const decodeParams = (params: Record<string, string | string[]>): Params =>
  Object.fromEntries(
    Object.entries(params).map(([name, value]) => [
      name,
      decodeURIComponent([value].flat().join('/')),
    ]),
  );

export const routeOf = (pathname: string): Route | undefined =>
  ROUTES.find(({ path }) => paramsIn(path, pathname));
