import type { PageSummary, Summarize } from '@/lib/answers/page-summary';
import { parseQuery } from '@/lib/answers/query';
import { type Comparison, compare, compareQuerySchema } from './compare';

export const compareSummary = ({ from, to, summary, verdict }: Comparison): PageSummary => ({
  title: `${from.ref} → ${to.ref}`,
  description: summary,
  verdict,
});

export const summarizeCompare: Summarize = (context, _, query) =>
  compareSummary(compare(context, parseQuery(compareQuerySchema, query)));
