import { isEtcdImage, type Manager, type Size } from '@/lib/domain/cluster';
import { unique } from '@/lib/domain/collections';
import { minorRefusing } from '@/lib/domain/etcd-flags';
import { imageTag } from '@/lib/domain/image-reference';
import { LIMITS } from '@/lib/domain/limits';
import { keysAt, listAt, textAt, textsAt, valueAt } from './documents';
import { isApiserverImage } from './image-cache';
import {
  addressKeys,
  addressOf,
  byImage,
  CONTROL_PLANE,
  etcdServers,
  host,
  isLoopback,
  kubernetes,
  MAIN,
  managedBy,
  member,
  nameKeys,
  plainName,
  staticGroupOf,
  workloadOf,
  type MemberSighting,
  type Sighting,
} from './sighting';
import { initialClusterIn, sizeByOrdinal } from './size';

interface Container {
  name: string | null;
  image: string;
  /** Its command and arguments, with a shell script split into words. */
  words: string[];
  initialCluster: string | null;
}

const containersOf = (spec: unknown): Container[] =>
  listAt(spec, 'containers').map((container) => ({
    name: textAt(container, 'name'),
    image: textAt(container, 'image') ?? '',
    words: [...textsAt(container, 'command'), ...textsAt(container, 'args')]
      .flatMap((each) => each.split(/[\s;"']+/))
      .filter(Boolean),
    initialCluster: textAt(
      listAt(container, 'env').find((each) => textAt(each, 'name') === 'ETCD_INITIAL_CLUSTER'),
      'value',
    ),
  }));

function flagValue({ words }: Container, flag: string): string {
  const at = words.findIndex((word) => word === flag || word.startsWith(`${flag}=`));
  return (words[at] === flag ? words[at + 1] : words[at]?.slice(flag.length + 1)) ?? '';
}

const programOf = (word: string | undefined): string => word?.split('/').at(-1) ?? '';

/** Backups, proxies and debugging shells use etcd's image too, and are no members. */
function runsEtcd({ name, image, words }: Container): boolean {
  if (words.includes('grpc-proxy') || words.includes('gateway')) return false;
  // kOps and Gardener start etcd through a program of their own, whose tag is not etcd's.
  if (/\/etcd-(?:manager|wrapper)(?:-slim)?[:@]/.test(image)) return true;
  const isStarted =
    programOf(words[0]) === 'etcd' ||
    words.some(
      (word, at) =>
        programOf(word) === 'etcd' &&
        (words[at - 1] === 'exec' || /^--(?:name|data-dir|listen-)/.test(words[at + 1] ?? '')),
    );
  if (isStarted) return true;
  const isTool = words.some((word) => /^(?:etcdctl|etcdutl|sleep|tail)$/.test(programOf(word)));
  const isDefault = words.length === 0 || words[0]?.startsWith('-');
  return isEtcdImage(image) && !isTool && (isDefault === true || /(?:^|-)etcd$/.test(name ?? ''));
}

const isApiserver = ({ name, image, words }: Container): boolean =>
  name === 'kube-apiserver' ||
  programOf(words[0]) === 'kube-apiserver' ||
  (isApiserverImage(image) && !image.includes('hardened-kubernetes'));

/** Only the names of flags are kept, because a value may be a secret. */
function seenIn({ image, words }: Container): Partial<MemberSighting> {
  const flags = words.map((word) => word.split('=')[0] ?? '').filter(minorRefusing);
  return { ...(isEtcdImage(image) && byImage(image)), flags: unique(flags) };
}

/** A pod's spec says what it is to run. Its status says if the kubelet has not got that far, and then both count. */
function runningIn(pod: unknown, container: Container, name: string): Partial<MemberSighting>[] {
  const wanted = seenIn(container);
  const status = listAt(pod, 'status', 'containerStatuses').find(
    (each) => textAt(each, 'name') === container.name,
  );
  if (/Image/.test(textAt(status, 'state', 'waiting', 'reason') ?? '')) {
    const caveat = `The image of ${name} could not be pulled, so that member is down.`;
    return [{ ...wanted, version: null, image: null, caveat }];
  }
  const image = textAt(status, 'image') ?? '';
  const running = isEtcdImage(image) ? byImage(image) : null;
  return running?.version && running.version !== wanted.version
    ? [{ ...running, flags: wanted.version ? null : (wanted.flags ?? null) }, wanted]
    : [wanted];
}

/** How many members etcd's own settings name. */
function sizesOf(pod: unknown, { words, initialCluster }: Container): Size[] {
  const settings = [
    words.join(' '),
    `initial-cluster=${initialCluster ?? ''}`,
    // RKE2 keeps them in a file, and repeats this one here.
    textAt(pod, 'metadata', 'annotations', 'etcd.k3s.io/initial'),
  ];
  const initial = initialClusterIn(settings.join('\n'));
  return initial ? [initial] : [];
}

/** Which installer wrote a control-plane pod. */
function managerOf(pod: unknown, container: Container): Manager | null {
  const annotations = keysAt(pod, 'metadata', 'annotations');
  if (annotations.some((key) => key.startsWith('talos.dev/'))) return 'talos';
  if (placeOf(pod)[0].startsWith('openshift-')) return 'vendor';
  if (container.image.includes('/hardened-')) return 'rke2';
  if (container.image.includes('/etcd-manager')) return 'kops';
  const isKubeadm =
    annotations.some((key) => key.startsWith('kubeadm.kubernetes.io/')) ||
    container.words.some((word) => word.includes('=/etc/kubernetes/pki/etcd/'));
  if (!isKubeadm) return null;
  const servers = flagValue(container, '--etcd-servers').split(',').map(addressOf);
  return servers.every((server) => server && !isLoopback(server)) ? 'external' : 'kubeadm';
}

/** Labels by which operators that make one pod or StatefulSet for each member name the cluster. */
const CLUSTER_LABELS = ['etcd_cluster', 'etcd-operator.cozystack.io/cluster'];

function groupOf(object: unknown, namespace: string, name: string): string {
  const [owner] = listAt(object, 'metadata', 'ownerReferences');
  const [kind, ownerName] = [textAt(owner, 'kind'), plainName(textAt(owner, 'name'))];
  const labelled = CLUSTER_LABELS.map((label) =>
    plainName(textAt(object, 'metadata', 'labels', label)),
  ).find(Boolean);
  if (labelled) return `${namespace}/${labelled}`;
  if (!ownerName || kind === 'Node') return workloadOf(namespace, name);
  if (kind === 'EtcdMember') return workloadOf(namespace, ownerName);
  return `${namespace}/${kind === 'ReplicaSet' ? ownerName.replace(/-\w+$/, '') : ownerName}`;
}

/** A hosted kube-apiserver's etcd is in the namespace that its address names, or else in its own. */
function hostedApiserver(container: Container, namespace: string): Sighting[] {
  const named = /\.([\w-]{1,63})\.svc\b/.exec(flagValue(container, '--etcd-servers'))?.[1];
  return kubernetes('apiserver', imageTag(container.image), named ?? namespace);
}

const ownApiserver = (container: Container, pod: string): Sighting[] => [
  ...kubernetes('apiserver', imageTag(container.image)),
  etcdServers(flagValue(container, '--etcd-servers').split(',')),
  // Every node's manifest has this name, and the kubelet adds the node's.
  ...(pod === 'kube-apiserver' ? [] : [host('apiserver', pod)]),
];

const placeOf = (object: unknown): [namespace: string, name: string] => [
  plainName(textAt(object, 'metadata', 'namespace')) ?? 'default',
  plainName(textAt(object, 'metadata', 'name')) ?? 'etcd',
];

export function readPod(pod: unknown): Sighting[] {
  const [owner] = listAt(pod, 'metadata', 'ownerReferences').map((each) => textAt(each, 'kind'));
  if (owner === 'Job' || /^(?:Succeeded|Failed)$/.test(textAt(pod, 'status', 'phase') ?? ''))
    return [];
  const [namespace, name] = placeOf(pod);
  const isStatic = CONTROL_PLANE.test(namespace) && (owner ?? 'Node') === 'Node';
  const containers = containersOf(valueAt(pod, 'spec'));
  const [etcd, apiserver] = [containers.find(runsEtcd), containers.find(isApiserver)];
  const group = isStatic ? staticGroupOf(name) : groupOf(pod, namespace, name);
  const sightings: Sighting[] = [];

  if (etcd) {
    const ownName = plainName(flagValue(etcd, '--name'));
    const node = isStatic ? textAt(pod, 'spec', 'nodeName') : null;
    // Every node's manifest calls its pod "etcd", and the kubelet adds the node's name.
    const isManifest = isStatic && name === 'etcd';
    const address = textAt(pod, 'status', 'podIP');
    const advertised = addressKeys(flagValue(etcd, '--advertise-client-urls').split(','));
    const identity = {
      name: isManifest && ownName ? `etcd-${ownName}` : name,
      keys: [
        ...nameKeys(isManifest ? ownName && `etcd-${ownName}` : name),
        ...(group === MAIN ? nameKeys(ownName, node) : []),
        // Other members may all advertise one Service.
        ...(isStatic ? advertised : []),
        ...(address && (group === MAIN || !isStatic) ? addressKeys([address]) : []),
      ],
      group,
      sizes: [...sizesOf(pod, etcd), ...(owner === 'StatefulSet' ? [sizeByOrdinal(name)] : [])],
    };
    sightings.push(
      ...runningIn(pod, etcd, name).map((seen) => member('pod', { ...seen, ...identity })),
    );
  }
  if (!isStatic) return [...sightings, ...(apiserver ? hostedApiserver(apiserver, namespace) : [])];
  const own = etcd ?? apiserver;
  const manager = own && managerOf(pod, own);
  return [
    ...sightings,
    ...(apiserver ? ownApiserver(apiserver, name) : []),
    ...(manager ? [managedBy(manager)] : []),
  ];
}

/** A StatefulSet or a Deployment says what its pods are to run. */
export function readWorkload(workload: unknown): Sighting[] {
  const [namespace, name] = placeOf(workload);
  const containers = containersOf(valueAt(workload, 'spec', 'template', 'spec'));
  const [etcd, apiserver] = [containers.find(runsEtcd), containers.find(isApiserver)];
  const replicas = Number(textAt(workload, 'spec', 'replicas') ?? 1);
  const group = `${namespace}/${name}`;
  const members = Array.from({ length: Math.min(replicas, LIMITS.members + 1) }, (_, at) =>
    etcd
      ? member('template', {
          ...seenIn(etcd),
          name: `${name}-${at}`,
          keys: nameKeys(`${name}-${at}`),
          fewest: Math.min(replicas, LIMITS.members),
          group,
        })
      : [],
  ).flat();
  const [current, update] = ['currentRevision', 'updateRevision'].map((key) =>
    textAt(workload, 'status', key),
  );
  // During a roll-out, the pods that are not yet replaced run an image that the template has lost.
  const stale =
    current === update ? 0 : replicas - Number(textAt(workload, 'status', 'updatedReplicas'));
  return [
    ...members.map((each, at) => (at < stale ? { ...each, version: null, image: null } : each)),
    ...(apiserver ? hostedApiserver(apiserver, namespace) : []),
  ];
}
