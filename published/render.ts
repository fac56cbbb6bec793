// Turns a snapshot into the files of a published site, with the server's own pages and routes.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FILE_ENDPOINTS, filesOf, type ApiFile } from '@/lib/api/files';
import { requestSource } from '@/lib/answers/request-context';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { remembered, uniqueBy } from '@/lib/domain/collections';
import { errorMessage } from '@/lib/domain/errors';
import type { Snapshot } from '@/lib/domain/facts';
import { verdictSchema } from '@/lib/domain/finding';
import {
  FOR_COLON,
  frozenPath,
  liveHref,
  paths,
  publishedPath,
  splitPath,
  withQuery,
  SHOWS_RUNS,
} from '@/lib/domain/links';
import { paramsIn } from '@/lib/domain/path-params';
import { ROUTES } from '@/lib/routes/table';
import { fileIn, SITE_FILES, type SiteFile } from '@/lib/domain/site-files';
import { hasOwnPreview, previewFile, pagePaths } from '@/lib/routes/page-paths';
import type { Renderer, SiteContent } from '@/lib/publish/renderer';
import { SnapshotIndex, type ViewContext } from '@/lib/answers/context';
import { PRODUCT } from '@/lib/answers/page-summary';
import { emptyHtml, htmlOf } from './html';
import { linkFiles, pictureOf } from './link-files';
import { splitSnapshot } from './split-snapshot';
import { Redirect } from './stand-ins/next-navigation';
import { contentOf, encodedParams, pageAt, requestFor, type Site } from './request';
import routes from 'app:route';

const indexes = new WeakMap<Snapshot, SnapshotIndex>();

function siteOf({ state, snapshot, listed, runs, events }: SiteContent): Site {
  const index = remembered(indexes, snapshot, () => new SnapshotIndex(snapshot));
  return {
    state,
    listedIn: () => listed,
    lookups: {
      snapshot: (id) => Promise.resolve(id === snapshot.id ? index : null),
      runs: (limit) => Promise.resolve(runs.slice(0, limit)),
      events,
    },
  };
}

const baseOf = ({ url }: Site['state']): string => liveHref(url, '/').slice(0, -1);
const withoutQuery = (path: string): string => splitPath(path)[0];
const showsRuns = (path: string): boolean => SHOWS_RUNS.includes(withoutQuery(path));

/** Null for an address that a server would refuse. */
async function pageFile(
  site: Site,
  path: string,
): Promise<(SiteFile & { content: string }) | null> {
  const { state } = site;
  const statuses: number[] = [];
  const request = {
    ...(await requestFor(path, site)),
    setStatus: (status: number) => void statuses.push(status),
  };
  const base = baseOf(state);
  const frame = request.isFrozen || showsRuns(path) ? { base } : { base, edition: state.edition };
  const content = await contentOf(request)
    .then((page) => htmlOf(page, frame))
    .catch((error: unknown) => {
      if (error instanceof Redirect) return emptyHtml(base);
      throw new Error(`The page ${path} failed: ${errorMessage(error)}`, { cause: error });
    });
  return statuses.length > 0 ? null : { path: fileIn(publishedPath(path), 'index.html'), content };
}

/** Calls the handler in `app/` that a server would. */
async function routeFile(site: Site, { path, request: target }: ApiFile): Promise<SiteFile> {
  const request = await requestFor(target, site);
  const { pathname } = request.url;
  const route =
    pathname in routes ? pathname : Object.keys(routes).find((each) => paramsIn(each, pathname));
  const handler = await routes[route ?? '']?.();
  requestSource.current = () => request;
  const params = Promise.resolve(encodedParams(route ?? '', pathname));
  const response = await handler?.GET(new Request(request.url), { params });
  if (!response?.ok)
    throw new Error(`The route ${target} failed: ${(await response?.text()) ?? ''}`);
  return { path, content: new Uint8Array(await response.arrayBuffer()) };
}

