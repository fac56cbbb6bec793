import type { z } from 'zod';
import { advisoriesEndpoint } from '@/lib/answers/advisories/endpoint';
import { summarizeAdvisory } from '@/lib/answers/advisories/page-summary';
import { backportsEndpoint } from '@/lib/answers/backports/endpoint';
import { summarizeBackports } from '@/lib/answers/backports/page-summary';
import { changesEndpoint } from '@/lib/answers/changes/endpoint';
import { compareEndpoint } from '@/lib/answers/compare/endpoint';
import { summarizeCompare } from '@/lib/answers/compare/page-summary';
import type { ViewContext } from '@/lib/answers/context';
import type { Endpoint } from '@/lib/answers/endpoint';
import { etcdEndpoint } from '@/lib/answers/etcd/endpoint';
import { summarizeEtcd } from '@/lib/answers/etcd/page-summary';
import { historyEndpoint } from '@/lib/answers/history/endpoint';
import { historyQuerySchema } from '@/lib/answers/history/history';
import { summarizeHistory } from '@/lib/answers/history/page-summary';
import { imagesEndpoint } from '@/lib/answers/images/endpoint';
import { summarizeImage } from '@/lib/answers/images/page-summary';
import { matrixEndpoint } from '@/lib/answers/matrix/endpoint';
import { summarizeMatrix } from '@/lib/answers/matrix/page-summary';
import { type Summarize, type PageSummary, PRODUCT } from '@/lib/answers/page-summary';
import { projectsEndpoint } from '@/lib/answers/projects/endpoint';
import { pullsEndpoint } from '@/lib/answers/pulls/endpoint';
import { summarizePull } from '@/lib/answers/pulls/page-summary';
import { releaseEndpoint } from '@/lib/answers/release/endpoint';
import { summarizeRelease } from '@/lib/answers/release/page-summary';
import { releasesEndpoint } from '@/lib/answers/releases/endpoint';
import { scanEndpoint } from '@/lib/answers/scan/endpoint';
import { searchEndpoint } from '@/lib/answers/search/endpoint';
import { statusEndpoint } from '@/lib/answers/status/endpoint';
import { upgradeEndpoint } from '@/lib/answers/upgrade/endpoint';
import { summarizeUpgrade } from '@/lib/answers/upgrade/page-summary';
import { verdictEndpoint } from '@/lib/answers/verdict/endpoint';
import { summarizeCheck } from '@/lib/answers/scan/page-summary';
import { summarizeVulnerability } from '@/lib/answers/vulnerability/page-summary';
import { UserError } from '@/lib/domain/errors';
import { paramsIn } from '@/lib/domain/path-params';

export interface Route {
  /** Its address as Next writes it, which for a page is also its folder in `app/`. */
  path: string;
  /** A page's title, unless `summarize` has a better one for what it shows. */
  title?: string;
  summarize?: Summarize;
  /** The query that asks its question, so that each answer is a page of its own. Other parameters only filter. */
  question?: z.ZodObject;
  /** The header's link that it belongs under. That link leads to the first route that names it. */
  section?: string;
  /** The text of its link in the footer. */
  footer?: string;
  /** It takes `?project=`, so links to it keep the project that is shown. */
  perProject?: boolean;
  /** The pattern with which robots.txt closes it, or some of its addresses, to crawlers. */
  disallow?: string;
  /** When published, it gets a picture of its own. One takes as long as ten pages, so most share their verdict's. */
  hasOwnPreview?: boolean;
}

/** Every address of the site. The first route that matches wins, so `[project]` comes last. */
export const ROUTES: readonly Route[] = [
  {
    path: '/',
    section: 'Matrix',
    disallow: '/*open=',
    summarize: summarizeMatrix,
    hasOwnPreview: true,
  },
  { path: '/projects', title: 'All projects', section: 'Matrix' },
  {
    path: '/backports',
    title: 'Backports',
    section: 'Backports',
    perProject: true,
    summarize: summarizeBackports,
    question: backportsEndpoint.input,
  },
  {
    path: '/upgrade',
    title: 'Upgrade check',
    section: 'Upgrade',
    perProject: true,
    disallow: '/upgrade',
    summarize: summarizeUpgrade,
    question: upgradeEndpoint.input,
  },
  {
    path: '/check',
    title: 'Check my versions',
    section: 'Check',
    summarize: summarizeCheck,
    question: verdictEndpoint.input.extend(scanEndpoint.input.shape),
  },
  {
    path: '/compare',
    title: 'Compare',
    footer: 'Compare',
    perProject: true,
    disallow: '/compare',
    summarize: summarizeCompare,
    question: compareEndpoint.input,
  },
  { path: '/advisories', title: 'Advisories', section: 'Advisories', perProject: true },
  {
    path: '/advisories/[id]',
    title: 'Advisories',
    section: 'Advisories',
    summarize: summarizeAdvisory,
  },
  { path: '/images', title: 'Images', section: 'Images', perProject: true },
  { path: '/images/[...reference]', title: 'Images', section: 'Images', summarize: summarizeImage },
  { path: '/status', title: 'Status', footer: 'Status' },
  { path: '/search', title: 'Search', disallow: '/search', question: searchEndpoint.input },
  {
    path: '/etcd/[version]',
    disallow: '/*since=',
    summarize: summarizeEtcd,
    question: etcdEndpoint.input.pick({ since: true }),
  },
  { path: '/vulnerabilities/[id]', section: 'Advisories', summarize: summarizeVulnerability },
  { path: '/api', title: 'API reference', footer: 'API' },
  { path: '/api/[...path]' },
  { path: '/badge/[project]/[line]' },
  { path: '/at/[...page]', disallow: '/at/' },
  { path: '/healthz' },
  { path: '/readyz' },
  { path: '/metrics' },
  { path: '/[project]', section: 'Matrix', summarize: summarizeMatrix, hasOwnPreview: true },
  {
    path: '/[project]/history',
    section: 'Matrix',
    summarize: summarizeHistory,
    question: historyQuerySchema,
  },
  {
    path: '/[project]/pull/[number]',
    section: 'Backports',
    summarize: summarizePull,
    hasOwnPreview: true,
  },
  { path: '/[project]/[...ref]', section: 'Matrix', summarize: summarizeRelease },
];

export const routeOf = (pathname: string): Route | undefined =>
  ROUTES.find(({ path }) => paramsIn(path, pathname));

/** It needs only the page's address, so the preview image can be drawn without the page. */
export function pageSummary(context: ViewContext, { pathname, searchParams }: URL): PageSummary {
  const { path = '', title, summarize } = routeOf(pathname) ?? {};
  const plain = (fallback: string): PageSummary => ({
    title: title ?? fallback,
    description: PRODUCT,
    verdict: null,
  });
  try {
    return summarize?.(context, paramsIn(path, pathname) ?? {}, searchParams) ?? plain('Not found');
  } catch (error) {
    if (error instanceof UserError)
      return plain(error.code === 'not-found' ? 'Not found' : 'Not understood');
    throw error;
  }
}

/** The routes under `/api/v1`, in the order of the API reference. */
export const ENDPOINTS: readonly Endpoint[] = [
  projectsEndpoint,
  matrixEndpoint,
  releasesEndpoint,
  releaseEndpoint,
  historyEndpoint,
  pullsEndpoint,
  verdictEndpoint,
  scanEndpoint,
  searchEndpoint,
  compareEndpoint,
  upgradeEndpoint,
  backportsEndpoint,
  advisoriesEndpoint,
  etcdEndpoint,
  imagesEndpoint,
  changesEndpoint(pageSummary),
  statusEndpoint,
];
