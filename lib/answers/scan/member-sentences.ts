import type { SeenCluster, Size } from '@/lib/domain/cluster';
import { doubtAbout, isExact, membersImplied, membersShown } from '@/lib/domain/membership';
import { counted, listed, sentences } from '@/lib/domain/wording';

const SETTLE =
  'To be sure, add the output of "etcdctl member list", or give the number of members (--members).';

const IMPLIED: Readonly<Record<Size['source'], (count: number) => string>> = {
  given: (count) => `You said that it has ${count} members`,
  list: (count) => `Its member list has ${count} members`,
  nodes: (count) => `It has ${count} control-plane nodes`,
  'etcd-servers': (count) => `Its kube-apiserver names ${count} etcd servers`,
  'initial-cluster': (count) => `Its --initial-cluster names ${count} members`,
  peers: (count) => `Its metrics name ${count} members`,
  ordinal: (count) => `A pod's name makes it number ${count} of its StatefulSet`,
  cut: () => 'A table has lost a border and may have lost rows',
};

const DOUBTS = {
  even: 'An even number may be incomplete, as when a member is down.',
  learner: 'One is a learner, so their number does not tell whether any is missing.',
  unread: 'Some of the input is an error or was not recognised, and may hide another.',
};

/** Why a cluster may have members that were not shown. Empty if nothing suggests any. */
export function missingSentence(cluster: SeenCluster): string {
  const { size } = cluster;
  const [{ length }, doubt] = [membersShown(cluster), doubtAbout(cluster)];
  const shown = `${counted(length, 'member was', 'members were')} shown`;
  if (length === 0) return '';
  if (size && membersImplied(cluster).length > 0)
    return sentences(
      `${IMPLIED[size.source](size.count)}, and only ${shown}.`,
      !isExact(size) && 'If it has no more, give the number of members (--members).',
    );
  // A member that is known to be missing says more than a doubt does.
  if (cluster.members.some(({ version, image }) => (version ?? image) === null)) return '';
  const isOver = size && isExact(size) && length > size.count;
  return sentences(
    isOver ? `${shown}, though you said that it has ${size.count}.` : doubt && `${shown}.`,
    doubt && `${DOUBTS[doubt]} ${SETTLE}`,
  );
}

/** How the versions of a cluster differ, if they do. */
export function differenceSentence({ members }: SeenCluster, versions: readonly string[]): string {
  if (versions.length < 2) return '';
  return members.some(({ isRival }) => isRival)
    ? `Its outputs disagree: they show ${listed(versions)}, and each is checked.`
    : `Its members run ${listed(versions)}, so it is checked as an upgrade in progress.`;
}

/** Most tools answer for one member, and say nothing of its peers. */
export const isOneOfAnyNumber = (cluster: SeenCluster): boolean =>
  membersShown(cluster).length === 1 && !isExact(cluster.size);
