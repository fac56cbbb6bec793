import { z } from 'zod';
import type { SeenCluster } from '@/lib/domain/cluster';
import { LIMITS } from '@/lib/domain/limits';
import { membersShown } from '@/lib/domain/membership';
import { kindOf } from '@/lib/rules/plan/cluster';
import { INSTALLER_KINDS, type InstallerKind } from '@/lib/rules/state';
import { flagSchema } from '@/lib/answers/query';
import { readClusters } from './address';

export const scanQuerySchema = z.object({
  clusters: z
    .string()
    .describe(
      'What each cluster runs, as the Check page writes it: `kubernetes:1.33.4,by:kubeadm,3*tag:3.5.21`, with `;` between clusters',
    ),
  members: z
    .string()
    .refine(
      (text) => /^[1-9]\d*$/.test(text) && Number(text) <= LIMITS.members,
      `expected a number from 1 to ${LIMITS.members}`,
    )
    .optional()
    .describe('How many members each cluster has, to settle a doubt'),
  installer: z
    .enum(INSTALLER_KINDS)
    .optional()
    .describe('Who installs etcd, in the clusters that do not show it'),
  etcdAuth: flagSchema.describe("The clusters use etcd's own auth"),
});

/** What the user says of every cluster, beside its output. */
export interface Given {
  members?: number | undefined;
  installer?: InstallerKind | undefined;
}

/** kubeadm leaves its marks on a cluster with an external etcd too. Only an etcd pod tells them apart. */
const leavesOpen = ({ manager, members }: SeenCluster, installer: InstallerKind): boolean =>
  manager === null ||
  (manager === 'kubeadm' &&
    installer === 'external' &&
    members.every(({ basis, flags }) => basis === 'reported' && flags === null));

function withInstaller(cluster: SeenCluster, installer: InstallerKind | undefined): SeenCluster {
  const { manager, caveats } = cluster;
  if (!installer) return cluster;
  if (leavesOpen(cluster, installer)) return { ...cluster, manager: installer };
  const agrees = manager === 'workload' || kindOf(manager ?? 'unknown') === installer;
  const caveat = `Its input shows the installer ${manager ?? ''}, so it is not judged as ${installer}.`;
  return agrees ? cluster : { ...cluster, caveats: [...caveats, caveat] };
}

/** The user's count beats what an output implies, unless more members than that were shown. */
function withCount(cluster: SeenCluster, count: number | undefined): SeenCluster {
  if (count === undefined || (cluster.size && count < membersShown(cluster).length)) return cluster;
  return { ...cluster, size: { count, source: 'given' } };
}

export const withGiven = (cluster: SeenCluster, { members, installer }: Given): SeenCluster =>
  withCount(withInstaller(cluster, installer), members);

export const clustersAsked = (query: z.infer<typeof scanQuerySchema>): SeenCluster[] =>
  readClusters(query.clusters).map((cluster) =>
    withGiven(cluster, {
      members: query.members === undefined ? undefined : Number(query.members),
      installer: query.installer,
    }),
  );
