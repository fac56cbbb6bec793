import type { PageSummary, Summarize } from '@/lib/answers/page-summary';
import { parseQuery, isFlagOn } from '@/lib/answers/query';
import { clustersAsked, scanQuerySchema } from '@/lib/answers/scan/given';
import { type Scan, scanView } from '@/lib/answers/scan/scan';
import { type OwnVerdict, ownVerdict, verdictQuerySchema } from './own-versions';

export const verdictSummary = ({ server, client, summary, verdict }: OwnVerdict): PageSummary => ({
  title: `etcd ${server ?? client ?? 'not given'}`,
  description: summary,
  verdict,
});

export const clustersSummary = ({ summary, verdict }: Scan): PageSummary => ({
  title: 'What the clusters run',
  description: summary,
  verdict,
});

/** The Check page answers for clusters if it is given any, and otherwise for versions. */
export const summarizeCheck: Summarize = (context, _, query) => {
  if (!query.get('clusters')?.trim())
    return verdictSummary(ownVerdict(context, parseQuery(verdictQuerySchema, query)));
  const asked = parseQuery(scanQuerySchema, query);
  return clustersSummary(scanView(context, clustersAsked(asked), isFlagOn(asked.etcdAuth)));
};
