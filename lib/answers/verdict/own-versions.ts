import { z } from 'zod';
import { UserError } from '@/lib/domain/errors';
import { findingSchema, verdictSchema, type Finding } from '@/lib/domain/finding';
import { isOfApiserver } from '@/lib/domain/stored-codes';
import { withQuery } from '@/lib/domain/links';
import { serverVersion } from '@/lib/domain/pins';
import { sentences } from '@/lib/domain/wording';
import { lowestSound, soundKubernetes } from '@/lib/rules/better-versions';
import type { FactIndex } from '@/lib/rules/fact-index';
import { clusterOf, type Cluster } from '@/lib/rules/plan/cluster';
import { isKnownBad } from '@/lib/rules/verdict';
import { adviceFor } from '@/lib/answers/shared/plan/advice';
import { planSchema } from '@/lib/answers/shared/plan/plan';
import { explainGaps, gapSentence } from '@/lib/rules/gaps';
import { judgeMembers } from '@/lib/rules/judge-members';
import {
  INSTALLER_KINDS,
  kubernetesAt,
  stateOfVersions,
  type State,
  type Versions,
} from '@/lib/rules/state';
import { flagSchema, isFlagOn } from '@/lib/answers/query';
import { serverIn } from '@/lib/answers/arguments/image';
import { etcdVersionIn } from '@/lib/answers/arguments/etcd-version';
import { kubernetesVersionIn } from '@/lib/answers/arguments/release';
import { faultsIn, reasonSentence } from '@/lib/answers/shared/reason';
import type { ViewContext } from '@/lib/answers/context';
import { withAge } from '@/lib/rules/age';
import { membersIn, UNSEEN } from './members';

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
    .enum(INSTALLER_KINDS)
    .optional()
    .describe(
      'Who installs etcd. If it is not given, a demand of kubeadm that is not met is a caution',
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
  installer: z.enum(INSTALLER_KINDS).nullable(),
  etcdAuth: z.boolean(),
  upstreamApiserver: z.boolean(),
  plan: planSchema,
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

const fixesFor = (
  index: FactIndex,
  state: State,
  findings: readonly Finding[],
): OwnVerdict['fixes'] =>
  faultsIn(index, findings.filter(isKnownBad)).map((fault) => {
    const { about: role, version: from } = fault;
    if (!isOfApiserver(fault)) return { role, from, to: lowestSound(index, state, role, from) };
    const sound = soundKubernetes(index, state, from);
    return { role, from, to: sound?.version ?? null, kubernetes: sound?.kubernetes ?? null };
  });

/** Only with kubeadm is it known what a Kubernetes release does with etcd. One that is not its pin may be set. */
function clusterWith(index: FactIndex, versions: Versions): Cluster {
  const { server = null, image = null, kubernetes = null, etcdAuth = false } = versions;
  const installer = versions.installer ?? 'unknown';
  const usesKubeadm = installer === 'kubeadm' || installer === 'external';
  const release = (usesKubeadm && kubernetes && kubernetesAt(index, kubernetes)) || null;
  const isSet = installer === 'kubeadm' && release !== null && server !== serverVersion(release);
  return clusterOf({
    installer,
    release,
    kubernetes: release ? null : kubernetes,
    etcd: server,
    image,
    isSet,
    etcdAuth,
  });
}

export function ownVerdict(
  context: ViewContext,
  query: z.infer<typeof verdictQuerySchema>,
): OwnVerdict {
  const { index } = context;
  if (!(query.server ?? query.client ?? query.kubernetes))
    throw new UserError('Give at least one of server, client and kubernetes.');
  const members = membersIn(index, query.server ?? '');
  const versions: Versions = {
    ...(query.server &&
      (members[0] ? { server: members[0].version } : serverIn(index, query.server, 'server'))),
    client: query.client && etcdVersionIn(index, query.client, 'client'),
    kubernetes: query.kubernetes && kubernetesVersionIn(query.kubernetes, 'kubernetes'),
    installer: query.installer,
    etcdAuth: isFlagOn(query.etcdAuth),
    upstreamApiserver: isFlagOn(query.upstreamApiserver),
  };
  const { server = null, client = null, kubernetes = null, image = null } = versions;
  const state = { ...stateOfVersions(index, versions), ...(members[0] && { servers: members }) };
  const { kubeadm, installer, etcdAuth } = state;
  const { gaps, ...judged } = judgeMembers(index, state);
  const { plan, lead } = adviceFor(context, clusterWith(index, versions), state, judged);
  const assessment = withAge(index, judged);
  return {
    server,
    client,
    kubernetes,
    externalMinimum: kubeadm?.minimum ? { version: kubeadm.minimum, ref: kubeadm.name } : null,
    ...assessment,
    summary:
      (server ?? client)
        ? sentences(lead, reasonSentence(index, state, assessment), gapSentence(gaps))
        : 'A Kubernetes version does not say which etcd you run. Give a server or client version.',
    image,
    members: members.map(({ version }) => version),
    installer,
    etcdAuth,
    upstreamApiserver: isFlagOn(query.upstreamApiserver),
    plan,
    fixes: fixesFor(index, state, assessment.findings),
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
