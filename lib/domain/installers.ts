import type { Manager } from './cluster';
import { imageRepository, imageTag } from './image-reference';
import { DEFAULT_PROJECT } from './links';
import { OWN_REPOSITORIES, ownImage } from './own-images';
import { isOlder } from './version';

/** `other` is a project whose way of installing etcd is not known. */
export type InstallerId = Manager | 'kubespray' | 'cozystack' | 'built-in' | 'other' | 'unknown';

/** What a user sets. `spelled` is the version as the release writes its own. */
export interface Choice {
  version: string;
  spelled: string;
  image: string | null;
}

/** How a user chooses etcd. In its sentences, backticks mark what is typed. */
export interface Setting {
  set(choice: Choice): string;
  /** Null where etcd is managed apart from any release, so that there is no default to go back to. */
  remove: string | null;
  /** How the members come to run what was set, on a release of this line if that is known. */
  apply(line: string | undefined, isRollback: boolean): string;
  /** Whether an upgrade too leaves the members as they are until that is done. */
  appliesByHand?: true;
  /** The first line that has the setting. */
  since?: string;
  /** What happens to a version that the release does not list, where releases have a list. */
  unlisted?: 'refused' | 'needs-checksum';
}

/**
 * Who puts etcd in place, and how. Every installer keeps a setting through later releases until it is
 * removed. The flags that one passes and the versions that it lists differ by release: see `installer-pins.ts`.
 */
export interface Installer {
  name: string;
  /** The project whose releases it comes with. */
  project: string | null;
  /** What an upgrade does with an etcd that nobody set: puts its pin in place, does so only if that is newer, or nothing. */
  upgrade: 'replaces' | 'raises' | 'leaves';
  /** Null if etcd cannot be set. */
  setting: Setting | null;
  /** How to change the Kubernetes minor, where that is not part of a release. */
  moveKubernetes?: string;
  /** How many Kubernetes minors a line runs, counting back from its default, where its pins do not list them. */
  kubernetesMinors?(line: string): number;
  /** Why its etcd may not be seen, and the commands whose output shows it. */
  hidden?: string;
  show: string[];
}

const STATUS = 'endpoint status --cluster -w table';
/** etcdctl reports a member that is down on standard error. */
const etcdctl = (command = 'etcdctl'): string => `${command} ${STATUS} 2>&1`;
const tls = (folder: string, ca: string, client: string): string =>
  `--cacert ${folder}/${ca}.crt --cert ${folder}/${client}.crt --key ${folder}/${client}.key`;
const rancherTls = (name: string): string =>
  tls(`/var/lib/rancher/${name}/server/tls/etcd`, 'server-ca', 'server-client');
const inPod = (pod: string, command: string): string =>
  etcdctl(`kubectl -n kube-system exec ${pod} -- ${command}`);

export const STATIC_PODS = 'kubectl -n kube-system get pods -l component=etcd -o yaml';

/** The fields of kubeadm's `etcd.local` that make it run an image, as they are typed. */
export function kubeadmFields({ version, image }: Omit<Choice, 'spelled'>): string {
  const reference = image ?? ownImage(version);
  const repository = imageRepository(reference);
  const tag = `\`etcd.local.imageTag: ${imageTag(reference) ?? ''}\``;
  return OWN_REPOSITORIES.includes(repository)
    ? `\`etcd.local.imageRepository: ${repository.replace(/\/etcd$/, '')}\` and ${tag}`
    : tag;
}

const KUBEADM: Setting = {
  set: (choice) =>
    `Run \`kubectl -n kube-system edit configmap kubeadm-config\`, and set ${kubeadmFields(choice)}. If your nodes pull from a mirror, use its copy of that image.`,
  remove:
    'Delete any `etcd.local.imageTag` from the `kubeadm-config` ConfigMap, and `etcd.local.imageRepository` if you set it for that tag.',
  apply: () =>
    "On one control-plane node at a time, run `kubeadm init phase etcd local --config FILE`, and wait until its etcd is healthy. FILE holds that ClusterConfiguration, and an InitConfiguration with the node's name and advertise address.",
};

const apart = (set: Setting['set']): Setting => ({
  set,
  remove: null,
  apply: () => 'Restart one member at a time, and wait until it is healthy.',
});

const EXTERNAL = apart(({ version }) => `Install etcd ${version} on every member.`);

const builtIn = (name: string, project: string | null, ...show: string[]): Installer => ({
  name,
  project,
  upgrade: 'replaces',
  setting: null,
  hidden: `${name} has etcd built in, where kubectl cannot see it, and may use another datastore.`,
  show,
});

