import { splitDocuments, textAt, textsAt, valueAt } from './documents';
import { etcdServers, etcdVersion, kubernetes, managedBy, type Sighting } from './sighting';

/** kubeadm's ClusterConfiguration says who installs etcd, and whether the user chose its version. */
function readConfiguration(object: unknown): Sighting[] {
  if (textAt(object, 'kind') !== 'ClusterConfiguration') return [];
  if (!textAt(object, 'apiVersion')?.startsWith('kubeadm.k8s.io/')) return [];
  const version = kubernetes('kubeadm', textAt(object, 'kubernetesVersion'));
  if (valueAt(object, 'etcd', 'external')) {
    const endpoints = textsAt(object, 'etcd', 'external', 'endpoints');
    return [...version, managedBy('external'), etcdServers(endpoints)];
  }
  const tag = textAt(object, 'etcd', 'local', 'imageTag');
  return [
    ...version,
    managedBy('kubeadm'),
    ...(tag ? [{ kind: 'override', version: etcdVersion(tag) } as const] : []),
  ];
}

/** The configuration as a file of its own, or in the ConfigMap in which kubeadm keeps it. */
export function readKubeadmConfig(object: unknown): Sighting[] {
  const kept = textAt(object, 'data', 'ClusterConfiguration');
  return (kept ? splitDocuments(kept).documents : [object]).flatMap(readConfiguration);
}
