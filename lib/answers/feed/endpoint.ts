import { z } from 'zod';
import { databaseAway, UserError } from '@/lib/domain/errors';
import type { Project } from '@/lib/domain/facts';
import { hostedPath, paths, withQuery } from '@/lib/domain/links';
import type { Params } from '@/lib/domain/routes';
import { printable } from '@/lib/domain/wording';
import { toAtom } from './atom';
import { lineBadge, noDataBadge } from '@/lib/answers/badge/svg';
import { feedEntries } from './feed';
import { serversText } from '@/lib/answers/shared/servers';
import { releaseIn } from '@/lib/answers/arguments/words';
import { parseQuery } from '@/lib/answers/query';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import type { RequestContext } from '@/lib/answers/request-context';

const FEED_LENGTH = 200;

/** A project's first run stores months of events at once, and not in the order of their dates. */
const EVENTS_READ = 5 * FEED_LENGTH;

export const badgeQuerySchema = z.object({
  project: z.string().describe("A project's id, such as `kubernetes`"),
  line: z.string().describe('A line such as `1.34`, for its newest release, or one release'),
});

export const feedQuerySchema = z.object({
  project: z.string().optional().describe("Only this project's changes. By default, all projects"),
  line: z.string().optional().describe("Only those on one of that project's lines"),
});

export interface Badge {
  svg: string;
  status: number;
}

/** Whether a name could be a line that has not been read yet, and not a mistake. */
function isLineToCome({ index }: ViewContext, project: Project, name: string): boolean {
  const lines = index.lines(project.id);
  const major = /^\d+\.(?=\d+$)/.exec(name)?.[0];
  return lines.length === 0 || lines.some((line) => major && line.name.startsWith(major));
}

/**
 * A badge is shown in an `img`, where an error's text would be a broken picture, so it is always an
 * image. A line that has no data yet answers 200, since an image proxy may drop anything else.
 */
export function badgeOf({ context, problem }: RequestContext, params: Params): Badge {
  const name = params.line?.replace(/\.svg$/, '') ?? '';
  let project: Project | undefined;
  const noData = (status: number): Badge => ({
    svg: noDataBadge(printable(`etcd in ${project?.name ?? params.project ?? ''} ${name}`, 60)),
    status,
  });
  if (problem) return noData(problem.status);
  try {
    project = projectIn(context, params.project);
    const release = releaseIn(context.index, project, name);
    const label = `${project.name} ${release.ref}${release.origin === 'baseline' ? ' (bundled)' : ''}`;
    const { verdict } = context.index.assessment(release);
    return { svg: lineBadge(label, serversText(release), verdict), status: 200 };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return noData(project && isLineToCome(context, project, name) ? 200 : error.status);
  }
}

export async function feedOf({ context, url, origin, lookups }: RequestContext): Promise<string> {
  const input = parseQuery(feedQuerySchema, url.searchParams);
  const project = (input.project ?? input.line) ? projectIn(context, input.project) : null;
  const line = project && input.line ? releaseIn(context.index, project, input.line).line : null;
  const { id, takenAt } = context.index.facts;
  const events = await lookups
    .events({
      upTo: id,
      projects: (project ? [project] : context.projects).map((each) => each.id),
      line,
      limit: EVENTS_READ,
    })
    .catch(databaseAway);
  const source = {
    title: ['etcd-skew', project?.name, line].filter(Boolean).join(' · '),
    origin,
    path: hostedPath(withQuery('/feed.atom', { project: project?.id, line })),
    pagePath: project ? (line ? paths.line(project.id, line) : paths.matrix(project.id)) : '/',
    updated: events[0]?.takenAt ?? takenAt,
  };
  return toAtom(source, feedEntries(context.index, events).slice(0, FEED_LENGTH));
}
