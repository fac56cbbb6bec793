import type { Pin } from './release';
import { purposeOf } from './stored-codes';

interface Pinned {
  pins: readonly Pin[];
}

export const isFromKubeadm = (pin: Pin): boolean => purposeOf(pin) === 'from-kubeadm';

/** `upstream` alone does not tell: it needs a commit, which a bundled Kubernetes release lacks. */
export const isInherited = (pin: Pin): boolean => pin.upstream !== null || isFromKubeadm(pin);

/** The pin that chooses the kubeadm, in a release that leaves etcd to it. */
export const kubeadmChoice = <P extends Pin>({ pins }: { pins: readonly P[] }): P | undefined =>
  pins.some(isFromKubeadm) ? pins.find(({ role }) => role === 'kubernetes') : undefined;

/** Whose default a pin is, such as `kubeadm v1.34.0`. Null if the release states it itself. */
export function inheritedFrom(release: Pinned, pin: Pin): string | null {
  if (!isFromKubeadm(pin)) return pin.upstream && `${pin.upstream.repository} ${pin.upstream.ref}`;
  const version = kubeadmChoice(release)?.version;
  return version ? `kubeadm v${version}` : 'kubeadm';
}
