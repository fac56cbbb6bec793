import type { PageSummary, Summarize } from '@/lib/answers/page-summary';
import { parseQuery } from '@/lib/answers/query';
import { capitalized } from '@/lib/document/findings';
import { sentences } from '@/lib/domain/wording';
import { affectsVerdict } from '@/lib/rules/verdict';
import { type Comparison, compare, compareQuerySchema } from './compare';

export const compareSummary = ({
  from,
  to,
  summary,
  verdict,
  introduced,
}: Comparison): PageSummary => ({
  title: `${from.ref} → ${to.ref}`,
  description: sentences(
    summary,
    ...introduced
      .filter(({ about }) => about === 'image')
      .filter(affectsVerdict)
      .map(({ label }) => `${capitalized(label)}.`),
  ),
  verdict,
});

export const summarizeCompare: Summarize = (context, _, query) =>
  compareSummary(compare(context, parseQuery(compareQuerySchema, query)));
