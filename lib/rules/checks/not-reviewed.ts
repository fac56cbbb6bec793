import type { Review } from '@/lib/domain/advisory';
import { storedTopic } from '@/lib/domain/stored-codes';
import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import { finding, type Check } from '@/lib/rules/check';
import { componentsOf } from '@/lib/rules/state';

/** Whether a version's minor is newer than every minor that the catalogue has reviewed. */
export const isPastReviews = (version: string, reviews: readonly Review[]): boolean =>
  reviews.every(({ minor }) => isOlder(minor, minorOf(version)));

/** Why the catalogue's review does not cover a version, or null if it does. */
export function gapInReview(version: string, reviews: readonly Review[]): string | null {
  const minor = minorOf(version);
  const review = reviews.find((each) => each.minor === minor);
  if (review && isOlder(review.through, version))
    return `is newer than ${review.through}, the last one reviewed for advisories`;
  if (isPastReviews(version, reviews))
    return `is on ${minor}, which has not been reviewed for advisories`;
  // A pre-release may have faults of its own that were fixed before its release.
  return isPrerelease(version)
    ? 'is a pre-release, and only stable releases are reviewed for advisories'
    : null;
}

export const notReviewed: Check = (state, index) =>
  componentsOf(state).flatMap(({ topic, version, name }) => {
    const gap = gapInReview(version, index.facts.reviews);
    if (gap === null) return [];
    const message = `${name}, ${version}, ${gap}.`;
    return finding({
      id: 'not-reviewed',
      level: 'caution',
      label: 'not reviewed for advisories',
      message,
      version,
      ...storedTopic(topic, [version]),
    });
  });
