import type { Advisory, Range } from '@/lib/domain/advisory';
import { remembered } from '@/lib/domain/collections';
import {
  compareVersions,
  isOlder,
  isPrerelease,
  minorOf,
  shiftMinor,
  versionRank,
  withoutPrerelease,
} from '@/lib/domain/version';

/** A pre-release has the faults of its release, unless a range's bound names a pre-release. */
export function inRange(version: string, { introduced, fixed, until }: Range): boolean {
  const release = withoutPrerelease(version);
  if (isOlder(isPrerelease(introduced) ? version : release, introduced)) return false;
  if (fixed !== null) return isOlder(version, fixed);
  // `until` is the start of the next minor, and that minor's pre-releases belong to it.
  return until === null || isOlder(release, until);
}

export const rangeHolding = (version: string, ranges: readonly Range[]): Range | undefined =>
  ranges.find((range) => inRange(version, range));

export const affects = (advisory: Advisory, version: string): boolean =>
  rangeHolding(version, advisory.ranges) !== undefined;

/** The lowest patch outside all the ranges, starting from this version and staying on its minor. */
export function lowestClearPatch(version: string, ranges: readonly Range[]): string | null {
  const range = rangeHolding(version, ranges);
  if (!range) return version;
  const { fixed } = range;
  return fixed !== null && minorOf(fixed) === minorOf(version)
    ? lowestClearPatch(fixed, ranges)
    : null;
}

export function describeRange({ introduced, fixed, until }: Range): string {
  const end = fixed ?? until;
  if (end === null) return `${introduced} and later`;
  if (introduced === '0') return `below ${end}`;
  const [, minor, patch] = versionRank(end);
  // The last version before such an end cannot be told from its number.
  if (isPrerelease(end) || minor + patch === 0) return `${introduced} to before ${end}`;
  const last = patch > 0 ? `${minorOf(end)}.${patch - 1}` : `${shiftMinor(end, -1)}.x`;
  return last === introduced ? introduced : `${introduced}–${last}`;
}

const endOf = (range: Range): string | null => range.fixed ?? range.until;

export const knownBadAdvisories = (
  advisories: readonly Advisory[],
  role: 'client' | 'server',
): Advisory[] =>
  advisories.filter(({ level, appliesTo }) => level === 'known-bad' && appliesTo === role);

function mergedRanges(advisories: readonly Advisory[]): Range[] {
  const ranges = advisories
    .flatMap((advisory) => advisory.ranges)
    .sort((a, b) => compareVersions(a.introduced, b.introduced));
  const merged: Range[] = [];
  for (const range of ranges) {
    const last = merged.at(-1);
    const lastEnd = last ? endOf(last) : null;
    const end = endOf(range);
    if (!last || (lastEnd !== null && isOlder(lastEnd, range.introduced))) merged.push(range);
    else if (lastEnd !== null && (end === null || isOlder(lastEnd, end))) {
      merged[merged.length - 1] = { ...range, introduced: last.introduced };
    }
  }
  return merged;
}

/** Each known-bad cell of a matrix asks for these. */
const stretches = new WeakMap<readonly Advisory[], Record<'client' | 'server', Range[]>>();

/** The stretches of client or server versions that some known-bad advisory covers. */
export const knownBadRanges = (
  advisories: readonly Advisory[],
  role: 'client' | 'server',
): readonly Range[] =>
  remembered(stretches, advisories, () => ({
    client: mergedRanges(knownBadAdvisories(advisories, 'client')),
    server: mergedRanges(knownBadAdvisories(advisories, 'server')),
  }))[role];
