import { z } from 'zod';
import { UserError } from '@/lib/domain/errors';
import { findingSchema, verdictSchema } from '@/lib/domain/finding';
import { withQuery } from '@/lib/domain/links';
import { explainGaps } from '@/lib/rules/gaps';
import { judgeMembers } from '@/lib/rules/judge-members';
import { INSTALLERS, stateOfVersions, type Versions } from '@/lib/rules/state';
import { flagSchema, isSet } from '@/lib/views/matrix/query';
import { serverIn } from '@/lib/views/images/image-lookup';
import { etcdVersionIn, kubernetesVersionIn } from '@/lib/views/search/pasted';
import { membersIn, UNSEEN } from './members';
import { fixesFor, verdictSentence } from './verdict-sentence';
import type { ViewContext } from '@/lib/views/context';

export const verdictQuerySchema = z.object({
  server: z
    .string()
    .optional()
    .describe(
      "The etcd server, in any form: a version, a tag, an image, the output of `etcd --version` or `etcdctl endpoint status`, or members' versions with commas between",
    ),
  client: z
    .string()
    .optional()
    .describe('The version of the etcd client library, such as `v3.5.16`'),
  kubernetes: z
    .string()
    .optional()
    .describe("The cluster's Kubernetes version, such as `1.34` or `v1.34.2`"),
  installer: z
    .enum(INSTALLERS)
    .optional()
    .describe(
      "Who installs etcd. By default, both kubeadm's flags and its external minimum are checked",
    ),
  etcdAuth: flagSchema.describe("The cluster uses etcd's own auth"),
  upstreamApiserver: flagSchema.describe(
    "kube-apiserver is that Kubernetes release's own build, so its client is judged beside `client`",
  ),
});

export const ownVerdictSchema = z.object({
  server: z.string().nullable(),
  client: z.string().nullable(),
  kubernetes: z.string().nullable(),
  externalMinimum: z
    .object({ version: z.string(), ref: z.string() })
    .nullable()
    .describe("kubeadm's floor for an external etcd, if it has been read"),
  verdict: verdictSchema,
  summary: z.string(),
  findings: z.array(findingSchema),
  image: z.string().nullable().describe('The image that `server` names, if it has been read'),
  members: z
    .array(z.string().nullable())
    .describe(
      'If the members differ: each version, null for an unknown one. `server` is the oldest',
    ),
  installer: z.enum(INSTALLERS).nullable(),
  etcdAuth: z.boolean(),
  upstreamApiserver: z.boolean(),
  fixes: z
    .array(
      z.object({
        role: z.enum(['server', 'client']),
        from: z.string(),
        to: z.string().nullable(),
        kubernetes: z
          .string()
          .nullable()
          .optional()
          .describe("Only for kube-apiserver's client: the Kubernetes release that has `to`"),
      }),
    )
    .describe('For each known-bad version, the lowest one that is not; null if there is none'),
  gaps: z.array(z.string()).describe('What could not be checked'),
});
export type OwnVerdict = z.infer<typeof ownVerdictSchema>;

export function ownVerdict(
  { index }: ViewContext,
  query: z.infer<typeof verdictQuerySchema>,
): OwnVerdict {
  if (!(query.server ?? query.client ?? query.kubernetes))
    throw new UserError('Give at least one of server, client and kubernetes.');
  const members = membersIn(index, query.server ?? '');
  const versions: Versions = {
    ...(query.server &&
      (members[0] ? { server: members[0].version } : serverIn(index, query.server, 'server'))),
    client: query.client && etcdVersionIn(index, query.client, 'client'),
    kubernetes: query.kubernetes && kubernetesVersionIn(query.kubernetes, 'kubernetes'),
    installer: query.installer,
    etcdAuth: isSet(query.etcdAuth),
    upstreamApiserver: isSet(query.upstreamApiserver),
  };
  const { server = null, client = null, kubernetes = null, image = null } = versions;
  const state = { ...stateOfVersions(index, versions), ...(members[0] && { servers: members }) };
  const { kubeadm, installer, etcdAuth } = state;
  const { gaps, ...assessment } = judgeMembers(index, state);
  return {
    server,
    client,
    kubernetes,
    externalMinimum: kubeadm?.minimum ? { version: kubeadm.minimum, ref: kubeadm.name } : null,
    ...assessment,
    summary:
      (server ?? client)
        ? verdictSentence(index, state, assessment)
        : 'A Kubernetes version does not say which etcd you run. Give a server or client version.',
    image,
    members: members.map(({ version }) => version),
    installer,
    etcdAuth,
    upstreamApiserver: isSet(query.upstreamApiserver),
    fixes: fixesFor(index, state, assessment),
    gaps: explainGaps(gaps),
  };
}

type Asked = Pick<OwnVerdict, keyof z.infer<typeof verdictQuerySchema> | 'image'> &
  Partial<Pick<OwnVerdict, 'members'>>;

/** The page that judges these versions. */
export const checkPath = (asked: Asked): string =>
  withQuery('/check', {
    server: asked.members?.map((each) => each ?? UNSEEN).join() || (asked.image ?? asked.server),
    client: asked.client,
    kubernetes: asked.kubernetes,
    installer: asked.installer,
    etcdAuth: asked.etcdAuth ? '1' : null,
    upstreamApiserver: asked.upstreamApiserver ? '1' : null,
  });
