import { z } from 'zod';
import { releaseIn } from '@/lib/answers/arguments/release';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import type { RequestContext } from '@/lib/answers/request-context';
import { serversText } from '@/lib/answers/shared/servers';
import { UserError } from '@/lib/domain/errors';
import type { Project } from '@/lib/domain/facts';
import type { Params } from '@/lib/domain/path-params';
import { formatDay, printable } from '@/lib/domain/wording';
import { dayRead } from '@/lib/rules/age';
import { lineBadge, noDataBadge } from './svg';

export const badgeQuerySchema = z.object({
  project: z.string().describe("A project's id, such as `kubernetes`"),
  line: z.string().describe('A line such as `1.34`, for its newest release, or one release'),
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
    const label = `${project.name} ${release.ref}${release.origin === 'baseline' ? ' (bundled data)' : ''}`;
    const { verdict } = context.index.assessment(release);
    const day = formatDay(dayRead(context.lastRead));
    const age = context.index.stale ? `old data from ${day}` : day;
    return { svg: lineBadge(label, serversText(release), verdict, age), status: 200 };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return noData(project && isLineToCome(context, project, name) ? 200 : error.status);
  }
}
