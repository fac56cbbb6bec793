import { aboutProject, endpoint } from '@/lib/answers/endpoint';
import { backportsView } from './backports';
import { backportsDocument } from './document';
import { backportsQuerySchema, backportsSchema } from './schema';
import { onItsDay } from './timing';

export const backportsEndpoint = endpoint({
  path: '/backports',
  page: '/backports',
  summary: 'Which lines need a fix, and how to bump each',
  example: ({ project }) => ({ project }),
  input: backportsQuerySchema,
  output: backportsSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const view = backportsView(asker.context, input);
    return aboutProject(onItsDay(asker), '/backports', input, view, ({ name }) =>
      backportsDocument(asker.context, name, view),
    );
  },
});
