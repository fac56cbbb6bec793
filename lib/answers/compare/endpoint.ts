import { aboutProject, endpoint } from '@/lib/answers/endpoint';
import { compare, compareQuerySchema, compareSchema, subjectsOf } from './compare';
import { compareDocument } from './document';

export const compareEndpoint = endpoint({
  path: '/compare',
  page: '/compare',
  summary: 'What differs between two releases, branch heads or images',
  example: ({ project, earlierRef, ref }) => ({ project, from: earlierRef, to: ref }),
  input: compareQuerySchema,
  output: compareSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const view = compare(asker.context, input);
    return aboutProject(
      asker,
      '/compare',
      input,
      view,
      () => compareDocument(asker.context.index, view),
      (project) => subjectsOf(asker.context, project, view),
    );
  },
});
