import { UserError } from '@/lib/domain/errors';
import { keysAt, listAt, textAt, textsAt, valueAt } from './documents';
import { namesOfImage, readCache } from './image-cache';
import { readKubeadmConfig } from './kubeadm-config';
import { readPod, readWorkload } from './pods';
import { host, kubernetes, managedBy, NOTHING, plainName, type Sighting } from './sighting';

export const CONTROL_PLANE_ROLE = /\b(?:control-?plane|master|etcd)\b/;

/** Talos names its own release as the node's operating system. */
export function talosIn(text: string): Sighting[] {
  const release = /\bTalos \((v\d\.\d{1,3}\.[\w.-]{1,30})\)/.exec(text)?.[1];
  return release ? [managedBy('talos', release)] : [];
}

/** Workers may lag by minors, so their kubelets count only where no control-plane node is shown. */
export function controlPlaneAmong<T>(
  nodes: readonly T[],
  isControlPlane: (node: T) => boolean,
): T[] {
  const own = nodes.filter(isControlPlane);
  return own.length > 0 ? own : [...nodes];
}

export const hostWith = (roles: string, name: string): Sighting[] =>
  CONTROL_PLANE_ROLE.test(roles) ? [host(/\betcd\b/.test(roles) ? 'etcd-node' : 'node', name)] : [];

const rolesOf = (node: unknown): string =>
  keysAt(node, 'metadata', 'labels')
    .filter((label) => label.startsWith('node-role.kubernetes.io/'))
    .join();

const isControlPlane = (node: unknown): boolean => CONTROL_PLANE_ROLE.test(rolesOf(node));

const readNodes = (nodes: readonly unknown[]): Sighting[] =>
  controlPlaneAmong(nodes, isControlPlane).flatMap((node) => [
    ...kubernetes('kubelet', textAt(node, 'status', 'nodeInfo', 'kubeletVersion')),
    ...talosIn(textAt(node, 'status', 'nodeInfo', 'osImage') ?? ''),
    ...hostWith(rolesOf(node), textAt(node, 'metadata', 'name') ?? ''),
    // An etcd image on a worker is some application's.
    ...(isControlPlane(node)
      ? readCache(
          listAt(node, 'status', 'images').flatMap((each) => namesOfImage(textsAt(each, 'names'))),
          plainName(textAt(node, 'metadata', 'name')),
        ).filter(({ kind }) => kind === 'member')
      : []),
  ]);

/** `kubectl version` as JSON or YAML, and kube-apiserver's own `/version`. */
function readVersion(document: unknown): Sighting[] {
  const server = textAt(document, 'serverVersion', 'gitVersion') ?? textAt(document, 'gitVersion');
  const hasClient = valueAt(document, 'clientVersion') !== undefined;
  return [...kubernetes('apiserver', server), ...(hasClient ? [NOTHING] : [])];
}

/** Pods, StatefulSets, Deployments, nodes and kubeadm's config, alone or in a list. */
export function readObjects(document: unknown): Sighting[] {
  const kind = textAt(document, 'kind');
  if (kind === null) return readVersion(document);
  const isList = kind.endsWith('List');
  // The API server's own lists, such as a PodList, leave the kind out of each item.
  const kindOf = (object: unknown): string => textAt(object, 'kind') ?? kind.replace(/List$/, '');
  const objects = isList ? listAt(document, 'items') : [document];
  const ofKind = (...kinds: string[]): unknown[] =>
    objects.filter((object) => kinds.includes(kindOf(object)));
  const [pods, workloads, nodes] = [
    ofKind('Pod'),
    ofKind('StatefulSet', 'Deployment'),
    ofKind('Node'),
  ];
  if (kind === 'Pod' && listAt(document, 'spec', 'containers').length === 0)
    throw new UserError('A pod has no containers, so it is cut off. Save the whole output again.');
  const isKnown = objects.length === 0 || pods.length + workloads.length + nodes.length > 0;
  return [
    ...(isKnown ? [NOTHING] : []),
    ...pods.flatMap(readPod),
    ...workloads.flatMap(readWorkload),
    ...readNodes(nodes),
    ...objects.flatMap(readKubeadmConfig),
  ];
}
