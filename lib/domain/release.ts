import { z } from 'zod';
import { commitSchema, daySchema, originSchema, versionSchema } from './scalars';

export const pinSchema = z.object({
  site: z.string().describe('The name of the place that holds the pin'),
  role: z
    .enum(['client', 'server', 'external-minimum', 'other-line', 'kubernetes', 'link'])
    .describe('`other-line` is for another Kubernetes minor; `link` is a step towards the server'),
  audience: z.enum(['users', 'fallback', 'ci', 'tests', 'example', 'image-build', 'external-etcd']),
  path: z.string().nullable(),
  lineNumber: z.int().nullable(),
  raw: z.string().nullable().describe('The value as the file writes it'),
  version: versionSchema.nullable(),
  commitsAhead: z.int().describe('For a pin by commit, how far it is past `version`'),
  image: z.string().nullable(),
  kubernetes: z.array(versionSchema).describe('The Kubernetes minors it is for; empty means all'),
  followsServer: z.boolean().describe('Whether it should name the same etcd that users get'),
  upstream: z
    .object({ repository: z.string(), ref: z.string(), commit: commitSchema })
    .nullable()
    .describe('Set when the value is inherited from another repository'),
  note: z.string().nullable(),
  problem: z.string().nullable().describe('Why the pin could not be read'),
});
export type Pin = z.infer<typeof pinSchema>;

export const releaseSchema = z.object({
  project: z.string(),
  ref: z.string(),
  kind: z.enum(['tag', 'branch']),
  line: versionSchema,
  commit: commitSchema.nullable(),
  movedFrom: commitSchema.nullable().describe('Where the tag pointed when first seen, if it moved'),
  date: daySchema.nullable(),
  origin: originSchema,
  kubernetes: z.array(versionSchema),
  pins: z.array(pinSchema),
});
export type Release = z.infer<typeof releaseSchema>;

/** One first-parent commit that moved the client or the server that users get. */
export const pinChangeSchema = z.object({
  project: z.string(),
  line: versionSchema,
  commit: commitSchema,
  position: z.int().describe('Order on the line. Commit dates can run backwards'),
  date: daySchema,
  role: z.enum(['client', 'server']),
  fromRaw: z.string().nullable(),
  fromVersion: versionSchema.nullable(),
  toRaw: z.string().nullable(),
  toVersion: versionSchema.nullable(),
  pullRequest: z.int().nullable(),
  cherryPickOf: z.int().nullable(),
  firstRelease: z.string().nullable(),
});
export type PinChange = z.infer<typeof pinChangeSchema>;
