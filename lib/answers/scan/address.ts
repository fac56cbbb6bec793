import {
  blankCluster,
  DOUBTS,
  MANAGERS,
  SIZE_SOURCES,
  type Member,
  type SeenCluster,
} from '@/lib/domain/cluster';
import { runsOf, unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { minorRefusing } from '@/lib/domain/etcd-flags';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import { DIGEST, imageTag } from '@/lib/domain/image-reference';
import { LIMITS } from '@/lib/domain/limits';
import { parseKubernetesVersion, parseReleaseTag } from '@/lib/domain/release-tag';
import { compareVersions } from '@/lib/domain/version';
import { printable } from '@/lib/domain/wording';
import { publicImage } from '@/lib/answers/shared/public-image';

// Clusters as an address holds them, with no name, host or private image:
//   kubernetes:1.33.4,by:kubeadm,2*reported:3.5.16,tag:registry.k8s.io/etcd:3.5.12-0 --enable-v2;…

const UNKNOWN = 'unknown';
const OVERRIDDEN = 'override';
/** Stands for a problem, whose own words name files. */
const UNREADABLE = 'unreadable';
/** Stands for a command that was seen, and has no flag that any etcd refuses. */
const NO_FLAGS = '--';

const writeMember = (member: Member): string =>
  [
    `${member.isRival ? 'also:' : ''}${member.basis}:${publicImage(member) ?? member.version ?? UNKNOWN}`,
    ...(member.flags?.length === 0 ? [NO_FLAGS] : (member.flags ?? [])),
  ].join(' ');

export function writeCluster(cluster: SeenCluster): string {
  const { kubernetes, manager, release, configured, members, plans, vulnerabilities } = cluster;
  const { olderKubernetes, size, doubt, isOverridden, problem } = cluster;
  const items = [
    ...olderKubernetes.map((version) => `kubernetes:${version}`),
    ...Object.entries({ kubernetes, by: manager, release, configured, doubt }).flatMap(
      ([name, value]) => (value === null ? [] : `${name}:${value}`),
    ),
    ...runsOf(members.map(writeMember), String).map(
      (run) => `${run.length > 1 ? `${run.length}*` : ''}${run[0]}`,
    ),
    ...(size ? [`size:${size.count} ${size.source}`] : []),
    ...(isOverridden ? [OVERRIDDEN] : []),
    ...(problem === null ? [] : [UNREADABLE]),
    ...plans.map((plan) => `plan:${[plan.kubernetes, plan.etcd ?? []].flat().join(' ')}`),
    ...vulnerabilities.map((id) => `id:${id}`),
  ];
  return items.join(',') || UNKNOWN;
}

export const writeClusters = (clusters: readonly SeenCluster[]): string =>
  clusters.map(writeCluster).join(';');

function readMember(basis: Member['basis'], [spelling = '', ...flags]: string[]): Member | null {
  const image = /[:/]/.test(spelling) ? spelling : null;
  const version = parseEtcdVersion(image ? (imageTag(image) ?? '') : spelling);
  const isValid =
    (version !== null || spelling === UNKNOWN || DIGEST.test(spelling)) &&
    flags.every((flag) => flag === NO_FLAGS || minorRefusing(flag));
  const seen = flags.length > 0 ? flags.filter((flag) => flag !== NO_FLAGS) : null;
  return isValid ? { name: '', version, image, basis, flags: seen } : null;
}

/** Adds one item to a cluster. False if the item is not understood. */
function addItem(cluster: SeenCluster, item: string): boolean {
  const [, count = '1', also, name, text = ''] =
    /^(?:([1-9]\d?\d?)\*)?(also:(?=tag:|reported:))?([a-z]+):(.+)$/.exec(item) ?? [];
  const words = text.split(' ');
  const [first = '', second] = words;
  switch (name) {
    case 'kubernetes': {
      const version = parseKubernetesVersion(text);
      if (version === null) return false;
      const all = unique([...cluster.olderKubernetes, cluster.kubernetes ?? version, version]);
      cluster.kubernetes = all.sort(compareVersions).pop() ?? null;
      cluster.olderKubernetes = all;
      return all.length < LIMITS.kubernetesVersions;
    }
    case 'size': {
      const source = SIZE_SOURCES.find((each) => each === second);
      cluster.size = source && /^[1-9]\d*$/.test(first) ? { count: Number(first), source } : null;
      return cluster.size !== null && cluster.size.count <= LIMITS.members;
    }
    case 'doubt':
      return (cluster.doubt = DOUBTS.find((each) => each === text) ?? null) !== null;
    case 'by':
      return (cluster.manager = MANAGERS.find((each) => each === text) ?? null) !== null;
    case 'release':
      // In an address that someone typed, the + of a tag arrives as a space.
      cluster.release = words.join('+');
      return /^v\d/.test(text) && parseReleaseTag(cluster.release) !== null;
    case 'configured':
      return (cluster.configured = parseEtcdVersion(text)) !== null;
    case 'plan': {
      const [kubernetes, etcd] = [parseKubernetesVersion(first), parseEtcdVersion(second ?? '')];
      if (kubernetes === null || (second !== undefined && etcd === null)) return false;
      return cluster.plans.push({ kubernetes, etcd }) <= LIMITS.plans;
    }
    case 'id':
      return (
        /^[\w-]{1,40}$/.test(text) && cluster.vulnerabilities.push(text) <= LIMITS.vulnerabilities
      );
    case 'tag':
    case 'reported': {
      const member = readMember(name, words);
      if (!member) return false;
      for (let left = Number(count); left > 0; left--)
        cluster.members.push({
          ...member,
          ...(also && { isRival: true }),
          name: `member ${cluster.members.length + 1}`,
        });
      return cluster.members.length <= LIMITS.members;
    }
    default:
      if (item === OVERRIDDEN) cluster.isOverridden = true;
      if (item === UNREADABLE) cluster.problem = 'Some or all of its output could not be read.';
      return [UNKNOWN, OVERRIDDEN, UNREADABLE].includes(item);
  }
}

/** Each version of a cluster is judged on each of its upgrades, and one request must not ask too much. */
export function fitsInAddress(clusters: readonly SeenCluster[]): boolean {
  const moves = clusters.map(
    ({ members, plans }) => unique(members.map(writeMember)).length * (plans.length + 1),
  );
  return (
    clusters.length <= LIMITS.clustersInAddress &&
    moves.reduce((sum, each) => sum + each, 0) <= LIMITS.movesInAddress
  );
}

function readCluster(text: string, position: number): SeenCluster {
  const cluster = blankCluster(`cluster ${position + 1}`);
  const bad = text.split(',').find((item) => !addItem(cluster, item.trim()));
  if (bad === undefined) return cluster;
  throw new UserError(
    `clusters: "${printable(bad, 80)}" is not understood. Write it like kubernetes:1.33.4,by:kubeadm,3*tag:3.5.21, or paste the output again.`,
  );
}

export function readClusters(text: string): SeenCluster[] {
  const clusters = text.split(';').map(readCluster);
  if (fitsInAddress(clusters)) return clusters;
  throw new UserError(
    `clusters: the limit is ${LIMITS.clustersInAddress} clusters and ${LIMITS.movesInAddress} moves. Run "etcd-skew scan" for more.`,
  );
}
