import { previousMinor } from './kubeadm-map';
import type { Pin, Release } from './release';
import { isLeftBehind, purposeOf } from './stored-codes';

type Tree = Pick<Release, 'pins' | 'kubernetes'>;

/** Whether a pin is etcd's entry in build/dependencies.yaml, which says what follows the server. */
export const isOfList = (pin: Pin): boolean =>
  ['declared-version', 'listed-files'].includes(purposeOf(pin));

const samePinIn = ({ pins }: Tree, { site, role, path }: Pin): Pin | undefined =>
  pins.find((pin) => pin.site === site && pin.role === role && pin.path === path);

/** Each line has its own `refPaths`, so only two trees of one line can be compared by them. */
function shareList(before: Tree, after: Tree): boolean {
  const list = after.pins.filter(isOfList);
  const isRead = list.length > 0 && list.every(({ problem }) => problem === null);
  return isRead && previousMinor(before) === previousMinor(after);
}

/** The pins whose files a change takes out of etcd's `refPaths`. */
export const takenOutOfList = (before: Tree, after: Tree): Pin[] =>
  shareList(before, after)
    ? after.pins.filter((pin) => !pin.followsServer && samePinIn(before, pin)?.followsServer)
    : [];

/** A site is left behind only while its value stays. One that moves is held to the server again. */
export function withMovedSites<T extends Tree>(before: Tree, after: T): T {
  if (!shareList(before, after)) return after;
  const takenOut = takenOutOfList(before, after);
  const hasMoved = (pin: Pin): boolean => {
    const old = samePinIn(before, pin);
    return !!old?.version && (old.version !== pin.version || old.image !== pin.image);
  };
  const pins = after.pins.map((pin) =>
    (isLeftBehind(pin) || takenOut.includes(pin)) && hasMoved(pin)
      ? { ...pin, followsServer: true }
      : pin,
  );
  return { ...after, pins };
}
