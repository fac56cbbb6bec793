import type { Review } from '@/lib/domain/advisory';
import { isShippedServer } from '@/lib/domain/pins';
import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import { finding, type Check } from '@/lib/rules/check';

function gapInReview(version: string, reviews: readonly Review[]): string | null {
  const minor = minorOf(version);
  const review = reviews.find((each) => each.minor === minor);
  if (review && isOlder(review.through, version))
    return `is newer than ${review.through}, the last one reviewed for advisories`;
  if (!review && reviews.every((each) => isOlder(each.minor, minor)))
    return `is on ${minor}, which has not been reviewed for advisories`;
  // A range that starts at X.Y.0 leaves out its pre-releases, which must not look clean for that.
  return isPrerelease(version)
    ? 'is a pre-release; advisories are traced through stable releases only'
    : null;
}

export const notReviewed: Check = ({ release, index }) =>
  release.pins.flatMap((pin) => {
    const { version } = pin;
    if (version === null || !(pin.role === 'client' || isShippedServer(pin))) return [];
    const gap = gapInReview(version, index.facts.reviews);
    if (gap === null) return [];
    const about = pin.role === 'client' ? 'client' : 'server';
    const message = `The ${about}, ${version}, ${gap}.`;
    return finding({
      id: 'not-reviewed',
      level: 'caution',
      about,
      label: 'not reviewed',
      message,
      version,
      subjects: [version],
    });
  });
