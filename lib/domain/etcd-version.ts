const PSEUDO_VERSION =
  /^v\d+\.\d+\.\d+-(?:[\w.-]{0,40}\.)?\d{14}-([0-9a-f]{12})(?:\+incompatible)?$/;
const COMMIT = /^[0-9a-f]{40}$/;
const NUMBER = String.raw`(?:0|[1-9]\d{0,2})`;
const SPELLING = new RegExp(
  String.raw`^(v?)([2-9]\.${NUMBER}\.${NUMBER})(?:-(alpha|beta|rc)\.?(${NUMBER}))?([-+_]\w[\w.+-]{0,80})?$`,
);

/** The parts of an etcd version as a file writes it, such as `v`, `3.5.13` and `-k3s1`. */
export interface EtcdSpelling {
  prefix: string;
  version: string;
  /**
   * An image revision, architecture or fork label. It never makes the version a pre-release. An
   * image's tag cannot hold a `+`, so it may have a `_` there.
   */
  suffix: string;
}

/** The commit that a Go pseudo-version or a Godeps revision names. */
export function pinnedCommit(raw: string): string | null {
  return COMMIT.test(raw) ? raw : (PSEUDO_VERSION.exec(raw)?.[1] ?? null);
}

export function parseEtcdSpelling(raw: string): EtcdSpelling | null {
  // The numbers of a pseudo-version say nothing about the code; only its commit does.
  if (pinnedCommit(raw) !== null) return null;
  const match = SPELLING.exec(raw);
  if (!match) return null;
  const [, prefix = '', numbers = '', stage, stageNumber = '', suffix = ''] = match;
  // A pre-release label in an unknown form must not pass as the finished release.
  if (/^[-_](?:alpha|beta|rc|pre|dev)/i.test(suffix)) return null;
  // A range, or a pseudo-version that was cut short, must not pass as the version it starts with.
  if (/^[-_]v?[2-9]\.\d+\.\d|(?:^-|\.)\d{14}(?:-|$)/.test(suffix)) return null;
  return { prefix, version: stage ? `${numbers}-${stage}.${stageNumber}` : numbers, suffix };
}

export const parseEtcdVersion = (raw: string): string | null =>
  parseEtcdSpelling(raw)?.version ?? null;

const IMAGE_REVISION = /^-\d+$/;

/** Writes `target` the way `current` is written. A new version starts at image revision 0. */
export function respell(current: EtcdSpelling, target: EtcdSpelling): string {
  const keepsSuffix = current.version === target.version || !IMAGE_REVISION.test(current.suffix);
  const impliedSuffix = keepsSuffix ? current.suffix : '-0';
  const isSameKind = IMAGE_REVISION.test(current.suffix) === IMAGE_REVISION.test(target.suffix);
  const suffix = current.suffix && target.suffix && isSameKind ? target.suffix : impliedSuffix;
  return `${current.prefix}${target.version}${suffix}`;
}
