import { z } from 'zod';
import { levelSchema } from './finding';
import { daySchema, versionSchema } from './scalars';

/** `introduced <= v < fixed`. A minor that never got the fix ends at `until` instead. */
export const rangeSchema = z.object({
  introduced: versionSchema,
  fixed: versionSchema.nullable(),
  until: versionSchema.nullable(),
});
export type Range = z.infer<typeof rangeSchema>;

export const severitySchema = z.enum(['critical', 'high', 'medium', 'low']);

/** What kind of harm it does, which decides whether a cherry-pick is eligible. */
export const harmSchema = z.enum([
  'security',
  'data-loss',
  'corruption',
  'crash',
  'hang',
  'regression',
  'wrong-results',
]);

export const advisorySchema = z.object({
  id: z.string(),
  position: z.int().describe('Its place in the catalogue'),
  level: levelSchema,
  severity: severitySchema,
  harm: harmSchema.nullable(),
  appliesTo: z.enum(['server', 'client', 'upgrade']),
  title: z.string(),
  summary: z.string(),
  condition: z.string().nullable(),
  needsEtcdAuth: z.boolean(),
  ranges: z.array(rangeSchema).describe('Affected versions; for an upgrade rule, the source'),
  targetRanges: z.array(rangeSchema).describe('For an upgrade rule, the target'),
  maxMinorsUp: z.int().nullable(),
  maxMinorsDown: z.int().nullable(),
  effects: z.array(z.object({ kubernetes: rangeSchema, effect: z.string() })),
  aliases: z.array(z.string()),
  disclosed: daySchema.nullable(),
  references: z.array(z.url({ protocol: /^https?$/ })),
  verifiedBy: z.string(),
  confidence: z.enum(['verified', 'partial']),
});
export type Advisory = z.infer<typeof advisorySchema>;

/** How far the catalogue has been checked on one etcd minor. */
export const reviewSchema = z.object({
  minor: versionSchema,
  through: versionSchema,
  date: daySchema,
});
export type Review = z.infer<typeof reviewSchema>;

export interface Catalogue {
  advisories: Advisory[];
  reviews: Review[];
}
