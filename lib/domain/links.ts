import type { Project } from './facts';
import type { Pin, Release } from './release';
import { minorOf } from './version';

export type Query = Readonly<Record<string, string | null | undefined>>;

/** Keeps the characters of refs and image names that are safe in a path, so links stay legible. */
const encodePath = (text: string): string =>
  encodeURIComponent(text.toWellFormed())
    .replace(/%(?:2F|3A|2B)/g, decodeURIComponent)
    .replace(/[()]/g, (bracket) => (bracket === '(' ? '%28' : '%29'));

export function withQuery(path: string, query: Query): string {
  const [base = '', hash] = path.split('#');
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  const search = new URLSearchParams(pairs)
    .toString()
    .replace(/%(?:2C|2F|3A)/g, decodeURIComponent);
  const separator = base.includes('?') ? '&' : '?';
  return `${base}${search ? separator + search : ''}${hash ? `#${hash}` : ''}`;
}

/** A path's own part, and its query and fragment. */
export function splitPath(path: string): [string, string] {
  const [, pathname = '', rest = ''] = /^([^?#]*)(.*)$/s.exec(path) ?? [];
  return [pathname, rest];
}

export const DEFAULT_PROJECT = 'kubernetes';

export const paths = {
  matrix: (project: string): string => (project === DEFAULT_PROJECT ? '/' : `/${project}`),
  release: (project: string, ref: string): string =>
    `/${project}/${encodePath(ref).replaceAll('/', '%2F')}`,
  line: (project: string, line: string): string => `/${project}/${line}`,
  badge: (project: string, line: string): string => `/badge/${project}/${line}.svg`,
  pull: (project: string, number: number): string => `/${project}/pull/${number}`,
  history: (project: string): string => `/${project}/history`,
  fixHistory: (project: string, advisory: string): string =>
    withQuery(`/${project}/history`, { advisory }),
  advisory: (id: string, project?: string): string =>
    withQuery(`/advisories/${id}`, { project: project === DEFAULT_PROJECT ? null : project }),
  etcd: (version: string): string => `/etcd/${version}`,
  etcdSince: (version: string, since: string): string => withQuery(`/etcd/${version}`, { since }),
  vulnerability: (id: string): string => `/vulnerabilities/${encodePath(id)}`,
  image: (reference: string): string => `/images/${encodePath(reference)}`,
  compare: (project: string, from: string, to: string): string =>
    withQuery('/compare', { project, from, to }),
  upgrade: (project: string, from: string, to: string): string =>
    withQuery('/upgrade', { project, from, to }),
  backports: (project: string, advisory: string): string =>
    withQuery('/backports', { project, advisory }),
};

/** A snapshot, and what had changed around it by the time that a link to it was made. */
export interface Moment {
  snapshot: string;
  /** The day on which its support dates are read, if that is not its own. */
  on: string | null;
  /** The codes of the sources that were failing, if those are not the snapshot's own. */
  failing?: string | null;
  /** The day on which etcd's releases were last read, if that is before the snapshot or too long ago. */
  read?: string | null;
}

/** The parameters that carry a moment, besides its snapshot. */
export const momentQuery = ({ on, failing, read }: Moment): Query => ({ on, failing, read });

/**
 * In place of a snapshot's id in a path, it says that the query has `at`. In place of the page's own
 * path, it says that the query has `path`. A file host then needs only one file for many links.
 */
export const IN_QUERY = '_';

/** Not every file host takes a colon in a name. No ref and no image has this sign of its own. */
export const FOR_COLON = '~';

/** Spread this over a query to take its moment out. */
export const NO_MOMENT: Query = { at: null, path: null, on: null, failing: null, read: null };

/** Whether a path serves data for programs, and not a page for people. */
export const isDataPath = (path: string): boolean =>
  /^\/(?:api\/|badge\/|feed\.atom|preview\.png)/.test(path);

export const frozenPath = (path: string, moment: Moment): string =>
  isDataPath(path)
    ? withQuery(path, { at: moment.snapshot, ...momentQuery(moment) })
    : withQuery(`/at/${moment.snapshot}${path}`, momentQuery(moment));

/** A file or folder at a fixed commit. */
export const fileUrl = (repository: string, commit: string, path: string): string =>
  `https://${repository}/blob/${commit}/${encodePath(path)}`;

/**
 * Where a file host has a path. Such a host ignores the query, so each feed is a file of its own. It
 * would also redirect a page to its folder, and some hosts lose the query on the way.
 */
export function publishedPath(path: string): string {
  const [pathname, rest] = splitPath(path);
  if (pathname === '/feed.atom') {
    const query = new URLSearchParams(rest);
    return ['', query.get('project') ?? [], query.get('line') ?? [], 'feed.atom'].flat().join('/');
  }
  if (isDataPath(path) || pathname === '/icon.svg') return path;
  return `${pathname.replaceAll(':', FOR_COLON).replace(/\/$/, '')}/${rest}`;
}

/** With `IS_PUBLISHED`, Next would not see that the server's pages never need `publishedPath`. */
export const hostedPath = (path: string): string =>
  process.env.ETCD_SKEW_PUBLISHED === 'yes' ? publishedPath(path) : path;

/** A frozen path by way of the snapshot's file that can show any page. */
export function anyPagePath(path: string, moment: Moment): string {
  const [page, rest] = splitPath(path);
  const through = withQuery(`/${IN_QUERY}`, { path: page }) + rest.replace(/^\?/, '&');
  return publishedPath(frozenPath(through, moment));
}

/** What a page's links depend on. */
export interface LinkBase {
  /** What a full link starts with. It ends in a path if the pages are not at the root of a host. */
  origin: string;
  /** What a link needs in order to show the same data again. */
  moment: Moment;
  isFrozen: boolean;
}

/** The `href` of a path, outside any snapshot. Every address in a page goes through here. */
export const liveHref = (origin: string, path: string): string =>
  origin.replace(/^\w+:\/\/[^/]*/, '') + hostedPath(path);

/** The `href` of a path. Links inside a frozen page stay frozen, and on a file host lead to a file. */
export function hrefFrom({ origin, moment, isFrozen }: LinkBase, path: string): string {
  if (!isFrozen) return liveHref(origin, path);
  const needsFile =
    process.env.ETCD_SKEW_PUBLISHED === 'yes' && !isDataPath(path) && splitPath(path)[0] !== '/';
  return liveHref(origin, (needsFile ? anyPagePath : frozenPath)(path, moment));
}

/** A link to the pin's line at a fixed commit, or null if the commit or file is not known. */
export function evidenceUrl(
  project: Pick<Project, 'repository'>,
  release: Pick<Release, 'commit'>,
  pin: Pick<Pin, 'upstream' | 'path' | 'lineNumber'>,
): string | null {
  const { repository, commit } = pin.upstream ?? { ...project, commit: release.commit };
  if (commit === null || pin.path === null || pin.lineNumber === null) return null;
  const plain = pin.path.endsWith('.md') ? '?plain=1' : '';
  return `${fileUrl(repository, commit, pin.path)}${plain}#L${pin.lineNumber}`;
}

export const commitUrl = (repository: string, commit: string): string =>
  `https://${repository}/commit/${commit}`;

export const pullRequestUrl = (repository: string, number: number): string =>
  `https://${repository}/pull/${number}`;

export const changelogPath = (version: string): string =>
  `CHANGELOG/CHANGELOG-${minorOf(version)}.md`;

export const changelogUrl = (version: string, date: string): string =>
  `https://github.com/etcd-io/etcd/blob/main/${changelogPath(version)}` +
  `#v${version.replaceAll('.', '')}-${date}`;

/** These show the runs, which change when nothing else does. */
export const SHOWS_RUNS = ['/status', '/api/v1/status', '/api/v1/newest.json'];
