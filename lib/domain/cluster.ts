import { parseImageReference } from './image-reference';

/**
 * Who puts a cluster's etcd in place. `external` is the owner of a kubeadm cluster, `vendor` is a
 * managed service, `workload` is a chart or an operator, and `other` is any distribution that the user
 * does not name. Where clues differ, the earlier one wins.
 */
// prettier-ignore
export const MANAGERS = [
  'talos', 'k3s', 'rke2', 'k0s', 'kops', 'kubeadm', 'external', 'vendor', 'workload', 'other',
] as const;
export type Manager = (typeof MANAGERS)[number];

export interface Member {
  name: string;
  /** Null if the member is known to exist, but its version was not shown. */
  version: string | null;
  image: string | null;
  /** Whether etcd itself said its version, or only an image's tag did. */
  basis: 'reported' | 'tag';
  /** The names of its flags that some etcd minor refuses. Null if its command was not shown. */
  flags: string[] | null;
  /** Set if this may be no further member, but another output's word on one that is listed. */
  isRival?: true;
}

/** What says how many members a cluster has. The user and a member list are exact, and the rest a floor. */
// prettier-ignore
export const SIZE_SOURCES = [
  'given', 'list', 'nodes', 'etcd-servers', 'initial-cluster', 'peers', 'ordinal', 'cut',
] as const;

export interface Size {
  count: number;
  source: (typeof SIZE_SOURCES)[number];
}

/** What in an input may hide a member, without saying that there is one. */
export const DOUBTS = ['unread', 'learner'] as const;
export type Doubt = (typeof DOUBTS)[number];

/** An upgrade that `kubeadm upgrade plan` offers. */
export interface PlannedUpgrade {
  kubernetes: string;
  etcd: string | null;
}

/** What was seen of one etcd cluster and of the Kubernetes that it serves. Nothing in it is assumed. */
export interface SeenCluster {
  name: string;
  /** The newest version that was shown. */
  kubernetes: string | null;
  /** The others, as in a control plane that is being upgraded. */
  olderKubernetes: string[];
  manager: Manager | null;
  /** The distribution's own tag, such as `v1.33.4+k3s1`. */
  release: string | null;
  members: Member[];
  size: Size | null;
  doubt: Doubt | null;
  /** The etcd that kubeadm says it would install, which need not be the one that runs. */
  configured: string | null;
  /** Whether kubeadm's config sets `etcd.local.imageTag`, which upgrades keep until it is removed. */
  isOverridden: boolean;
  plans: PlannedUpgrade[];
  /** The ids in a vulnerability scanner's report. */
  vulnerabilities: string[];
  /** Why some or all of it could not be read. */
  problem: string | null;
  /** What to know about how it was read. */
  caveats: string[];
}

export const blankCluster = (name: string): SeenCluster => ({
  name,
  kubernetes: null,
  olderKubernetes: [],
  manager: null,
  release: null,
  members: [],
  size: null,
  doubt: null,
  configured: null,
  isOverridden: false,
  plans: [],
  vulnerabilities: [],
  problem: null,
  caveats: [],
});

/** Whether an image is etcd itself, under any registry, and not a tool that is named after it. */
export const isEtcdImage = (text: string): boolean =>
  /(?:^|[/-])etcd(?:-(?:amd64|arm64|arm|ppc64le|s390x))?$/.test(
    parseImageReference(text)?.repository ?? '',
  );
