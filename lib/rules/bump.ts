import { parseEtcdSpelling, respell, type EtcdSpelling } from '@/lib/domain/etcd-version';
import { imageTag } from '@/lib/domain/image-reference';
import { isShippedServer, serverPins } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { minorOf } from '@/lib/domain/version';
import { siblingImage } from './availability';

export interface PinEdit {
  pin: Pin;
  from: string;
  to: string;
}

/** With several servers, only the one on the target's minor moves; with one, it moves wherever. */
function moves(pin: Pin, release: Pick<Release, 'pins'>, target: string): boolean {
  if (pin.version === null) return false;
  const isOnTargetMinor = minorOf(pin.version) === minorOf(target);
  if (pin.role === 'other-line') return isOnTargetMinor;
  if (isShippedServer(pin) && serverPins(release).length > 1) return isOnTargetMinor;
  return pin.followsServer;
}

function respelled(raw: string, target: EtcdSpelling): string {
  const tag = raw.includes('/') ? (imageTag(raw) ?? '') : raw;
  const current = parseEtcdSpelling(tag);
  return current ? raw.slice(0, raw.lastIndexOf(tag)) + respell(current, target) : raw;
}

/** What each server pin must become, in its own spelling. */
export function serverEdits(release: Pick<Release, 'pins'>, target: EtcdSpelling): PinEdit[] {
  return release.pins.flatMap((pin) => {
    if (pin.raw === null || !moves(pin, release, target.version)) return [];
    const to = respelled(pin.raw, target);
    return to === pin.raw ? [] : { pin, from: pin.raw, to };
  });
}

/** The release as it would be with these versions, to judge a bump before anyone makes it. */
export function bumped(
  release: Release,
  targets: { server?: string | undefined; client?: string | undefined },
): Release {
  const { server, client } = targets;
  const pins = release.pins.map((pin): Pin => {
    if (client && pin.role === 'client')
      return { ...pin, raw: `v${client}`, version: client, commitsAhead: 0 };
    if (!server || !moves(pin, release, server)) return pin;
    const raw = respelled(pin.raw ?? server, { prefix: '', version: server, suffix: '' });
    return { ...pin, raw, version: server, image: siblingImage(pin.image, server), upstream: null };
  });
  return { ...release, pins, movedFrom: null };
}
