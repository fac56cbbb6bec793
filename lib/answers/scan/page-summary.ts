import type { PageSummary, Summarize } from '@/lib/answers/page-summary';
import { parseQuery, isFlagOn } from '@/lib/answers/query';
import { ownVerdict, verdictQuerySchema } from '@/lib/answers/verdict/own-versions';
import { verdictSummary } from '@/lib/answers/verdict/page-summary';
import { clustersAsked, scanQuerySchema } from './given';
import { type Scan, scanView } from './scan';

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
