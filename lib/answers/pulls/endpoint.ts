import { projectIn } from '@/lib/answers/context';
import { endpoint } from '@/lib/answers/endpoint';
import { inProject } from '@/lib/answers/query';
import { withProvenance } from '@/lib/answers/sharing';
import { withQuery } from '@/lib/domain/links';
import { pullsDocument } from './document';
import { pullsSchema, pullsView } from './pulls';

export const pullsEndpoint = endpoint({
  path: '/projects/{project}/pulls',
  summary: 'The open pull requests that move an etcd client or server',
  example: ({ project }) => ({ project }),
  input: inProject,
  output: pullsSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const project = projectIn(asker.context, input.project);
    const view = pullsView(asker.context, project);
    const page = withQuery('/backports', { project: project.id });
    return {
      json: () => view,
      report: () => withProvenance(asker, pullsDocument(project.name, view), page, [project]),
    };
  },
});
