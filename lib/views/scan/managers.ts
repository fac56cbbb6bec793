import type { Manager } from '@/lib/domain/cluster';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { sentences } from '@/lib/domain/wording';
import { availabilityOf } from '@/lib/rules/availability';
import type { FactIndex } from '@/lib/rules/fact-index';
import type { Installer } from '@/lib/rules/state';

/** What follows from who installs a cluster's etcd. */
export interface Ways {
  name: string;
  installer: Installer | undefined;
  /** The project whose releases pin this etcd, and so give the hint and the release to move to. */
  project: string | null;
  /** Why the etcd cannot be seen, if none of it was. */
  hidden: string;
  /** Commands whose output shows it. */
  commands: string[];
  /** Whether etcd is part of its release, so that no other version can be set. */
  isBuiltIn?: true;
  /** How to move it to a version, of which `floor` is the oldest that would do. */
  howTo(index: FactIndex, version: string, floor: string): string;
}

const ETCDCTL = 'etcdctl endpoint status --cluster -w table';
export const STATIC_PODS = 'kubectl -n kube-system get pods -l component=etcd -o yaml';
const KUBEADM_TLS = '/etc/kubernetes/pki/etcd';
const KUBEADM_ETCDCTL = `kubectl -n kube-system exec etcd-NODE -- ${ETCDCTL} --cacert ${KUBEADM_TLS}/ca.crt --cert ${KUBEADM_TLS}/healthcheck-client.crt --key ${KUBEADM_TLS}/healthcheck-client.key`;
const K3S_TLS = '/var/lib/rancher/k3s/server/tls/etcd';
const NOT_SHOWN = 'Nothing that was read shows its etcd.';
const ONE_AT_A_TIME = 'Take a snapshot, then replace one member at a time.';

/** A tag that cannot be pulled stops the member, so one that the data has not seen is called that. */
function pullCheck(index: FactIndex, version: string, floor: string): string {
  const imageOf = (each: string): string => `registry.k8s.io/etcd:${each}-0`;
  const isPullable = (each: string): boolean =>
    availabilityOf(index, imageOf(each), false) === 'pullable';
  if (isPullable(version)) return '';
  const patches = index.newerPatches(floor).map((each) => each.version);
  const seen = patches.slice(0, Math.max(patches.indexOf(version), 0)).findLast(isPullable);
  return sentences(
    `Check first that ${imageOf(version)} can be pulled: the data ${seen ? `has it only up to ${seen}-0` : 'does not have it'}.`,
    `If it cannot, use etcd's own image, with imageRepository gcr.io/etcd-development and imageTag v${version}.`,
  );
}

const kubeadmHowTo: Ways['howTo'] = (index, version, floor) =>
  sentences(
    `With kubeadm, set etcd.local.imageTag to ${version}-0 in the kubeadm-config ConfigMap.`,
    pullCheck(index, version, floor),
    'If you pull from another registry, check that it has the tag.',
    'Take a snapshot, then run "kubeadm init phase etcd local --config FILE" on one control-plane node at a time.',
    "FILE holds that configuration, and an InitConfiguration with the node's name and advertise address.",
    'Later upgrades keep the tag until you remove it.',
  );

const builtIn = (name: string, project: string, command: string): Ways => ({
  name,
  installer: 'other',
  project,
  hidden: `${name} has etcd built in, where kubectl cannot see it, and may use another datastore.`,
  commands: [command],
  isBuiltIn: true,
  howTo: (_, version) =>
    `${name} has etcd built in, so etcd ${version} takes a release that has it, or an external etcd.`,
});

const WAYS: Readonly<Record<Manager | 'unknown', Ways>> = {
  unknown: {
    name: 'Kubernetes',
    installer: undefined,
    project: DEFAULT_PROJECT,
    hidden: NOT_SHOWN,
    commands: [STATIC_PODS, ETCDCTL],
    howTo: (index, version, floor) =>
      sentences(
        ONE_AT_A_TIME,
        `If kubeadm installed it, set etcd.local.imageTag to ${version}-0.`,
        pullCheck(index, version, floor),
      ),
  },
  kubeadm: {
    name: 'Kubernetes',
    installer: 'kubeadm',
    project: DEFAULT_PROJECT,
    hidden: NOT_SHOWN,
    commands: [STATIC_PODS, KUBEADM_ETCDCTL],
    howTo: kubeadmHowTo,
  },
  external: {
    name: 'Kubernetes',
    installer: 'external',
    project: null,
    hidden: 'Its etcd runs outside the cluster.',
    commands: [ETCDCTL],
    howTo: () => ONE_AT_A_TIME,
  },
  k3s: builtIn(
    'k3s',
    'k3s',
    `curl --cacert ${K3S_TLS}/server-ca.crt --cert ${K3S_TLS}/server-client.crt --key ${K3S_TLS}/server-client.key https://127.0.0.1:2379/version`,
  ),
  k0s: builtIn('k0s', 'k0s', '/var/lib/k0s/bin/etcd --version'),
  rke2: {
    name: 'RKE2',
    installer: 'other',
    project: 'rke2',
    hidden: NOT_SHOWN,
    commands: [STATIC_PODS, ETCDCTL],
    howTo: (_, version) =>
      `To do it without another RKE2 release, set etcd-image in /etc/rancher/rke2/config.yaml to an image of ${version}, and restart one server at a time.`,
  },
  talos: {
    name: 'Talos',
    installer: 'other',
    project: 'talos',
    hidden: 'Talos runs etcd outside Kubernetes. Its status shows the version from Talos 1.11.',
    commands: ['talosctl etcd status', 'talosctl logs etcd'],
    howTo: (_, version) =>
      `To do it without another Talos release, set cluster.etcd.image in the machine config to an image of ${version}, on one control-plane node at a time.`,
  },
  kops: {
    name: 'kOps',
    installer: 'other',
    project: null,
    hidden: "kOps starts etcd through etcd-manager, whose tag is not etcd's version.",
    commands: [ETCDCTL],
    howTo: (_, version) =>
      `With kOps, set spec.etcdClusters[].version to ${version}, if your kOps release has that version, and roll the control plane.`,
  },
  vendor: {
    name: 'Kubernetes',
    installer: 'other',
    project: null,
    hidden: 'Its vendor chooses its etcd. If you cannot reach that etcd, ask the vendor.',
    commands: [ETCDCTL],
    howTo: () => 'The vendor chooses the etcd, so ask for a release that has it.',
  },
  other: {
    name: 'Kubernetes',
    installer: 'other',
    project: null,
    hidden: NOT_SHOWN,
    commands: [ETCDCTL],
    howTo: () => ONE_AT_A_TIME,
  },
  workload: {
    name: 'Kubernetes',
    installer: 'other',
    project: null,
    hidden: NOT_SHOWN,
    commands: ['kubectl -n NAMESPACE exec POD -- etcd --version', ETCDCTL],
    howTo: () =>
      "Take a snapshot, then set the version in the chart's values or the operator's resource. A change to the pods alone may be undone.",
  },
};

export const waysOf = (manager: Manager | null): Ways => WAYS[manager ?? 'unknown'];
