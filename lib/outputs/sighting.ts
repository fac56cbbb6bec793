import type { Manager, Member, PlannedUpgrade, Size } from '@/lib/domain/cluster';
import { unique } from '@/lib/domain/collections';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import { imageTag } from '@/lib/domain/image-reference';
import { parseKubernetesBuild, type KubernetesBuild } from '@/lib/domain/kubernetes-build';

/** The outputs in which etcd gives its own version. `served` is `/version`, and `printed` is `--version`. */
const REPORTED = ['status', 'log', 'metrics', 'served', 'printed'] as const;

/**
 * Where a member was seen, the most telling first. A `line` holds little but an image, a `mention` is an
 * image in any other line, and `silent` is an endpoint that did not answer.
 */
// prettier-ignore
export const MEMBER_SOURCES = [
  ...REPORTED, 'pod', 'plan', 'line', 'mention', 'template', 'cache',
  'pod-table', 'member-list', 'health', 'silent',
] as const;

export const isReported = ({ source }: MemberSighting): boolean =>
  REPORTED.some((each) => each === source);

/** The group of the etcd that the Kubernetes cluster itself is stored in. */
export const MAIN = '';

/** The group of etcd pods that are some application's, where the output does not say whose. */
export const OTHER = 'other';

export interface MemberSighting extends Pick<Member, 'version' | 'image' | 'flags'> {
  kind: 'member';
  source: (typeof MEMBER_SOURCES)[number];
  name: string | null;
  /** Names, addresses and ids. Two sightings that share one are of the same member. */
  keys: string[];
  /** Its etcd cluster, if the output says: `MAIN`, a role such as `events`, or `namespace/name`. */
  group: string | null;
  /** Equal for members that one status output shows to be of one etcd cluster. */
  peers: string | null;
  /** Whether it leads its cluster, if the output says. */
  isLeader: boolean | null;
  /** The fewest members that its cluster can have, by the same output. */
  fewest: number;
  /** How many the same output suggests. Unlike `fewest`, these may be out of date. */
  sizes: Size[];
  isLearner: boolean;
  /** What to know about how it was read. */
  caveat: string | null;
}

/** Where a Kubernetes version was seen, the most telling first. */
export const KUBERNETES_SOURCES = ['apiserver', 'binary', 'kubelet', 'kubeadm'] as const;

export interface KubernetesSighting extends KubernetesBuild {
  kind: 'kubernetes';
  source: (typeof KUBERNETES_SOURCES)[number];
  /** For a hosted control plane, the namespace of its etcd. */
  namespace: string | null;
}

/** A node that would run a member. Names are compared only within one source. */
export interface HostSighting {
  kind: 'host';
  source: 'etcd-node' | 'node' | 'apiserver';
  name: string;
}

/**
 * One thing that a tool's output shows. `nothing` is output that is known and shows no version, and
 * `unread` stands for input that may have been meant to show one.
 */
export type Sighting =
  | MemberSighting
  | KubernetesSighting
  | HostSighting
  | { kind: 'size'; size: Size }
  | { kind: 'manager'; manager: Manager; release: string | null }
  | ({ kind: 'plan' } & PlannedUpgrade)
  | { kind: 'configured'; version: string; image: string }
  | { kind: 'override'; version: string | null }
  | { kind: 'vulnerability'; id: string }
  | { kind: 'unread' }
  | { kind: 'nothing' };

export const NOTHING: Sighting = { kind: 'nothing' };

export const managedBy = (manager: Manager, release: string | null = null): Sighting => ({
  kind: 'manager',
  manager,
  release,
});

export const host = (source: HostSighting['source'], name: string): Sighting => ({
  kind: 'host',
  source,
  name,
});

export const member = (
  source: MemberSighting['source'],
  seen: Partial<MemberSighting>,
): MemberSighting => ({
  kind: 'member',
  source,
  name: null,
  version: null,
  image: null,
  flags: null,
  keys: [],
  group: null,
  peers: null,
  isLeader: null,
  fewest: 1,
  sizes: [],
  isLearner: false,
  caveat: null,
  ...seen,
});

