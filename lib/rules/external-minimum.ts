import type { Finding } from '@/lib/domain/finding';
import { externalMinimumPin } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { isOlder, minorOf } from '@/lib/domain/version';
import { finding } from './check';

type Pinned = Pick<Release, 'pins'>;

export const MINIMUM_RAISED = 'external-minimum-raised';

/** The note that a change makes kubeadm refuse an external etcd that it used to take. */
export function minimumRaised(before: Pinned, after: Pinned): Finding[] {
  const [from, pin] = [externalMinimumPin(before)?.version, externalMinimumPin(after)];
  if (!from || !pin?.version || !isOlder(from, pin.version)) return [];
  const { site, version } = pin;
  return [
    finding({
      id: MINIMUM_RAISED,
      level: 'note',
      about: 'release',
      label: `kubeadm will now refuse an external etcd below ${version}`,
      message: `kubeadm will now refuse an external etcd below ${version}, where it took ${from} and later (MinExternalEtcdVersion). Users with such an etcd must upgrade it first.`,
      version,
      subjects: [site],
    }),
  ];
}

/** The minimum, if a bump to this version may raise it. It never goes down, or to another minor. */
export function raisableMinimum(release: Pinned, to: string): Pin | undefined {
  const pin = externalMinimumPin(release);
  return pin?.version && minorOf(pin.version) === minorOf(to) && isOlder(pin.version, to)
    ? pin
    : undefined;
}

/** Some bumps have raised the minimum and some have not, so a person must choose. */
export const minimumDecision = ({ version }: Pin, to: string): string =>
  `kubeadm takes an external etcd from ${version ?? ''}. With --minimum, bump raises that to ${to}, and kubeadm then refuses any below it.`;
