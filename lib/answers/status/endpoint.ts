import { z } from 'zod';
import { UserError } from '@/lib/domain/errors';
import { readingSchema, runSchema, sourceHealthSchema } from '@/lib/domain/source';
import { changedSince, changedSinceSchema } from '@/lib/answers/changes/changed-since';
import { projectIn } from '@/lib/answers/context';
import { sourceStates } from '@/lib/answers/freshness';
import { frozenAt, parseAddress } from '@/lib/answers/address';
import { endpoint } from '@/lib/answers/endpoint';
import type { RequestContext } from '@/lib/answers/request-context';

export const statusSchema = z.object({
  takenAt: z.string(),
  revision: z.string().describe('Changes whenever a live page might'),
  database: z.enum(['ok', 'unreachable']).nullable(),
  storageProblem: z.string().optional().describe('Trouble to see to, such as a full disk'),
  nextRun: z.string().nullable().describe('Null on a replica that does not ingest'),
  sources: z.array(sourceHealthSchema),
  unreadable: z
    .array(z.object({ source: z.string(), count: z.int(), files: readingSchema.shape.unreadable }))
    .describe('Changelogs, records and other files that do not parse. The rest was read'),
  runs: z.array(runSchema).describe('Newest first'),
});
export type Status = z.infer<typeof statusSchema>;

const unreadableIn = ({ index }: RequestContext['context']): Status['unreadable'] =>
  index.facts.readings.flatMap(({ source, unreadableCount: count, unreadable: files }) =>
    count > 0 ? { source, count, files } : [],
  );

/** A permalink knows only which sources were failing. */
function frozenStatus({ context }: RequestContext): Status {
  const { id, takenAt, failingSources } = context.index.facts;
  const sources = context.failingSources.map((source) => ({
    id: source,
    state: 'failing' as const,
    lastSuccess: null,
    lastAttempt: failingSources.includes(source) ? takenAt : null,
    error: null,
  }));
  return {
    takenAt,
    revision: id,
    database: null,
    nextRun: null,
    sources,
    unreadable: unreadableIn(context),
    runs: [],
  };
}

export async function statusOf(request: RequestContext, runCount: number): Promise<Status> {
  if (request.isFrozen) return frozenStatus(request);
  const { context, health, lookups, revision, storageProblem, isDatabaseDown } = request;
  const runs = runCount === 0 ? [] : await lookups.runs(runCount).catch(() => null);
  return {
    takenAt: context.index.facts.takenAt,
    revision,
    database: isDatabaseDown || runs === null ? 'unreachable' : 'ok',
    ...(storageProblem && { storageProblem }),
    nextRun: lookups.nextRun(),
    sources: sourceStates(context, health),
    unreadable: unreadableIn(context),
    runs: runs ?? [],
  };
}

export const statusEndpoint = endpoint({
  path: '/status',
  summary:
    'The state of each source, and the latest runs. With `at`: the sources that were failing then',
  example: () => ({ runs: '0' }),
  input: z.object({
    runs: z
      .string()
      .regex(/^\d{1,3}$/, 'expected a number up to 999')
      .default('1')
      .describe('How many runs to list'),
  }),
  output: statusSchema,
  answer: (request: RequestContext, { runs }) => ({ json: () => statusOf(request, Number(runs)) }),
});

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
