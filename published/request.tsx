// Does for a published site what the server and Next do: in `publish`, and again in the browser.
import pages from 'app:page';
import type { ReactNode } from 'react';
import { Link } from '@/components/link';
import { Shell } from '@/components/shell/shell';
import { chooseSnapshot, parseAddress } from '@/lib/answers/address';
import { requestSource, type Lookups, type RequestContext } from '@/lib/answers/request-context';
import { UserError } from '@/lib/domain/errors';
import { paramsIn } from '@/lib/domain/path-params';
import { lastReadOf } from '@/lib/rules/age';
import { routeOf } from '@/lib/routes/table';
import type { SiteState } from '@/lib/domain/site-files';
import { liveContext, type SnapshotIndex, type ViewContext } from '@/lib/answers/context';

export interface Site {
  state: SiteState;
  lookups: Omit<Lookups, 'nextRun'>;
  /** The projects that the site listed when it published a snapshot. */
  listedIn(index: SnapshotIndex): readonly string[];
  /** Today, unless the page is shown as it was published. */
  day?: string;
}

/** A snapshot has every project, but shows an unlisted one only to an older link that names it. */
function withProjects(context: ViewContext, listed: readonly string[], url: URL): ViewContext {
  const named = [...url.pathname.split('/'), url.searchParams.get('project')?.trim().toLowerCase()];
  const projects = context.projects.filter(({ id }) => listed.includes(id) || named.includes(id));
  return { ...context, projects };
}

/** `target` is a path and a query, without the site's own path. */
export async function requestFor(target: string, site: Site): Promise<RequestContext> {
  const { state, lookups, day: today = '' } = site;
  const { url: origin, projects, sources, publishedAt } = state;
  // A reader's clock may be behind.
  const day = today > publishedAt ? today : publishedAt.slice(0, 10);
  const chosen = await chooseSnapshot(parseAddress(target), lookups, async () => {
    const index = await lookups.snapshot(state.snapshot);
    if (!index) throw new Error(`the data of snapshot ${state.snapshot} is missing`);
    const failing = sources.filter((each) => each.state === 'failing').map(({ id }) => id);
    return liveContext(index, day, projects, failing, lastReadOf(index.facts, sources));
  });
  const filedProjects = site.listedIn(chosen.context.index);
  return {
    ...chosen,
    ...(chosen.isFrozen && { context: withProjects(chosen.context, filedProjects, chosen.url) }),
    filedProjects,
    origin,
    health: sources,
    storageProblem: null,
    isDatabaseDown: false,
    revision: `${publishedAt}-${day}`,
    publishedAt,
    lookups: { ...lookups, nextRun: () => null },
    probe: () => Promise.reject(new UserError('This site has no server.', 'not-found')),
    setStatus: () => undefined,
  };
}

export const pageAt = (pathname: string): (typeof pages)[string] | undefined =>
  pages[routeOf(pathname)?.path ?? ''];

/** Next gives a page its parameters still encoded. */
export const encodedParams = (route: string, pathname: string): Record<string, string> =>
  Object.fromEntries(
    Object.entries(paramsIn(route, pathname) ?? {}).map(([name, value]) => [
      name,
      encodeURIComponent(value),
    ]),
  );

/** Only a server has anything at an address that is in the table of routes and is no page. */
const NoServer = (): ReactNode => (
  <Shell isProblem>
    <h1>Not found</h1>
    <p className="problem" role="alert">
      This site has no server, and no file at this address. The <Link to="/api">API page</Link>{' '}
      lists the files that it has.
    </p>
  </Shell>
);

/** Makes `request` the current one, so one page must be rendered before the next is asked for. */
export async function contentOf(request: RequestContext): Promise<ReactNode> {
  const { pathname, searchParams } = request.url;
  const page = await pageAt(pathname)?.();
  requestSource.current = () => request;
  if (!page) return <NoServer />;
  const query = [...searchParams.keys()].map((name) => [name, searchParams.getAll(name)] as const);
  return page.default({
    params: Promise.resolve(encodedParams(routeOf(pathname)?.path ?? '', pathname)),
    searchParams: Promise.resolve(Object.fromEntries(query)),
  });
}
