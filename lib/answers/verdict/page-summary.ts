import type { PageSummary } from '@/lib/answers/page-summary';
import type { OwnVerdict } from './own-versions';

export const verdictSummary = ({ server, client, summary, verdict }: OwnVerdict): PageSummary => ({
  title: `etcd ${server ?? client ?? 'not given'}`,
  description: summary,
  verdict,
});
