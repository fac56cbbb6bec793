import { remembered, unique } from '@/lib/domain/collections';
import { INSTALLERS, type InstallerId } from '@/lib/domain/installers';
import { ownImage } from '@/lib/domain/own-images';
import { isInstalledByKubeadm, serverPin, serverPinFor, serverPins } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { compareVersions, isOlder, minorOf, shiftMinor } from '@/lib/domain/version';
import { apiserverClientsIn } from '@/lib/rules/apiserver';
import { siblingImage } from '@/lib/rules/availability';
import type { FactIndex } from '@/lib/rules/fact-index';
import { judgeState, type Judged } from '@/lib/rules/judge-state';
import {
  kubernetesAt,
  stateOf,
  stateOfVersions,
  type InstallerKind,
  type State,
} from '@/lib/rules/state';

/** One cluster at one point of a plan. It is all that the rest of the plan depends on. */
export interface Cluster {
  installer: InstallerId;
  /** Null if only its etcd is known. */
  release: Release | null;
  /** With a release, the minor that it runs of those that the release offers. */
  kubernetes: string | null;
  /** Null for what its release pins. */
  etcd: string | null;
  /** The image of that etcd, if the user named one. */
  image: string | null;
  /** The user set that etcd in the installer's config, so it stays until it is removed. */
  isSet: boolean;
  etcdAuth: boolean;
}

export const clusterOf = (known: Pick<Cluster, 'installer'> & Partial<Cluster>): Cluster => ({
  release: null,
  kubernetes: null,
  etcd: null,
  image: null,
  isSet: false,
  etcdAuth: false,
  ...known,
});

export const keyOf = ({ release, ...rest }: Cluster): string =>
  [
    release?.project,
    release?.ref,
    rest.installer,
    rest.kubernetes,
    rest.etcd,
    rest.image,
    rest.isSet,
    rest.etcdAuth,
  ].join();

/** A project's own installer, if it has one that is known. */
export const installerNamed = (project: string): InstallerId | undefined =>
  (Object.keys(INSTALLERS) as InstallerId[]).find((id) => INSTALLERS[id].project === project);

export function installerOf(index: FactIndex, release: Release): InstallerId {
  if (isInstalledByKubeadm(release)) return 'kubeadm';
  const isBuiltIn = index.project(release.project)?.packaging === 'embedded';
  return installerNamed(release.project) ?? (isBuiltIn ? 'built-in' : 'other');
}

/** Whether no release changes its etcd. */
export const isApart = ({ installer }: Cluster): boolean =>
  INSTALLERS[installer].upgrade === 'leaves';

export const pinOf = ({
  release,
  kubernetes,
}: Pick<Cluster, 'release' | 'kubernetes'>): Pin | undefined =>
  release ? (kubernetes && serverPinFor(release, kubernetes)) || serverPin(release) : undefined;

/** Null if its pin could not be read. */
export const etcdOf = (cluster: Cluster): string | null =>
  cluster.etcd ?? pinOf(cluster)?.version ?? null;

/** Whether it runs an older etcd minor than its release installs, which only something that holds etcd in place explains. */
export function isBehindRelease({ release, kubernetes, etcd }: Cluster): boolean {
  const pins = release && !kubernetes ? serverPins(release) : [pinOf({ release, kubernetes })];
  return (
    pins.length > 0 &&
    pins.every((pin) => etcd && pin?.version && isOlder(minorOf(etcd), minorOf(pin.version)))
  );
}

/** The Kubernetes minors that a release runs, or null if the data has only its default. */
export function minorsOffered({ project, line, kubernetes, pins }: Release): string[] | null {
  const [newest] = kubernetes;
  const length = INSTALLERS[installerNamed(project) ?? 'other'].kubernetesMinors?.(line);
  if (newest && length)
    return Array.from({ length }, (_, at) => shiftMinor(newest, at + 1 - length));
  const chosenFor = pins.flatMap((pin) => (pin.role === 'server' ? pin.kubernetes : []));
  const minors = unique([...kubernetes, ...chosenFor].map(minorOf)).sort(compareVersions);
  return chosenFor.length > 0 || minors.length > 1 || minors[0] === line ? minors : null;
}

