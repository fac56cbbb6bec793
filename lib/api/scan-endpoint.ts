import { withQuery } from '@/lib/domain/links';
import { scanCsv, scanReport } from '@/lib/reports/scan-report';
import { isSet } from '@/lib/views/matrix/query';
import { clustersAsked, scanQuerySchema } from '@/lib/views/scan/given';
import { scanSchema, scanView } from '@/lib/views/scan/scan';
import { endpoint } from './endpoint';
import { signed } from './sharing';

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
    const view = scanView(context, clustersAsked(input), isSet(input.etcdAuth));
    return {
      json: () => view,
      csv: () => scanCsv(view),
      report: () => signed(asker, scanReport(view), withQuery('/check', input), context.projects),
    };
  },
});
