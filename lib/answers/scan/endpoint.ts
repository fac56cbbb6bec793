import { withQuery } from '@/lib/domain/links';
import { isFlagOn } from '@/lib/answers/query';
import { endpoint } from '@/lib/answers/endpoint';
import { withProvenance } from '@/lib/answers/sharing';
import { scanCsv, scanReport } from './document';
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
      csv: () => scanCsv(view),
      report: () =>
        withProvenance(asker, scanReport(view), withQuery('/check', input), context.projects),
    };
  },
});
