import { z } from 'zod';
import { changedGoModSchema } from './go-mod';
import { releaseSchema } from './release';
import { versionSchema } from './scalars';
import { LACKS_CLA } from './stored-codes';

/** The source that says which pull requests are open. */
export const GITHUB_API = 'api.github.com';

/** The repository whose file decides which images registry.k8s.io serves. */
export const PROMOTER = {
  repository: 'github.com/kubernetes/k8s.io',
  path: 'registry.k8s.io/images/k8s-staging-etcd/images.yaml',
  image: 'registry.k8s.io/etcd',
  /** Where etcd publishes the image that is promoted. */
  origin: 'gcr.io/etcd-development/etcd',
} as const;

/** The sources that are read only with `pullRequests`. */
export const PULL_SOURCES: readonly string[] = [GITHUB_API, PROMOTER.repository];

export const isOnGitHub = (repository: string): boolean =>
  /^github\.com\/[\w.-]+\/[\w.-]+$/.test(repository);

const treeSchema = releaseSchema.pick({ commit: true, kubernetes: true, pins: true }).extend({
  goMod: changedGoModSchema
    .nullable()
    .default(null)
    .describe(
      "etcd's modules and those that the pull request moves. Null if it leaves go.mod alone",
    ),
});

/** An open pull request that moves an etcd client or server. */
export const pullSchema = z.object({
  project: z.string(),
  number: z.int(),
  title: z.string(),
  branch: z.string().describe('The branch that it would merge into'),
  line: versionSchema,
  isDraft: z.boolean(),
  labels: z.array(z.string()).describe('Only those that decide whether it can merge'),
  before: treeSchema.describe('At the commit where it forked from its branch'),
  after: treeSchema,
});
export type Pull = z.infer<typeof pullSchema>;

/** Says that a repository's open pull requests were read, so that an empty list means "none". */
export const pullListSchema = z.object({
  repository: z.string(),
  word: z
    .string()
    .nullable()
    .describe('If there are too many to read all, the word that picked them'),
  changedAt: z.iso.datetime().describe('When the list was first found to be as it is'),
});
export type PullList = z.infer<typeof pullListSchema>;

/** One tag of the promoter file, or one that an open pull request adds to it. */
export const promotionSchema = z.object({
  tag: z.string(),
  digest: z.string(),
  pull: z.int().nullable(),
});
export type Promotion = z.infer<typeof promotionSchema>;

/** The labels by which Prow, the Kubernetes project's CI, lets a pull request merge. */
export const LABELS = {
  reviewed: 'lgtm',
  approved: 'approved',
  pickApproved: 'cherry-pick-approved',
  pickNotApproved: 'do-not-merge/cherry-pick-not-approved',
  needsRebase: 'needs-rebase',
} as const;

export const isHold = (label: string): boolean =>
  /^do-not-merge(?:\/|$)/.test(label) && label !== LABELS.pickNotApproved;

const decidesMerging = (label: string): boolean =>
  isHold(label) || Object.values<string>(LABELS).includes(label);

export const CLA_SIGNED = 'cncf-cla: yes';

/** Whether Tide, the part of Prow that merges, has this repository. */
export const hasTide = (repository: string): boolean =>
  /^github\.com\/kubernetes(?:-sigs)?\//.test(repository);

const MOST_LABELS = 10;

/** What is kept of a pull request's labels. */
export const labelsKept = (repository: string, labels: readonly string[]): string[] => [
  ...labels.filter(decidesMerging).sort().slice(0, MOST_LABELS),
  ...(hasTide(repository) && !labels.includes(CLA_SIGNED) ? [LACKS_CLA] : []),
];