function dataFiles({ index, projects }: ViewContext): ApiFile[] {
  const others = [
    ...Object.keys(routes).filter((route) => !route.includes('[')),
    ...projects.flatMap(({ id: project }) => [
      withQuery('/feed.atom', { project }),
      ...index
        .lines(project)
        .flatMap(({ name: line }) => [
          withQuery('/feed.atom', { project, line }),
          paths.badge(project, line),
        ]),
    ]),
  ];
  const files = [
    ...FILE_ENDPOINTS.flatMap((endpoint) => projects.flatMap(({ id }) => filesOf(endpoint, id))),
    ...others.map((request) => ({
      request,
      path: request.includes('?') ? publishedPath(request) : request,
    })),
  ];
  return uniqueBy(files, ({ path }) => path);
}

/** The live pages that some HTML links to, without their queries. */
function linkedPages(html: string, base: string): string[] {
  return [...html.matchAll(/ (?:href|action)="(\/[^"?#]*)\/[?#"]/g)]
    .flatMap(([, path = '']) => (path.startsWith(`${base}/`) ? path.slice(base.length) : []))
    .map((path) => path.replaceAll(FOR_COLON, ':'))
    .filter((path) => pageAt(path));
}

async function* liveFiles(content: SiteContent): AsyncGenerator<SiteFile> {
  const site = siteOf(content);
  const { context } = await requestFor('/', site);
  // The set grows while it is walked, so that every page that a page links to is there.
  const queue = new Set([
    ...ROUTES.map(({ path }) => path).filter((path) => !path.includes('[') && pageAt(path)),
    ...context.projects.map(({ id }) => `/${id}`),
    ...pagePaths(context).map(withoutQuery),
  ]);
  for (const path of queue) {
    const file = showsRuns(path) ? null : await pageFile(site, path);
    if (!file) continue;
    yield file;
    for (const linked of linkedPages(file.content, baseOf(site.state))) queue.add(linked);
    // The picture of `/` is the route's own answer, which is among the data files.
    if (path !== '/' && hasOwnPreview(path)) {
      const request = withQuery('/preview.png', { page: path });
      yield await routeFile(site, { path: previewFile(path, null), request });
    }
  }
  for (const file of dataFiles(context))
    if (!showsRuns(file.request)) yield await routeFile(site, file);
  yield { path: SITE_FILES.renderedState, content: JSON.stringify(site.state) };
}

async function* statusFiles(content: SiteContent): AsyncGenerator<SiteFile> {
  const site = siteOf(content);
  for (const path of SHOWS_RUNS) {
    const file = pageAt(path) && (await pageFile(site, path));
    if (file) yield file;
  }
  for (const file of dataFiles((await requestFor('/', site)).context))
    if (showsRuns(file.request)) yield await routeFile(site, file);
  yield { path: SITE_FILES.runs, content: JSON.stringify(content.runs) };
  yield { path: SITE_FILES.state, content: JSON.stringify(site.state) };
}

async function* frozenFiles(
  content: SiteContent,
  isWritten: (path: string) => boolean,
): AsyncGenerator<SiteFile> {
  const { snapshot, listed, state } = content;
  yield* splitSnapshot(snapshot, listed, isWritten);
  const [site, first] = [siteOf(content), frozenPath('/', { snapshot: snapshot.id, on: null })];
  const file = await pageFile(site, first);
  if (file) yield file;
  yield* linkFiles((await requestFor(first, site)).context, state.url, isWritten);
}

function* copies(folder: string, path: string): Generator<SiteFile> {
  for (const name of readdirSync(folder))
    yield { path: `${path}/${name}`, content: readFileSync(join(folder, name)) };
}

async function* fixedFiles({ state }: SiteContent): AsyncGenerator<SiteFile> {
  yield* copies(join(PACKAGE_ROOT, 'dist', 'published', 'assets'), SITE_FILES.assets);
  yield* copies(join(PACKAGE_ROOT, 'public'), '');
  // Without this file, GitHub Pages would leave out every folder whose name starts with `_`.
  yield { path: '/.nojekyll', content: '' };
  yield { path: '/404.html', content: await emptyHtml(baseOf(state)) };
  for (const verdict of [...verdictSchema.options, null]) {
    const title = verdict ? 'The verdict on this page' : 'etcd-skew';
    const summary = { title, description: PRODUCT, verdict };
    const content = await pictureOf(summary, verdict ? 'etcd-skew' : '');
    yield { path: previewFile(null, verdict), content };
  }
}

export const renderer: Renderer = {
  build: BUILD_ID,
  fixedFiles,
  liveFiles,
  statusFiles,
  frozenFiles,
};
