import { paths } from '@/lib/domain/links';
import { pullsOn } from '@/lib/rules/pulls/warnings';
import type { ViewContext } from '@/lib/answers/context';
import { changesBy } from '@/lib/answers/pulls/pull-page';
import { pullObject } from '@/lib/answers/pulls/pulls';
import { mentionsIn } from './mentions';
import type { Hit } from './hit';

/** The pull requests, open or merged, that a text names by address or by number. */
export const pullHits = (context: ViewContext, text: string): Hit[] =>
  mentionsIn(text).flatMap(({ repository, number }) =>
    context.projects.flatMap((project) => {
      if (repository && !project.repository.toLowerCase().endsWith(`/${repository}`)) return [];
      const open = pullsOn(context.index, project.id).find((pull) => pull.number === number);
      const line = (open ?? changesBy(context, project, number)[0])?.line;
      if (!line) return [];
      return {
        kind: 'pull',
        value: `#${number}`,
        url: paths.pull(project.id, number),
        project: project.id,
        description: `${project.name} pull request, ${open ? 'open' : 'merged'} on ${line}`,
        verdict: open ? pullObject(context, project, open).verdict : null,
      };
    }),
  );
