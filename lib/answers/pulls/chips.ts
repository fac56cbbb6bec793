import { z } from 'zod';
import type { Project } from '@/lib/domain/facts';
import { paths } from '@/lib/domain/links';
import type { Line } from '@/lib/rules/fact-index';
import { pullsOn } from '@/lib/rules/pulls/warnings';
import type { ViewContext } from '@/lib/answers/context';
import { listingOf } from './listing';
import { pullObject, STAGE_LABELS, type PullObject } from './pulls';

export const chipSchema = z.object({
  number: z.int(),
  standing: z.string().describe('Its stage in words, or why that would mislead'),
  hasWarning: z.boolean(),
  path: z.string(),
});
type Chip = z.infer<typeof chipSchema>;

/** Under "Bump to 3.6.14", only a sound pull request that makes that bump may read as "ready". */
function standingOf({ stage, warnings, server, client }: PullObject, isBeside: boolean): string {
  if (warnings.length > 0 && stage !== 'blocked') return 'has a warning';
  if (isBeside) return client && !server ? 'client only' : 'not this bump';
  return STAGE_LABELS[stage];
}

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
      standing: standingOf(pull, isBeside(pull)) + age,
      hasWarning: pull.warnings.length > 0,
      path: paths.pull(project.id, pull.number),
    }));
}
