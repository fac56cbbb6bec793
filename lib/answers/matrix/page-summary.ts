import { projectAsked, projectIn } from '@/lib/answers/context';
import type { Summarize } from '@/lib/answers/page-summary';
import { unknownSince } from '@/lib/answers/shared/support';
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
  const verdict = verdicts.length > 0 ? worstVerdict(verdicts) : null;
  return {
    title: `etcd in ${project.name}`,
    description: headlineOf(context, project),
    verdict: verdict === 'ok' && unknownSince(context, project) ? 'unknown' : verdict,
    path: paths.matrix(project.id),
  };
};
