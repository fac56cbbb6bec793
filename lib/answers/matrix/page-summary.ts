import { projectAsked, projectIn } from '@/lib/answers/context';
import type { Summarize } from '@/lib/answers/page-summary';
import { paths } from '@/lib/domain/links';
import { maintainedLines } from '@/lib/rules/support';
import { worstVerdict } from '@/lib/rules/verdict';
import { headlineOf } from './headline';

export const summarizeMatrix: Summarize = (context, params, query) => {
  const { index, day } = context;
  const project = params.project
    ? projectIn(context, params.project)
    : projectAsked(context, query);
  const verdicts = maintainedLines(index, project.id, day).map(
    ({ newest }) => index.assessment(newest).verdict,
  );
  return {
    title: `etcd in ${project.name}`,
    description: headlineOf(context, project),
    verdict: verdicts.length > 0 ? worstVerdict(verdicts) : null,
    path: paths.matrix(project.id),
  };
};