export const offers = (release: Release, minor: string | null): boolean =>
  minor === null || (minorsOffered(release)?.includes(minor) ?? true);

/** kubeadm is told to pull etcd's own image wherever Kubernetes' registry is not known to have the version. */
export function imageOf(index: FactIndex, cluster: Cluster): string | null {
  const { installer, etcd, image, isSet } = cluster;
  const pin = pinOf(cluster);
  if (image !== null || isApart(cluster)) return image;
  if (etcd === null || etcd === pin?.version) return pin?.image ?? null;
  const isKubeadm = installer === 'kubeadm';
  const sibling = index.image(
    isKubeadm ? `registry.k8s.io/etcd:${etcd}-0` : siblingImage(pin?.image, etcd),
  );
  if (sibling?.state === 'found') return sibling.reference;
  return isKubeadm && isSet ? ownImage(etcd) : null;
}

/** What the judge needs to know of an installer. */
export function kindOf(installer: InstallerId): InstallerKind | undefined {
  if (installer === 'unknown') return undefined;
  return installer === 'kubeadm' || installer === 'external' ? installer : 'other';
}

function stateWithoutRelease(index: FactIndex, cluster: Cluster): State {
  const { installer, etcd, kubernetes, etcdAuth } = cluster;
  return stateOfVersions(index, {
    server: etcd,
    image: imageOf(index, cluster) ?? undefined,
    kubernetes: kubernetes ?? undefined,
    installer: kindOf(installer),
    etcdAuth,
  });
}

/** Where the release names no patch of the minor, the newest one stands for it. */
function onMinor(index: FactIndex, state: State, release: Release, minor: string): State {
  const own = state.apiserverClients.filter((each) => minorOf(each.kubernetes) === minor);
  const isMissing = own.length === 0 && index.project(release.project)?.clientIsApiserver === false;
  const apiserverClients = isMissing
    ? apiserverClientsIn(index, kubernetesAt(index, minor)?.kubernetes ?? [])
    : own;
  return { ...state, kubernetes: [minor], apiserverClients };
}

function stateOfCluster(index: FactIndex, cluster: Cluster): State {
  const { release, kubernetes, etcd } = cluster;
  if (!release) return stateWithoutRelease(index, cluster);
  const pinned = stateOf(index, release);
  // Of several servers, the one on the same etcd minor tells which Kubernetes the cluster may run.
  const alike = pinned.servers.filter(
    ({ version }) => minorOf(version ?? '0.0') === minorOf(etcd ?? '0.0'),
  );
  const minors =
    kubernetes || cluster.isSet || isApart(cluster) ? [] : alike.flatMap((each) => each.kubernetes);
  const server = { version: etcdOf(cluster), image: imageOf(index, cluster), kubernetes: minors };
  return {
    ...(kubernetes ? onMinor(index, pinned, release, kubernetes) : pinned),
    ...((kubernetes ?? etcd) !== null && { servers: [server] }),
    ...(isApart(cluster) && { installer: 'external', launcher: null }),
    etcdAuth: pinned.etcdAuth || cluster.etcdAuth,
    pins: [],
  };
}

export type Standing = Judged & { state: State };

/** Plans pass through the same clusters over and over. Users can type any, hence the bound. */
const judged = new WeakMap<FactIndex, Map<string, Standing>>();
const MOST_JUDGED = 5000;

/** What a cluster runs, and the one judge's word on it. */
export function judgeCluster(index: FactIndex, cluster: Cluster): Standing {
  const known = remembered(judged, index, () => new Map<string, Standing>());
  if (known.size > MOST_JUDGED) known.clear();
  return remembered(known, keyOf(cluster), () => {
    const state = stateOfCluster(index, cluster);
    return { state, ...judgeState(index, state) };
  });
}
