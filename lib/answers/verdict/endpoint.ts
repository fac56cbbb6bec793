import { endpoint } from '@/lib/answers/endpoint';
import { withProvenance } from '@/lib/answers/sharing';
import { objectionsTo } from '@/lib/rules/gate';
import { verdictDocument } from './document';
import { checkPath, ownVerdict, ownVerdictSchema, verdictQuerySchema } from './own-versions';

export const verdictEndpoint = endpoint({
  path: '/verdict',
  page: '/check',
  summary: 'The verdict on versions that you run',
  example: ({ server }) => ({ server }),
  input: verdictQuerySchema,
  output: ownVerdictSchema,
  formats: ['markdown'],
  answer(asker, input) {
    const view = ownVerdict(asker.context, input);
    return {
      json: () => view,
      objections: () => objectionsTo([view]),
      report: () =>
        withProvenance(asker, verdictDocument(view), checkPath(view), asker.context.projects),
    };
  },
});
