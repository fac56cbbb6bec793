import { endpoint } from '@/lib/answers/endpoint';
import { isFlagOn } from '@/lib/answers/query';
import { withProvenance } from '@/lib/answers/sharing';
import { withQuery } from '@/lib/domain/links';
import { scanCsv } from './csv';
import { scanDocument } from './document';
import { clustersAsked, scanQuerySchema } from './given';
import { scanSchema, scanView } from './scan';

export const scanEndpoint = endpoint({
  path: '/scan',
  page: '/check',
  summary: 'The verdict and the remedy for clusters, from the versions of their members',
  example: ({ server }) => ({ clusters: `3*reported:${server}` }),
  input: scanQuerySchema,
  output: scanSchema,
  formats: ['markdown', 'csv'],
  answer(asker, input) {
    const { context } = asker;
    const view = scanView(context, clustersAsked(input), isFlagOn(input.etcdAuth));
    return {
      json: () => view,
      csv: () => scanCsv(view, context.lastRead),
      report: () =>
        withProvenance(asker, scanDocument(view), withQuery('/check', input), context.projects),
    };
  },
});
