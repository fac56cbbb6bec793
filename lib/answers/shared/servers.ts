import { runsOf, unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import type { Image } from '@/lib/domain/image';
import { platformsOf } from '@/lib/domain/images';
import { serverPinFor, serverPins } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { compareVersions, minorsBetween } from '@/lib/domain/version';
import { listed, missingText } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import { platformCells, type PlatformCells } from './cells';
import { PLATFORM_STATE_LABELS } from './platform-labels';

/** Writes Kubernetes minors in short: `1.30–1.32, 1.34`. */
export function minorsText(minors: readonly string[]): string {
  const sorted = unique(minors).sort(compareVersions);
  const [lowest = ''] = sorted;
  const runs = runsOf(sorted, (minor) =>
    String(minorsBetween(lowest, minor) - sorted.indexOf(minor)),
  );
  return runs.map((run) => (run.length > 1 ? `${run[0]}–${run.at(-1) ?? ''}` : run[0])).join(', ');
}

/** The words that tell one of a release's servers from the others. */
export const forKubernetes = (minors: readonly string[]): string =>
  minors.length > 0 ? ` for Kubernetes ${minorsText(minors)}` : '';

/** Every server's version, since a verdict may come from any of them. */
export const serversText = (release: Release): string =>
  listed(unique(serverPins(release).map(({ version }) => version ?? 'unknown'))) || 'unknown';

/** One of the servers that users of a release can get, with what is known of its image. */
export interface ShippedServer {
  pin: Pin;
  /** The Kubernetes minors that get it. Empty if it is the release's only server. */
  kubernetes: string[];
  image: Image | undefined;
  platforms: PlatformCells;
  /** Its image's origin, or else its release's. It says why a fact is missing. */
  origin: Release['origin'];
}

/** What to show in place of platforms that are not known. */
export const noPlatformsText = (
  state: Exclude<PlatformCells['state'], 'read'>,
  origin: Release['origin'],
): string =>
  state === 'not-read'
    ? missingText(origin, PLATFORM_STATE_LABELS[state])
    : PLATFORM_STATE_LABELS[state];

/** The default comes first. A platform is lost if the same Kubernetes had it in an `earlier` release. */
export function shippedServers(
  index: FactIndex,
  project: Project,
  release: Release,
  earlier: readonly Release[] = [],
): ShippedServer[] {
  const pins = serverPins(release);
  return pins.map((pin, at) => {
    const had = earlier.flatMap((each) => {
      const before =
        at === 0
          ? index.shippedImage(each)
          : index.image(serverPinFor(each, pin.kubernetes.at(-1) ?? '0.0')?.image);
      return platformsOf(before) ?? [];
    });
    const image = index.image(pin.image);
    return {
      pin,
      kubernetes: pins.length > 1 ? pin.kubernetes : [],
      image,
      origin: (image ?? release).origin,
      platforms: platformCells(index, project, { ...release, pins: [pin] }, had),
    };
  });
}