export function kubernetes(
  source: KubernetesSighting['source'],
  text: string | null | undefined,
  namespace: string | null = null,
): Sighting[] {
  const build = parseKubernetesBuild(text ?? '');
  return build ? [{ kind: 'kubernetes', source, namespace, ...build }] : [];
}

/** Some vendors write `_` in a tag where the version has `+`. */
export const etcdVersion = (text: string | null | undefined): string | null =>
  parseEtcdVersion(text?.toLowerCase().replace('_', '+') ?? '');

export const byImage = (image: string): Pick<Member, 'version' | 'image'> => ({
  version: etcdVersion(imageTag(image)),
  image,
});

/** Names are printed, so anything that is not shaped like a host's or an object's name is left out. */
export const plainName = (text: string | null | undefined): string | null =>
  text && /^[a-z0-9][\w.:-]{0,252}$/i.test(text) ? text : null;

/** The `host:port` of an endpoint, without any password in it. */
export function addressOf(endpoint: string): string | null {
  const { hostname, port } = URL.parse(`x://${endpoint.replace(/^\w+:\/\//, '')}`) ?? {};
  return hostname && /^[\w.:[\]-]{1,253}$/.test(hostname)
    ? `${hostname.toLowerCase()}:${port || '2379'}`
    : null;
}

export const isLoopback = (address: string): boolean =>
  /^(?:127\.|localhost:|\[::1?\]|0\.0\.0\.0:)/.test(address);

/** Every member is at 127.0.0.1 on its own node, so such an address tells none apart. */
export const addressKeys = (endpoints: readonly string[]): string[] =>
  endpoints.flatMap((endpoint) => {
    const address = addressOf(endpoint);
    return address && !isLoopback(address) ? `address ${address}` : [];
  });

/** The members that kube-apiserver is told of. */
export const etcdServers = (endpoints: readonly string[]): Sighting => ({
  kind: 'size',
  size: { count: unique(addressKeys(endpoints)).length, source: 'etcd-servers' },
});

/** etcdctl prints ids in decimal, unless it is given `--hex`. */
export function hexId(id: string | null | undefined): string | null {
  if (id && /^\d{1,20}$/.test(id)) return BigInt(id).toString(16);
  return id && /^[0-9a-f]{1,16}$/.test(id) ? id : null;
}

export const idKey = (id: string): string => `id ${id.toLowerCase().replace(/^0+/, '')}`;

export const nameKeys = (...names: (string | null | undefined)[]): string[] =>
  names.flatMap((name) => (plainName(name) ? `name ${name ?? ''}` : []));

/** The namespaces in which kubelets and installers put the control plane's own pods. */
export const CONTROL_PLANE = /^(?:kube-system|openshift-etcd|openshift-kube-apiserver)$/;

/** The names of pods that look after an etcd, and are no members. */
export const ETCD_TOOL = /etcd-(?:operator|backup|defrag|druid|snapshot|client|guard|empty-dir)/;

export const isMemberPod = (name: string): boolean =>
  /^etcd(?:-|$)|-etcd-\d+$/.test(name) && !ETCD_TOOL.test(name);

/** Why a container waits, if it is for want of its image. */
export const PULL_FAILURE = /\b(?:ImagePullBackOff|ErrImage(?:Never)?Pull|InvalidImageName)\b/;

/** The workload that a pod such as `etcd-0` belongs to. */
export const workloadOf = (namespace: string, pod: string): string =>
  `${namespace}/${pod.replace(/-\d+$/, '')}`;

/** A control-plane node may run further etcd clusters beside the main one, each named for its role. */
export const staticGroupOf = (pod: string): string =>
  /^etcd-(?:manager-|server-)?(events|cilium)(?:-|$)/.exec(pod)?.[1] ?? MAIN;
