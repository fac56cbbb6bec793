import { z } from 'zod';
import { frozenAt, momentIn, parseAddress } from '@/lib/answers/address';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { endpoint, type Endpoint } from '@/lib/answers/endpoint';
import type { RequestContext } from '@/lib/answers/request-context';
import { UserError } from '@/lib/domain/errors';
import type { PageSummary } from '@/lib/answers/page-summary';
import { changedSince, changedSinceSchema } from './changed-since';

/** The table of routes knows what every page says, and passes that in. */
export const changesEndpoint = (
  pageSummary: (context: ViewContext, page: URL) => PageSummary,
): Endpoint =>
  endpoint({
    path: '/changes',
    summary: 'What has changed since a snapshot',
    example: ({ snapshot, project }) => ({ since: snapshot, project }),
    input: z.object({
      since: z.string().describe("An earlier snapshot's id, as any answer's `snapshot` gives it"),
      project: z
        .string()
        .optional()
        .describe("Only what this project's pages show. By default, all projects"),
      page: z
        .string()
        .optional()
        .describe("A page's path and query in that snapshot, such as `/kubernetes/pull/140333`"),
    }),
    output: changedSinceSchema,
    answer: ({ context, lookups }: RequestContext, { since, project, page }) => ({
      async json() {
        const projects =
          project === undefined
            ? context.projects
            : [projectIn({ ...context, projects: context.index.projects }, project)];
        const url = page === undefined ? undefined : parseAddress(page).url;
        const moment = await frozenAt(lookups, {
          snapshot: since,
          on: null,
          ...(url && momentIn(url)),
        });
        if (moment instanceof UserError) throw moment;
        const asked = url && { url, summaryIn: (each: ViewContext) => pageSummary(each, url) };
        return changedSince(moment, { ...context, projects }, asked);
      },
    }),
  });
