import type { Project } from '@/lib/domain/facts';
import { frozenPath } from '@/lib/domain/links';
import type { Permalinker, Report, ReportBody } from '@/lib/document/report';
import { snapshotFreshness } from './freshness';
import type { RequestContext } from './request-context';

export type Asker = Pick<RequestContext, 'context' | 'origin' | 'moment'>;

export const permalinker =
  ({ origin, moment }: Asker): Permalinker =>
  (path) =>
    origin + frozenPath(path, moment);

/** Signs a report with the age of its data, its failing sources and the link to its page. */
export const withProvenance = (
  asker: Asker,
  body: ReportBody,
  pagePath: string,
  projects: readonly Project[],
  images: readonly string[] = [],
): Report => ({
  ...body,
  provenance: `etcd-skew · ${snapshotFreshness(asker.context, projects, images).text}`,
  permalink: permalinker(asker)(pagePath),
});
