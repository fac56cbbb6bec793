import { BLANK_PIN, serverPin } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { missingKubernetes, SITE_FOR } from '@/lib/domain/stored-codes';
import { minorOf } from '@/lib/domain/version';
import { refused, SHIPPED_SERVER } from '@/lib/projects/extract/pin-from';
import type { Site } from '@/lib/projects/extract/site';
import type { Knowledge } from '@/lib/projects/extract/tree';
import { kubernetes } from '@/lib/projects/kubernetes/kubernetes';

const INHERITED: Pin = { ...BLANK_PIN, ...SHIPPED_SERVER, site: SITE_FOR['from-kubeadm'] };

function inheritedServer(choice: Pin | undefined, knowledge: Knowledge): Pin {
  const { path = null, lineNumber = null, version = null, problem = null } = choice ?? {};
  const unknown = (reason: string): Pin => refused({ ...INHERITED, path, lineNumber }, reason);
  if (version === null) return unknown(problem ?? 'the release pins no Kubernetes');
  if (version === minorOf(version))
    return unknown(`Kubernetes ${version} names no patch, and kubeadm's etcd differs by patch`);

  const release = knowledge.kubernetesRelease(version);
  const server = release && serverPin(release);
  if (!release || !server) return unknown(missingKubernetes(version));
  if (server.version === null) return unknown(`the etcd of Kubernetes v${version} is unreadable`);
  const { ref, commit } = release;
  const own = { ...INHERITED, raw: server.raw, version: server.version, image: server.image };
  if (commit === null) return own;
  const upstream = { repository: kubernetes.repository, ref, commit };
  return { ...own, path: server.path, lineNumber: server.lineNumber, upstream };
}

/** The server that kubeadm installs, in the Kubernetes release that `choice` pins. */
export const inheritedSite = (choice: Site): Site => ({
  probes: choice.probes,
  pins: (tree) => [inheritedServer(choice.pins(tree)[0], tree.knowledge)],
});
