import { z } from 'zod';
import { indexBy, unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { verdictSchema } from '@/lib/domain/finding';
import { counted, sentences } from '@/lib/domain/wording';
import type { ViewContext } from '@/lib/answers/context';
import { listingOf } from '@/lib/answers/pulls/listing';
import { changesBy } from '@/lib/answers/pulls/pull-page';
import { pullsView, STAGE_LABELS, type PullObject } from '@/lib/answers/pulls/pulls';

export const pullChangeSchema = z.object({
  project: z.string(),
  number: z.int(),
  kind: z.enum(['new', 'updated', 'merged', 'closed', 'unlisted']),
  verdict: verdictSchema.nullable().describe('Its verdict now. Null unless it is open'),
  text: z.string().describe('What it is now'),
});
export type PullChange = z.infer<typeof pullChangeSchema>;
type Standing = Pick<PullChange, 'kind' | 'verdict' | 'text'>;

/** Everything that is shown of it but its line's deadline, which passes by itself. */
const shown = (pull: PullObject): string => JSON.stringify({ ...pull, deadline: null });

const openStanding = (kind: 'new' | 'updated', pull: PullObject): Standing => ({
  kind,
  verdict: pull.verdict,
  text: sentences(
    `On ${pull.line} it moves the ${pull.moves}. Stage: ${STAGE_LABELS[pull.stage]}.`,
    pull.warnings.length > 0 && `It has ${counted(pull.warnings.length, 'warning')}.`,
  ),
});

function goneStanding(now: ViewContext, project: Project, number: number): Standing {
  const [merge] = changesBy(now, project, number);
  if (merge) return { kind: 'merged', verdict: null, text: `It was merged on ${merge.line}.` };
  return listingOf(now, project.repository).state === 'not-read'
    ? { kind: 'unlisted', verdict: null, text: 'Pull requests are no longer read.' }
    : { kind: 'closed', verdict: null, text: 'It was closed, or is no longer an etcd bump.' };
}

/** A pull request also changes with what it is judged by, so its whole view is compared. */
export function pullChanges(then: ViewContext, now: ViewContext, project: Project): PullChange[] {
  const pullsIn = (context: ViewContext): Map<number, PullObject> =>
    indexBy(pullsView(context, project).pulls, ({ number }) => number);
  const [before, after] = [pullsIn(then), pullsIn(now)];
  return unique([...after.keys(), ...before.keys()]).flatMap((number) => {
    const [was, is] = [before.get(number), after.get(number)];
    if (was && is && shown(was) === shown(is)) return [];
    const standing = is
      ? openStanding(was ? 'updated' : 'new', is)
      : goneStanding(now, project, number);
    return { project: project.id, number, ...standing };
  });
}
