import { z } from 'zod';
import { findingSchema } from '@/lib/domain/finding';
import { sentences } from '@/lib/domain/wording';
import { dayRead, type LastRead } from '@/lib/rules/age';
import type { FactIndex } from '@/lib/rules/fact-index';

/** Facts, with or without a snapshot, and when they were read. */
export interface Dated {
  index: FactIndex;
  lastRead: LastRead;
}

export const dataAgeSchema = z.object({
  readOn: z.string().describe("The day on which etcd's releases were last read"),
  // With `.nullable()` the OpenAPI document would repeat the finding's fields in every answer.
  stale: z
    .union([findingSchema, z.null()])
    .describe('The caution `data-stale`, once that is more than 180 days ago'),
});

/** The field that every answer's JSON has as `dataAge`. */
export const dataAgeOf = ({ index, lastRead }: Dated): z.infer<typeof dataAgeSchema> => ({
  readOn: dayRead(lastRead),
  stale: index.stale,
});

/** The line that dates a report, and after it the caution if the data is stale. */
export const withCaution = ({ stale }: FactIndex, line: string): string =>
  stale ? sentences(line.replace(/\.?$/, '.'), `Caution (${stale.id}): ${stale.message}`) : line;
