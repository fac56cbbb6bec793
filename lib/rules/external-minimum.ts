import type { Finding } from '@/lib/domain/finding';
import { MINIMUM_RAISED, previousMinorPin } from '@/lib/domain/kubeadm-map';
import { externalMinimumPin, pinLocation, serverPin } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { isOlder, minorOf } from '@/lib/domain/version';
import { finding } from './check';

type Pinned = Pick<Release, 'pins' | 'kubernetes'>;

/**
 * The note that a change makes kubeadm refuse an external etcd that it used to take. It is a caution
 * if kubeadm then refuses a version that it installs itself.
 */
export function minimumRaised(before: Pinned, after: Pinned): Finding[] {
  const [from, pin] = [externalMinimumPin(before)?.version, externalMinimumPin(after)];
  if (!from || !pin?.version || !isOlder(from, pin.version)) return [];
  const { site, version } = pin;
  const own = [serverPin(after), previousMinorPin(after)]
    .flatMap((each) => each?.version ?? [])
    .find((each) => isOlder(each, version));
  const above = own ? ` That includes ${own}, which this kubeadm installs itself.` : '';
  return [
    finding({
      id: MINIMUM_RAISED,
      level: own ? 'caution' : 'note',
      about: 'release',
      label: `kubeadm will now refuse an external etcd below ${version}`,
      message: `kubeadm will now refuse an external etcd below ${version}, where it took ${from} and later (MinExternalEtcdVersion). "kubeadm init" then fails on such an etcd.${above}`,
      version,
      subjects: [site],
    }),
  ];
}

/** A bump never lowers the minimum, or takes it to another etcd minor. */
export const canRaise = ({ version }: Pin, to: string): boolean =>
  version !== null && minorOf(version) === minorOf(to) && isOlder(version, to);

/** Some bumps have raised the minimum and some have not, so a person must choose. */
export function minimumDecision(release: Pinned, to: string): string[] {
  const pin = externalMinimumPin(release);
  if (!pin || !canRaise(pin, to)) return [];
  const place = pin.path === null ? '' : ` (${pinLocation(pin)})`;
  return [
    `kubeadm takes an external etcd from ${pin.version ?? ''}${place}. "bump --minimum" raises that to ${to}, and kubeadm then refuses any below it.`,
  ];
}
