import { z } from 'zod';
import { listingSchema } from '@/lib/answers/pulls/listing';
import { projectParameter } from '@/lib/answers/query';
import { supportSchema } from '@/lib/answers/shared/support';
import { bumpPlanSchema } from './bump-plan';
import { inFlightSchema } from './in-flight';

export const backportsQuerySchema = z.object({
  project: projectParameter,
  advisory: z
    .string()
    .optional()
    .describe('The id or alias of the advisory to fix. By default, all that a patch would fix'),
  etcd: z.string().optional().describe('The etcd version to move to, in place of an advisory'),
  pr: z
    .string()
    .regex(/^#?[1-9]\d{0,8}$/, 'expected a pull request number')
    .optional()
    .describe('The pull request on master to pick'),
  lines: z
    .string()
    .optional()
    .describe('The lines proposed for the pick, such as `1.24,1.23`; by default all that need it'),
});
export type BackportsQuery = z.infer<typeof backportsQuerySchema>;

const lineSchema = z.object({
  line: z.string(),
  ref: z.string().describe('Its newest release'),
  state: z.enum(['not-affected', 'needed', 'merged', 'released', 'ended', 'unknown']),
  current: z.string().nullable().describe('The etcd version that its newest release pins'),
  target: z.string().nullable().describe('The lowest patch of that etcd minor with the fix'),
  recommended: z
    .string()
    .nullable()
    .describe(
      'The patch to move to. It is later than `target` if that is known-bad and a later one is not',
    ),
  newest: z.string().nullable().describe('The newest patch of that etcd minor'),
  releasedIn: z.string().nullable(),
  notBundled: z
    .boolean()
    .describe('Whether it is `unknown` because the bundled data lacks the version'),
  support: supportSchema,
  dormant: z
    .boolean()
    .describe('Whether it no longer gets releases, in a project without support dates'),
  picked: z.boolean(),
  reason: z.string().nullable().describe('Why it has no plan, where `state` does not say'),
  warnings: z.array(z.string()),
  plan: bumpPlanSchema.nullable(),
  ...inFlightSchema.shape,
});
export type BackportLine = z.infer<typeof lineSchema>;

export const backportsSchema = z.object({
  project: z.string(),
  advisory: z.string().nullable(),
  etcd: z.string().nullable(),
  subject: z.string(),
  summary: z.string(),
  headline: z.string().describe('How `summary` begins. The rest says what the data lacks'),
  listing: listingSchema,
  lines: z.array(lineSchema).describe('Newest first'),
});
export type Backports = z.infer<typeof backportsSchema>;
