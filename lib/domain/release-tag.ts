import { LIMITS } from './limits';
import { compareRanks, minorOf, versionRank } from './version';

const TAG =
  /(?<![\d.])(\d{1,4}\.\d{1,4}\.\d{1,4})(?:-(alpha|beta|rc)\.?(\d{1,4}))?([-+][\w.+-]*)?$/;

export interface ReleaseTag {
  /** Without prefix or build suffix: `1.34.2`, `1.35.0-rc.1`. */
  version: string;
  line: string;
  /** The number that ends the suffix: 2 in `+rke2r2`. Semver ignores it; release order does not. */
  rerelease: number;
}

export function parseReleaseTag(ref: string): ReleaseTag | null {
  const match = ref.length <= LIMITS.refNameLength ? TAG.exec(ref) : null;
  if (!match) return null;
  const [, numbers = '', stage, stageNumber, suffix = ''] = match;
  return {
    version: stage ? `${numbers}-${stage}.${Number(stageNumber)}` : numbers,
    line: minorOf(numbers),
    rerelease: Number(/\d{1,6}$/.exec(suffix)?.[0] ?? 0),
  };
}

/** `-rc1+rke2r2` prepares the second re-release, so it comes after `+rke2r1`. */
export function tagRank(ref: string): number[] {
  const tag = parseReleaseTag(ref);
  if (!tag) throw new TypeError(`"${ref}" is not a release tag`);
  const [major, minor, patch, stage, stageNumber] = versionRank(tag.version);
  return [major, minor, patch, tag.rerelease, stage, stageNumber];
}

export const compareTags = (a: string, b: string): number => compareRanks(tagRank(a), tagRank(b));

/** Ref names and Kubernetes versions as written: `v1.34.2+k3s1` and `v1.34` become plain. */
export function parseKubernetesVersion(text: string): string | null {
  const version = /^v?(1\.\d{1,3})$/.exec(text)?.[1] ?? parseReleaseTag(text)?.version;
  return version && /^v?1\.\d{1,4}(?:$|\.\d{1,4}(?:$|[-+][\w.+-]*$))/.test(text) ? version : null;
}
