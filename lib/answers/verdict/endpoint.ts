import { endpoint } from '@/lib/answers/endpoint';
import { withProvenance } from '@/lib/answers/sharing';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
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
    // No other project's facts are used, so their dates are not this answer's.
    const { projects } = asker.context;
    const kubernetes = projects.find(({ id }) => id === DEFAULT_PROJECT);
    const used = kubernetes ? [kubernetes] : projects;
    const images = view.image ? [view.image] : [];
    return {
      json: () => view,
      objections: () => objectionsTo([view]),
      report: () => withProvenance(asker, verdictDocument(view), checkPath(view), used, images),
    };
  },
});
