// What a release's installer does with an etcd that the user sets.

import type { Release } from './release';
import { listIn, purposeOf, type PinPurpose } from './stored-codes';

type Pinned = Pick<Release, 'pins'>;

function listFor({ pins }: Pinned, ...purposes: PinPurpose[]): string[] | null {
  const pin = pins.find((each) => purposes.includes(purposeOf(each)));
  return pin ? listIn(pin) : null;
}

/** The `--experimental-*` flags that etcd 3.7 would be given and refuse, or null if not read. */
export const flagsForOldEtcd = (release: Pinned): string[] | null =>
  listFor(release, 'kubeadm-old-flags', 'old-flags');

/** The flags of etcd 3.6 that an older etcd would be given and refuse, or null if not read. */
export const flagsForNewEtcd = (release: Pinned): string[] | null => listFor(release, 'new-flags');

/** The etcd versions that a user may set and really get, oldest first, or null if not read. */
export const acceptedVersions = (release: Pinned): string[] | null =>
  listFor(release, 'accepted-versions');
