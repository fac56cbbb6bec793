import { z } from 'zod';
import { advisorySchema, reviewSchema } from './advisory';
import { etcdBuildSchema, etcdModuleSchema } from './etcd-build';
import { judgementSchema } from './finding';
import { etcdGoModsSchema, lineModulesSchema } from './go-mod';
import { imageSchema } from './image';
import { promotionSchema, pullListSchema, pullSchema } from './pull';
import { pinChangeSchema, releaseSchema } from './release';
import { commitSchema, daySchema, originSchema, versionSchema } from './scalars';
import { readingSchema } from './source';
import { vulnerabilitySchema } from './vulnerability';

/** What pages need to know about a project. It is stored, so links outlive its declaration. */
export const projectSchema = z.object({
  id: z.string(),
  position: z.int(),
  name: z.string(),
  repository: z.string().describe('Host and path, such as github.com/kubernetes/kubernetes'),
  packaging: z.enum(['image', 'embedded']),
  clientIsApiserver: z.boolean().describe("Whether its go.mod client is kube-apiserver's"),
  // Exports of release 0.1.0 lack this field.
  etcdAuth: z.boolean().default(false).describe("Whether its clusters turn on etcd's own auth"),
  sources: z.array(z.string()).describe('The git repositories its facts come from'),
  bundled: z.object({ date: daySchema, credit: z.string() }).nullable(),
});
export type Project = z.infer<typeof projectSchema>;

export const etcdReleaseSchema = z.object({
  version: versionSchema,
  date: daySchema,
  commit: commitSchema,
});
export type EtcdRelease = z.infer<typeof etcdReleaseSchema>;

export const supportLineSchema = z.object({
  project: z.string(),
  line: versionSchema,
  origin: originSchema,
  released: daySchema.nullable(),
  maintenanceFrom: daySchema.nullable(),
  endOfLife: daySchema.nullable(),
  cherryPickDeadlines: z.array(daySchema),
});
export type SupportLine = z.infer<typeof supportLineSchema>;

/** Every kind of thing that a snapshot freezes. */
export const COLLECTION_SCHEMAS = {
  projects: projectSchema,
  advisories: advisorySchema,
  reviews: reviewSchema,
  etcdReleases: etcdReleaseSchema,
  supportLines: supportLineSchema,
  releases: releaseSchema,
  changes: pinChangeSchema,
  images: imageSchema,
  pulls: pullSchema,
  pullLists: pullListSchema,
  promotions: promotionSchema,
  etcdBuilds: etcdBuildSchema,
  etcdModules: etcdModuleSchema,
  etcdGoMods: etcdGoModsSchema,
  lineModules: lineModulesSchema,
  vulnerabilities: vulnerabilitySchema,
  readings: readingSchema,
  judgements: judgementSchema,
};

export type Collection = keyof typeof COLLECTION_SCHEMAS;
export type Items = { [C in Collection]: z.infer<(typeof COLLECTION_SCHEMAS)[C]> };
export type JudgedFacts = { [C in Collection]: Items[C][] };
export type Facts = Omit<JudgedFacts, 'judgements'>;

export const snapshotHeaderSchema = z.object({
  id: z.string().regex(/^[0-9a-z]{1,64}$/),
  takenAt: z.iso.datetime(),
  origin: originSchema,
  failingSources: z.array(z.string()).describe('Sources that could not be read when it was taken'),
});
export type SnapshotHeader = z.infer<typeof snapshotHeaderSchema>;

export type Snapshot = SnapshotHeader & JudgedFacts;

/** Something that changed with a snapshot and is worth telling subscribers. */
export const eventSchema = z.object({
  kind: z.enum(['release', 'pin-changed', 'platform-lost', 'turned-bad', 'pull-request']),
  project: z.string(),
  line: versionSchema,
  ref: z.string().describe("A release's name, or a pull request's number"),
  title: z.string(),
  summary: z.string(),
});
export type FeedEvent = z.infer<typeof eventSchema>;
export type DatedEvent = FeedEvent & { snapshot: string; position: number; takenAt: string };

export interface EventFilter {
  /** The newest snapshot to include. */
  upTo: string;
  projects: string[];
  line: string | null;
  limit: number;
}
