import { endpoint } from '@/lib/answers/endpoint';
import { objectionsTo } from '@/lib/rules/gate';
import { permalinker, withProvenance } from '@/lib/answers/sharing';
import { verdictReport } from './document';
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
        withProvenance(
          asker,
          verdictReport(view, permalinker(asker)),
          checkPath(view),
          asker.context.projects,
        ),
    };
  },
});
