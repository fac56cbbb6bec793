import { unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import type { Image } from '@/lib/domain/image';
import { BASIS_LABELS, platformsOf } from '@/lib/domain/images';
import { platformFamily, platformsMissingFrom } from '@/lib/domain/platform';
import { listed } from '@/lib/domain/wording';
import { finding, type Check } from '@/lib/rules/check';

const caveat = ({ reference, basis }: Image): string =>
  basis && basis !== 'manifest'
    ? ` The list for ${reference} comes from ${BASIS_LABELS[basis]}.`
    : '';

export function platformsLost(before: Image | undefined, after: Image | undefined): Finding[] {
  const [had, has] = [platformsOf(before), platformsOf(after)];
  const lost = had && has ? platformsMissingFrom(has, had) : [];
  if (!before || !after || lost.length === 0) return [];
  return [
    finding({
      id: 'platform-lost',
      level: 'caution',
      about: 'image',
      label: `lost ${listed(unique(lost.map(platformFamily)))}`,
      message: `${after.reference} lacks ${listed(lost)}, which ${before.reference} had.${caveat(before)}${caveat(after)}`,
      subjects: lost,
    }),
  ];
}

export const platformLost: Check = ({ release, previous, index }) =>
  platformsLost(index.shippedImage(previous), index.shippedImage(release));
