/** A line such as `1.34`, or a version such as `3.7.0-rc.0`. Missing numbers count as zero. */
const VERSION = /^(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-(alpha|beta|rc)\.?(\d+))?$/;
const STAGES = ['alpha', 'beta', 'rc'];

/** Major, minor, patch, stage and stage number: comparing these in turn orders versions. */
export type VersionRank = readonly [number, number, number, number, number];

function parseRank(version: string): VersionRank {
  const match = VERSION.exec(version);
  if (!match) throw new TypeError(`"${version}" is not a version`);
  const [, major, minor = 0, patch = 0, stage, stageNumber = 0] = match;
  const stageRank = stage === undefined ? STAGES.length : STAGES.indexOf(stage);
  return [Number(major), Number(minor), Number(patch), stageRank, Number(stageNumber)];
}

interface Parsed {
  rank: VersionRank;
  minor: string;
}

/** The same few hundred versions are compared millions of times. Users can type any, hence the bound. */
const known = new Map<string, Parsed>();
const MAX_KNOWN = 20_000;

function learn(version: string): Parsed {
  if (known.size > MAX_KNOWN) known.clear();
  const rank = parseRank(version);
  const parsed = { rank, minor: `${rank[0]}.${rank[1]}` };
  known.set(version, parsed);
  return parsed;
}

export const versionRank = (version: string): VersionRank =>
  (known.get(version) ?? learn(version)).rank;

export function compareRanks(a: readonly number[], b: readonly number[]): number {
  for (let at = 0; at < a.length; at++) {
    const difference = (a[at] ?? 0) - (b[at] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

export const isVersion = (text: string): boolean => VERSION.test(text);

export const compareVersions = (a: string, b: string): number =>
  a === b ? 0 : compareRanks(versionRank(a), versionRank(b));

export const isOlder = (a: string, b: string): boolean => compareVersions(a, b) < 0;

export const isPrerelease = (version: string): boolean => version.includes('-');

export const withoutPrerelease = (version: string): string =>
  isPrerelease(version) ? version.slice(0, version.indexOf('-')) : version;

export const minorOf = (version: string): string => (known.get(version) ?? learn(version)).minor;

export function shiftMinor(version: string, by: number): string {
  const [major, minor] = versionRank(version);
  return `${major}.${minor + by}`;
}

export const minorsBetween = (from: string, to: string): number =>
  versionRank(to)[1] - versionRank(from)[1];

export const newestVersion = (versions: readonly string[]): string | null =>
  versions.toSorted(compareVersions).at(-1) ?? null;
