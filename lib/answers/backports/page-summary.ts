import type { PageSummary, Summarize } from '@/lib/answers/page-summary';
import { parseQuery } from '@/lib/answers/query';
import { backportsView } from './backports';
import { type Backports, backportsQuerySchema } from './schema';

export const backportsSummary = ({ subject, summary }: Backports): PageSummary => ({
  title: `Backports: ${subject}`,
  description: summary,
  verdict: null,
});

export const summarizeBackports: Summarize = (context, _, query) =>
  backportsSummary(backportsView(context, parseQuery(backportsQuerySchema, query)));
