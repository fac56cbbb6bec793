import type { Doubt, Member, SeenCluster, Size } from './cluster';

/** One entry for each member that was shown, however many outputs showed it. */
export const membersShown = ({ members }: SeenCluster): Member[] =>
  members.filter(({ isRival }) => !isRival);

export const isExact = (size: Size | null): boolean =>
  size?.source === 'list' || size?.source === 'given';

/** The members that a cluster's size implies and no output shows. */
export function membersImplied(cluster: SeenCluster): Member[] {
  const missing = (cluster.size?.count ?? 0) - membersShown(cluster).length;
  return Array.from({ length: Math.max(missing, 0) }, (_, at) => ({
    name: `member ${cluster.members.length + at + 1}`,
    version: null,
    image: null,
    basis: 'tag',
    flags: null,
  }));
}

/**
 * Why a cluster may have more members than were shown, though nothing says how many. Clusters are built
 * with an odd number, and etcdctl leaves a member that is down out of its standard output.
 */
export function doubtAbout(cluster: SeenCluster): Doubt | 'even' | null {
  const { size, doubt } = cluster;
  const { length } = membersShown(cluster);
  const isSettled = size?.count === length && isExact(size);
  if (length === 0 || isSettled || length < (size?.count ?? 0)) return null;
  return doubt ?? (length % 2 === 0 ? 'even' : null);
}

/** Whether the input accounts for every member, with or without its version. */
export const isAccountedFor = (cluster: SeenCluster): boolean =>
  cluster.problem === null && membersImplied(cluster).length === 0 && doubtAbout(cluster) === null;
