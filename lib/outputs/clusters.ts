import {
  blankCluster,
  MANAGERS,
  type Manager,
  type SeenCluster,
  type Size,
} from '@/lib/domain/cluster';
import { compareText, unique, uniqueBy } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { compareVersions, isOlder } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { groupMembers } from './groups';
import { mergeMembers } from './members';
import {
  KUBERNETES_SOURCES,
  MAIN,
  OTHER,
  type KubernetesSighting,
  type MemberSighting,
  type Sighting,
} from './sighting';
import { sizeOf, sizeOfHosts } from './size';

const ofKind = <Kind extends Sighting['kind']>(
  sightings: readonly Sighting[],
  kind: Kind,
): Extract<Sighting, { kind: Kind }>[] =>
  sightings.filter((each): each is Extract<Sighting, { kind: Kind }> => each.kind === kind);

/** These do not run etcd from an image that the kubelet knows, so a cached one or a pod's is not theirs. */
const WITHOUT_IMAGE: readonly (Manager | null)[] = ['k3s', 'k0s', 'talos', 'vendor', 'external'];

/** The newest version from the most telling source, and each older one that a control plane may still run. */
function kubernetesOf(
  sightings: readonly KubernetesSighting[],
): Pick<SeenCluster, 'kubernetes' | 'olderKubernetes' | 'caveats'> {
  const source = KUBERNETES_SOURCES.find((each) => sightings.some((seen) => seen.source === each));
  const best = sightings.filter((each) => each.source === source);
  const newest = best
    .map(({ version }) => version)
    .sort(compareVersions)
    .at(-1);
  const running = sightings.filter(
    (each) => each.source === 'apiserver' || each.source === 'binary',
  );
  const older = unique(running.map(({ version }) => version))
    .filter((version) => isOlder(version, newest ?? version))
    .sort(compareVersions);
  const several = `It shows Kubernetes ${listed([...older, newest ?? ''])}, and each is checked. If those are several clusters, give them separately.`;
  checkCount(older.length + 1, LIMITS.kubernetesVersions, 'versions of Kubernetes');
  return {
    kubernetes: newest ?? null,
    olderKubernetes: older,
    caveats: [
      ...(source === 'kubelet' ? ["The Kubernetes version is a kubelet's."] : []),
      ...(source === 'kubeadm'
        ? ['The Kubernetes version is the one that kubeadm would install.']
        : []),
      ...(older.length > 0 ? [several] : []),
    ],
  };
}

function checkCount(count: number, limit: number, what: string): void {
  if (count > limit)
    throw new UserError(`It shows more than ${limit} ${what}, which is the limit.`);
}

type Membership = Pick<SeenCluster, 'members' | 'size' | 'doubt' | 'caveats'>;

function membershipOf(
  sightings: readonly MemberSighting[],
  around: readonly Size[],
  hasUnread: boolean,
): Membership {
  // Logs and metrics may repeat one member without end.
  const distinct = uniqueBy(sightings, (each) => (each.keys.length ? JSON.stringify(each) : each));
  checkCount(distinct.length, LIMITS.members, 'members of one etcd cluster');
  const { members, listed, disagreements } = mergeMembers(distinct);
  checkCount(members.length, LIMITS.members, 'members of one etcd cluster');
  const shown = members.filter(({ isRival }) => !isRival).length;
  const hasLearner = distinct.some(({ isLearner }) => isLearner);
  return {
    members,
    size: sizeOf(distinct, around, { listed, shown }),
    doubt: shown === 0 ? null : hasUnread ? 'unread' : hasLearner ? 'learner' : null,
    caveats: unique([...disagreements, ...distinct.flatMap(({ caveat }) => caveat ?? [])]),
  };
}

/** What the Kubernetes cluster says of the size of its own etcd. */
const sizesAround = (sightings: readonly Sighting[], manager: Manager | null): Size[] => [
  ...(manager === 'external' ? [] : [sizeOfHosts(ofKind(sightings, 'host'))]),
  ...ofKind(sightings, 'size').map(({ size }) => size),
];

