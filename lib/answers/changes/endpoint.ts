import { z } from 'zod';
import { frozenAt, parseAddress } from '@/lib/answers/address';
import { projectIn } from '@/lib/answers/context';
import { endpoint } from '@/lib/answers/endpoint';
import type { RequestContext } from '@/lib/answers/request-context';
import { UserError } from '@/lib/domain/errors';
import { changedSince, changedSinceSchema } from './changed-since';

export const changesEndpoint = endpoint({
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
      const { on = null, failing = null } = Object.fromEntries(url?.searchParams ?? []);
      const moment = await frozenAt(lookups, { snapshot: since, on, failing });
      if (moment instanceof UserError) throw moment;
      return changedSince(moment, { ...context, projects }, url);
    },
  }),
});
