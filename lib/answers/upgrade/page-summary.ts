import type { PageSummary, Summarize } from '@/lib/answers/page-summary';
import { parseQuery } from '@/lib/answers/query';
import { upgradeQuerySchema } from './question';
import { type Upgrade, upgradeView } from './upgrade';

export const upgradeSummary = ({ from, to, summary, overall, rollback }: Upgrade): PageSummary => ({
  title: `${rollback ? 'Rollback' : 'Upgrade'} ${from} → ${to}`,
  description: summary,
  verdict: overall,
});

export const summarizeUpgrade: Summarize = (context, _, query) =>
  upgradeSummary(upgradeView(context, parseQuery(upgradeQuerySchema, query)));
