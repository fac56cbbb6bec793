import type { Finding } from '@/lib/domain/finding';
import type { Image } from '@/lib/domain/image';
import { finding, type Check } from '@/lib/rules/check';

export function shellLostBetween(before: Image | undefined, after: Image | undefined): Finding[] {
  if (before?.contents?.shell !== true || after?.contents?.shell !== false) return [];
  const message = `${after.reference} has no shell (/bin/sh), which ${before.reference} had.`;
  return [
    finding({
      id: 'shell-lost',
      level: 'caution',
      about: 'image',
      label: 'lost /bin/sh',
      message,
      subjects: [after.reference],
    }),
  ];
}

export const shellLost: Check = ({ release, previous, index }) =>
  shellLostBetween(index.shippedImage(previous), index.shippedImage(release));
