import { z } from 'zod';
import { databaseAway } from '@/lib/domain/errors';
import { hostedPath, paths, withQuery } from '@/lib/domain/links';
import { releaseIn } from '@/lib/answers/arguments/release';
import { parseQuery } from '@/lib/answers/query';
import { projectIn } from '@/lib/answers/context';
import type { RequestContext } from '@/lib/answers/request-context';
import { lastReadText } from '@/lib/rules/age';
import { toAtom } from './atom';
import { feedEntries } from './feed';

const FEED_LENGTH = 200;

/** A project's first run stores months of events at once, and not in the order of their dates. */
const EVENTS_READ = 5 * FEED_LENGTH;

export const feedQuerySchema = z.object({
  project: z.string().optional().describe("Only this project's changes. By default, all projects"),
  line: z.string().optional().describe("Only those on one of that project's lines"),
});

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
    age: context.index.stale?.message ?? `${lastReadText(context.lastRead)}.`,
    origin,
    path: hostedPath(withQuery('/feed.atom', { project: project?.id, line })),
    pagePath: project ? (line ? paths.line(project.id, line) : paths.matrix(project.id)) : '/',
    updated: events[0]?.takenAt ?? takenAt,
  };
  return toAtom(source, feedEntries(context.index, events).slice(0, FEED_LENGTH));
}
