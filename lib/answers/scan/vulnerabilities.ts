import { z } from 'zod';
import { paths } from '@/lib/domain/links';
import type { FactIndex } from '@/lib/rules/fact-index';
import { recordsNamed, vulnerabilityView } from '@/lib/answers/vulnerability/vulnerability';
import { advisoriesWithId } from '@/lib/answers/advisories/lookup';

export const reportedIdSchema = z.object({
  id: z.string(),
  answer: z.string(),
  path: z.string().nullable().describe('Its page, or null if the data has nothing on it'),
});
export type ReportedId = z.infer<typeof reportedIdSchema>;

/** What is known of an id in a scanner's report. The catalogue's review comes before a bare record. */
export function answerOnId(index: FactIndex, id: string): ReportedId {
  const [[advisory], [record]] = [advisoriesWithId(index, id), recordsNamed(index, id)];
  if (advisory) return { id, answer: `${advisory.title}.`, path: paths.advisory(advisory.id) };
  if (record)
    return {
      id,
      answer: vulnerabilityView(index, record).summary,
      path: paths.vulnerability(record.id),
    };
  return { id, answer: 'The data has nothing on it, which does not clear etcd of it.', path: null };
}
