import { z } from 'zod';
import { compareText, groupBy } from '@/lib/domain/collections';
import { verdictSchema } from '@/lib/domain/finding';
import { paths } from '@/lib/domain/links';
import { counted, listed, sentences } from '@/lib/domain/wording';
import type { ViewContext } from '@/lib/answers/context';
import { PRODUCT, type PageSummary } from '@/lib/answers/page-summary';
import { supportOf } from '@/lib/answers/shared/support';
import { sourcesBehind } from '@/lib/answers/sources';
import { lastReadText } from '@/lib/rules/age';
import { changedKinds, PULLS, RELEASES } from './changed-facts';
import { pullChanges, pullChangeSchema, type PullChange } from './pull-changes';
import { releaseChanges, releaseChangeSchema } from './release-changes';

export const changedSinceSchema = z.object({
  since: z.string(),
  snapshot: z.string(),
  summary: z.string().describe('It names every kind of fact that has changed'),
  page: z
    .object({ verdict: verdictSchema.nullable(), text: z.string() })
    .nullable()
    .describe('What `page` answers now. Null if that is as it was, or no page was given'),
  total: z.int().describe('How many releases have changed'),
  changes: z.array(releaseChangeSchema).describe('The first 20, newest line first'),
  pulls: z.array(pullChangeSchema),
});
export type ChangedSince = z.infer<typeof changedSinceSchema>;

/** A page, and what it says in any snapshot. */
export interface AskedPage {
  url: URL;
  summaryIn(context: ViewContext): PageSummary;
}

const LISTED = 20;

const tallies = (changes: readonly { kind: string }[], noun: string): string[] =>
  [...groupBy(changes, ({ kind }) => kind)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([kind, { length }]) => counted(length, `${kind} ${noun}`));

/** Support dates pass with no new snapshot. */
function passedDates(then: ViewContext, now: ViewContext): string[] {
  const lines = now.projects
    .flatMap(({ id }) => now.index.lines(id))
    .map((line) => ({
      name: `${now.index.project(line.project)?.name ?? ''} ${line.name}`,
      was: supportOf({ ...now, day: then.day }, line),
      is: supportOf(now, line),
    }));
  const moved = lines.filter(({ was, is }) => was.state !== is.state);
  return [
    ...moved.map(({ name, is }) => `the support of ${name} (${is.text})`),
    ...(lines.some(({ was, is }) => is.state !== 'ended' && was.nextDeadline !== is.nextDeadline)
      ? ['the cherry-pick deadline']
      : []),
  ];
}

function pageNow(
  then: ViewContext,
  now: ViewContext,
  page: AskedPage,
  pulls: readonly PullChange[],
): ChangedSince['page'] {
  const pull = pulls.find(
    ({ project, number }) => paths.pull(project, number) === page.url.pathname,
  );
  if (pull && pull.kind !== 'merged') return { verdict: pull.verdict, text: pull.text };
  // A frozen page can be of a project that live pages no longer show.
  const [was, is] = [then, now].map((each) =>
    page.summaryIn({ ...each, projects: each.index.projects }),
  );
  if (!is || (was?.verdict === is.verdict && was.description === is.description)) return null;
  const text = is.description === PRODUCT ? 'The data no longer has it.' : is.description;
  return { verdict: is.verdict, text };
}

const ageless = (context: ViewContext): ViewContext => ({
  ...context,
  index: context.index.aged(null),
});

/** How all that the pages of `now.projects` show differs from an earlier moment, and one page's answer. */
export function changedSince(then: ViewContext, now: ViewContext, page?: AskedPage): ChangedSince {
  const { projects } = now;
  const [since, snapshot] = [then.index.facts.id, now.index.facts.id];
  // Growing old is no change to a release.
  const [was, is] = [ageless(then), ageless(now)];
  const changes = projects.flatMap(({ id }) => releaseChanges(was.index, is.index, id));
  const pulls = projects.flatMap((project) => pullChanges(was, is, project));
  const tallied = [changes.length > 0 && RELEASES, pulls.length > 0 && PULLS];
  const kinds =
    then.index.facts === now.index.facts
      ? []
      : changedKinds(then.index.facts, now.index.facts, projects);
  const parts = [
    ...tallies(changes, 'release'),
    ...tallies(pulls, 'pull request'),
    ...kinds.filter((kind) => !tallied.includes(kind)),
    ...passedDates(then, now),
  ];
  const failing = sourcesBehind(now, projects).filter((each) => now.failingSources.includes(each));
  const calm =
    since === snapshot ? 'Nothing has changed since.' : 'Only other projects have changed since.';
  return {
    since,
    snapshot,
    summary: sentences(
      parts.length > 0 && `Changed since: ${listed(parts)}.`,
      failing.length > 0
        ? `A change could be missed, as ${listed(failing)} cannot be read now.`
        : parts.length === 0 && !now.index.stale && calm,
      now.index.stale && `A change could be missed, as ${lastReadText(now.lastRead)}.`,
    ),
    page: page ? pageNow(then, now, page, pulls) : null,
    total: changes.length,
    changes: changes.slice(0, LISTED),
    pulls,
  };
}
