import type { Project } from '@/lib/domain/facts';
import { maintainedLines } from '@/lib/rules/support';
import { minorsOffered } from '@/lib/rules/plan/cluster';
import type { ViewContext } from '@/lib/answers/context';

/** The releases that a form's field offers as completions, newest first. */
export const releaseChoices = ({ index }: ViewContext, project: Project): string[] =>
  index
    .lines(project.id)
    .flatMap(({ stable, newest, branch }) => [
      ...(stable.length > 0 ? stable : [newest]),
      ...(branch && branch !== newest ? [branch] : []),
    ])
    .map(({ ref }) => ref)
    .reverse();

/** Steps between the newest releases of adjacent lines, as questions to start from. */
export function exampleSteps(
  { index, day }: ViewContext,
  project: Project,
): { from: string; to: string }[] {
  const oldest = maintainedLines(index, project.id, day)[0];
  const lines = index.lines(project.id);
  const recent = lines
    .slice(Math.max(0, (oldest ? lines.indexOf(oldest) : lines.length) - 1))
    .slice(-5);
  return recent
    .flatMap(({ previous, newest }) =>
      previous ? { from: previous.newest.ref, to: newest.ref } : [],
    )
    .reverse();
}

/** Whether a cluster can stay on one Kubernetes version while it moves between this project's releases. */
export const offersSeveralKubernetes = ({ index }: ViewContext, project: Project): boolean =>
  index.lines(project.id).some(({ newest }) => (minorsOffered(newest)?.length ?? 0) > 1);
