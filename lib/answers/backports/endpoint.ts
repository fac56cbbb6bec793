import { endpoint, aboutProject } from '@/lib/answers/endpoint';
import { permalinker } from '@/lib/answers/sharing';
import { backportsQuerySchema, backportsSchema } from './schema';
import { backportsView } from './backports';
import { backportsReport } from './document';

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
    return aboutProject(asker, '/backports', input, view, ({ name }) =>
      backportsReport(name, view, permalinker(asker)),
    );
  },
});
