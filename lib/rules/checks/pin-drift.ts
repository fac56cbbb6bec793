import { groupBy, unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { canonicalImage, imageRepository } from '@/lib/domain/image-reference';
import { hasSameContent } from '@/lib/domain/images';
import { isShippedServer } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { minorOf } from '@/lib/domain/version';
import { counted, listed } from '@/lib/domain/wording';
import { finding, type Check } from '@/lib/rules/check';
import type { FactIndex } from '@/lib/rules/fact-index';

type Agreement = 'same' | 'version' | 'image' | 'unknown';

function agreement(pin: Pin, lead: Pin, index: FactIndex): Agreement {
  if (pin.version !== lead.version) return 'version';
  if (!pin.image || !lead.image || pin.image === lead.image) return 'same';
  if (canonicalImage(pin.image) === canonicalImage(lead.image)) return 'same';
  if (imageRepository(pin.image) !== imageRepository(lead.image)) return 'same';
  const [image, leadImage] = [index.image(pin.image), index.image(lead.image)];
  if (!image?.digest || !leadImage?.digest) return 'unknown';
  return hasSameContent(image, leadImage) ? 'same' : 'image';
}

const siteOf = (pin: Pin): string => (pin.path ? `${pin.site} (${pin.path})` : pin.site);

function report(
  lead: Pin,
  pins: readonly Pin[],
  level: Finding['level'],
  claim: string,
): Finding[] {
  if (pins.length === 0) return [];
  const values = [...groupBy(pins, (pin) => pin.raw ?? '')].map(
    ([raw, group]) => `${raw} in ${listed(unique(group.map(siteOf)))}`,
  );
  return [
    finding({
      id: 'pin-drift',
      level,
      about: 'release',
      label:
        level === 'note'
          ? 'image revisions differ'
          : `${counted(pins.length, 'pin differs', 'pins differ')} from the main one`,
      message: `The ${lead.site} says ${lead.raw ?? ''}, but ${claim}: ${values.join('; ')}.`,
      subjects: pins.map(siteOf),
    }),
  ];
}

/**
 * The server that a pin should match. A project may offer a choice of etcd minors, or a server for
 * each Kubernetes, but a second pin for all users on the default's minor is meant to equal it.
 */
function leadOf(pin: Pin, lead: Pin, shipped: readonly Pin[]): Pin {
  const isCopy =
    [pin, lead].every((each) => isShippedServer(each) && each.kubernetes.length === 0) &&
    minorOf(pin.version ?? '0') === minorOf(lead.version ?? '0');
  return isCopy ? lead : (shipped.find(({ version }) => version === pin.version) ?? lead);
}

export const pinDrift: Check = (state, index) => {
  const pins = state.pins.filter((pin) => pin.followsServer && pin.version !== null);
  const shipped = pins.filter(isShippedServer);
  const lead = shipped[0] ?? pins[0];
  if (!lead) return [];
  const groups = groupBy(pins, (pin) => agreement(pin, leadOf(pin, lead, shipped), index));
  return [
    ...report(lead, groups.get('version') ?? [], 'caution', 'other pins name another etcd version'),
    ...report(
      lead,
      groups.get('image') ?? [],
      'caution',
      'other pins name an image with another digest',
    ),
    ...report(
      lead,
      groups.get('unknown') ?? [],
      'note',
      'other pins name a revision that may be another image (a digest is not known)',
    ),
  ];
};
