import { z } from 'zod';
import type { Project } from '@/lib/domain/facts';
import { paths } from '@/lib/domain/links';
import type { Line } from '@/lib/rules/fact-index';
import type { Wait } from '@/lib/rules/pulls/stage';
import { pullsOn } from '@/lib/rules/pulls/warnings';
import type { ViewContext } from '@/lib/answers/context';
import { listingOf } from './listing';
import { pullObject, STAGE_LABELS, type PullObject } from './pulls';

export const chipSchema = z.object({
  number: z.int(),
  standing: z.string().describe('What is wrong with it, or else its stage, in a few words'),
  hasWarning: z.boolean(),
  path: z.string(),
});
export type Chip = z.infer<typeof chipSchema>;

const BLOCKED_LABELS: Readonly<Partial<Record<Wait, string>>> = {
  hold: 'on hold',
  cla: 'needs the CLA signed',
  rebase: 'needs a rebase',
  image: 'waits for its image',
};

/** A pull request in a few words: what is wrong with it, or else how far it is. */
export const standingOf = ({ worstWarning, stage, waitsFor: [first] }: PullObject): string =>
  worstWarning ?? (first && BLOCKED_LABELS[first]) ?? STAGE_LABELS[stage];

/** Under "Bump to 3.6.14", a pull request that makes another change must not read as "ready". */
const besideText = ({ worstWarning, client, server }: PullObject): string =>
  worstWarning ?? (client && !server ? 'moves only the client' : 'makes a different bump');

/** A line's open pull requests. `fixing` names those that make its planned bump, and they come first. */
export function chipsOf(
  context: ViewContext,
  project: Project,
  line: Line,
  fixing: readonly number[] | null,
): Chip[] {
  const isBeside = ({ number }: { number: number }): boolean => fixing?.includes(number) === false;
  const age = listingOf(context, project.repository).state === 'read' ? '' : ' (last known)';
  return pullsOn(context.index, project.id, line.name)
    .sort((a, b) => Number(isBeside(a)) - Number(isBeside(b)))
    .map((pull) => pullObject(context, project, pull))
    .map((pull) => ({
      number: pull.number,
      standing: (isBeside(pull) ? besideText(pull) : standingOf(pull)) + age,
      hasWarning: pull.warnings.length > 0,
      path: paths.pull(project.id, pull.number),
    }));
}
