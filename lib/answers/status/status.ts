import { z } from 'zod';
import { sourceStates } from '@/lib/answers/freshness';
import type { RequestContext } from '@/lib/answers/request-context';
import { readingSchema, runSchema, sourceHealthSchema } from '@/lib/domain/source';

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