export const INSTALLERS: Readonly<Record<InstallerId, Installer>> = {
  kubeadm: {
    name: 'kubeadm',
    project: DEFAULT_PROJECT,
    upgrade: 'raises',
    setting: KUBEADM,
    show: [
      STATIC_PODS,
      inPod('etcd-NODE', `etcdctl ${tls('/etc/kubernetes/pki/etcd', 'ca', 'healthcheck-client')}`),
    ],
  },
  external: {
    name: 'kubeadm',
    project: DEFAULT_PROJECT,
    upgrade: 'leaves',
    setting: EXTERNAL,
    hidden: 'Its etcd runs outside the cluster.',
    show: [etcdctl()],
  },
  unknown: {
    name: 'Kubernetes',
    project: DEFAULT_PROJECT,
    upgrade: 'leaves',
    setting: apart(
      ({ version }) =>
        `Install etcd ${version} on every member. If an installer manages etcd, set the version there, and remove that setting when a release brings a newer one.`,
    ),
    show: [STATIC_PODS, etcdctl()],
  },
  rke2: {
    name: 'RKE2',
    project: 'rke2',
    upgrade: 'replaces',
    setting: {
      set: ({ version }) =>
        `In \`/etc/rancher/rke2/config.yaml\` on each server, set \`etcd-image: ${ownImage(version)}\`. That is etcd's own image. For Rancher's hardened one, look up a tag of ${version}, since it ends in a build date.`,
      remove: 'Delete any `etcd-image` from `/etc/rancher/rke2/config.yaml` on each server.',
      apply: () => 'On one server at a time, run `systemctl restart rke2-server`.',
    },
    show: [STATIC_PODS, inPod('etcd-NODE', `etcdctl ${rancherTls('rke2')}`)],
  },
  talos: {
    name: 'Talos',
    project: 'talos',
    upgrade: 'replaces',
    setting: {
      set: ({ version }) =>
        `In the machine config of each control-plane node, set \`cluster.etcd.image: ${ownImage(version)}\`.`,
      remove: 'Delete any `cluster.etcd.image` from the machine config of each control-plane node.',
      apply: () =>
        'etcd reads its image only when it starts, so run `talosctl reboot` on one of those nodes at a time.',
    },
    moveKubernetes:
      'Run `talosctl upgrade-k8s --to VERSION` with a patch of that minor, after any upgrade of Talos.',
    // From pkg/machinery/compatibility, for 1.2 to 1.14.
    kubernetesMinors: (line) => (isOlder(line, '1.6') ? 3 : 6),
    hidden: 'Talos runs etcd outside Kubernetes. Its status shows the version from Talos 1.11.',
    show: ['talosctl etcd status 2>&1', 'talosctl logs etcd'],
  },
  kops: {
    name: 'kOps',
    project: 'kops',
    upgrade: 'replaces',
    setting: {
      set: ({ version }) =>
        `Run \`kops edit cluster\`, and set \`version: ${version}\` in each of \`spec.etcdClusters\`.`,
      remove: 'Run `kops edit cluster`, and delete any `version` from `spec.etcdClusters`.',
      apply(line, isRollback) {
        const flags = isRollback ? '--yes --allow-kops-downgrade' : '--yes';
        return line && isOlder(line, '1.31')
          ? `Run \`kops update cluster ${flags}\` and \`kops rolling-update cluster --yes\`.`
          : `Run \`kops reconcile cluster ${flags}\`.`;
      },
      appliesByHand: true,
      unlisted: 'refused',
    },
    moveKubernetes: 'Set `spec.kubernetesVersion` with `kops edit cluster`.',
    hidden: "kOps starts etcd through etcd-manager, whose tag is not etcd's version.",
    show: [
      inPod(
        'etcd-manager-main-NODE',
        `/opt/etcd-vVERSION/etcdctl --endpoints https://127.0.0.1:4001 ${tls('/rootfs/srv/kubernetes/kube-apiserver', 'etcd-ca', 'etcd-client')}`,
      ),
    ],
  },
  kubespray: {
    name: 'Kubespray',
    project: 'kubespray',
    upgrade: 'replaces',
    setting: {
      set: ({ spelled }) =>
        `In your inventory's \`group_vars/all\`, set \`etcd_version: ${spelled}\`.`,
      remove:
        'Delete `etcd_version` from your inventory, and `etcd_binary_checksum` if you set it.',
      apply: () => 'Run `ansible-playbook -b -i INVENTORY upgrade-cluster.yml`.',
      appliesByHand: true,
      unlisted: 'needs-checksum',
    },
    moveKubernetes: 'Set `kube_version` in your inventory to a patch of that minor.',
    show: [etcdctl('etcdctl.sh')],
  },
  cozystack: {
    name: 'Cozystack',
    project: 'cozystack',
    upgrade: 'replaces',
    setting: {
      set: ({ version }) =>
        `In each tenant's \`etcd\` HelmRelease, set \`spec.values.version: "${version}"\`.`,
      remove: "Delete `spec.values.version` from each tenant's `etcd` HelmRelease.",
      // Scaling up and down would not do, since the operator removes its newest member.
      apply: () =>
        "The operator gives a new version only to new members, so replace them one at a time: run `kubectl -n TENANT delete etcdmember NAME`, and wait until its replacement is ready. That deletes the member's volume, so it needs three healthy members or more.",
      appliesByHand: true,
      since: '1.6',
    },
    show: [etcdctl()],
  },
  k3s: builtIn('k3s', 'k3s', `curl ${rancherTls('k3s')} https://127.0.0.1:2382/version`),
  k0s: builtIn('k0s', 'k0s', '/var/lib/k0s/bin/etcd --version'),
  'built-in': builtIn('This project', null),
  other: {
    name: 'Your installer',
    project: null,
    upgrade: 'replaces',
    setting: {
      ...apart(({ version }) => `Set etcd ${version} where your installation chooses its version.`),
      remove: 'Take your own etcd version out of your installation.',
    },
    show: [etcdctl()],
  },
  vendor: {
    name: 'The vendor',
    project: null,
    upgrade: 'replaces',
    setting: null,
    hidden: 'Its vendor chooses its etcd. If you cannot reach that etcd, ask the vendor.',
    show: [etcdctl()],
  },
  workload: {
    name: 'Its chart or operator',
    project: null,
    upgrade: 'leaves',
    setting: apart(
      ({ version }) =>
        `Set ${version} in the chart's values or the operator's resource. A change to the pods alone may be undone.`,
    ),
    show: ['kubectl -n NAMESPACE exec POD -- etcd --version', etcdctl()],
  },
};