/** Keeps an application's etcd from passing for that of a cluster whose own is no pod. */
function ownOnly(sightings: readonly MemberSighting[], manager: Manager | null): MemberSighting[] {
  if (!WITHOUT_IMAGE.includes(manager)) return [...sightings];
  return sightings
    .filter(({ source }) => source !== 'cache')
    .map((each) =>
      each.image !== null && (each.group ?? MAIN) === MAIN ? { ...each, group: OTHER } : each,
    );
}

/** The Kubernetes cluster's own etcd, as far as it is shown, but without its members. */
function mainCluster(name: string, sightings: readonly Sighting[]): SeenCluster {
  const own = ofKind(sightings, 'kubernetes').filter(({ namespace }) => namespace === null);
  const { kubernetes, olderKubernetes, caveats } = kubernetesOf(own);
  const clues = [
    ...ofKind(sightings, 'manager'),
    ...own.map(({ builder, version, release }) => ({
      manager: builder,
      release: version === kubernetes ? release : null,
    })),
  ];
  const manager = MANAGERS.find((each) => clues.some((clue) => clue.manager === each)) ?? null;
  const releases = unique(
    clues.flatMap((clue) => (clue.manager === manager && clue.release) || []),
  );
  const vulnerabilities = unique(ofKind(sightings, 'vulnerability').map(({ id }) => id));
  checkCount(vulnerabilities.length, LIMITS.vulnerabilities, 'vulnerabilities');
  const plans = uniqueBy(ofKind(sightings, 'plan'), (plan) => plan.kubernetes);
  checkCount(plans.length, LIMITS.plans, 'planned upgrades');
  const override = ofKind(sightings, 'override').at(-1);
  return {
    ...blankCluster(name),
    kubernetes,
    olderKubernetes,
    caveats,
    manager,
    release: releases.length === 1 ? (releases[0] ?? null) : null,
    configured: (override ?? ofKind(sightings, 'configured').at(-1))?.version ?? null,
    isOverridden: override !== undefined,
    plans: plans.map((plan) => ({ kubernetes: plan.kubernetes, etcd: plan.etcd })),
    vulnerabilities,
  };
}

/**
 * The etcd clusters that the sightings of one Kubernetes cluster show. Its own etcd is listed even if
 * nothing shows it, so that a sound hosted one cannot pass for it.
 */
export function clustersIn(name: string, sightings: readonly Sighting[]): SeenCluster[] {
  const main = mainCluster(name, sightings);
  const groups = groupMembers(ownOnly(ofKind(sightings, 'member'), main.manager));
  checkCount(groups.size, LIMITS.clusters, 'etcd clusters');
  const apiservers = ofKind(sightings, 'kubernetes');
  const hasUnread = ofKind(sightings, 'unread').length > 0;
  const others = [...groups]
    .filter(([group]) => group !== MAIN)
    .sort(([a], [b]) => compareText(a, b))
    .map(([group, members]): SeenCluster => {
      const [namespace, workload] = group.split('/');
      const tenants = workload ? apiservers.filter((each) => each.namespace === namespace) : [];
      const { kubernetes, olderKubernetes } = group === 'events' ? main : kubernetesOf(tenants);
      return {
        ...blankCluster(`${name}/${group}`),
        kubernetes,
        olderKubernetes,
        manager: workload || group === OTHER ? 'workload' : main.manager === 'kops' ? 'kops' : null,
        ...membershipOf(members, [], hasUnread),
      };
    });
  const own = membershipOf(groups.get(MAIN) ?? [], sizesAround(sightings, main.manager), hasUnread);
  const caveats = [...main.caveats, ...own.caveats];
  const isShown =
    own.members.length + main.vulnerabilities.length + ofKind(sightings, 'host').length > 0 ||
    (main.kubernetes ?? main.manager) !== null;
  return isShown || others.length === 0 ? [{ ...main, ...own, caveats }, ...others] : others;
}
