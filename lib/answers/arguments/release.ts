import { quoted } from '@/lib/answers/context';
import { oneOf } from '@/lib/answers/query';
import { unique } from '@/lib/domain/collections';
import { UserError, type Suggestion } from '@/lib/domain/errors';
import type { Project } from '@/lib/domain/facts';
import { parseKubernetesBuild } from '@/lib/domain/kubernetes-build';
import { DEFAULT_PROJECT, paths } from '@/lib/domain/links';
import { nearest } from '@/lib/domain/nearest';
import type { Release } from '@/lib/domain/release';
import { parseKubernetesVersion, parseReleaseTag } from '@/lib/domain/release-tag';
import { isOlder, minorOf } from '@/lib/domain/version';
import { formatDay } from '@/lib/domain/wording';
import { membersOf, type FactIndex, type Line } from '@/lib/rules/fact-index';
import type { Gap } from '@/lib/rules/gaps';
import { wordsIn } from './words';

/** The Kubernetes builds of Amazon and Google, such as `v1.31.4-eks-2d5f260` and `v1.31.4-gke.1256000`. */
export const MANAGED_BUILD = /(?<=1\.\d+\.\d+)-(?:eks-|gke\.)[\w.-]+/i;

/**
 * Strips what people write around a ref or a line, as in `kube-apiserver:v1.34.2` or `1.34.x`. A tag of
 * an image, such as `v1.33.4-rke2r1`, becomes that of the release.
 */
export function refWord(word: string): string {
  const ref = word
    .replace(
      /^(?:[\w./-]+\/)?kube-apiserver:|^(?:refs\/(?:heads|tags)|origin|upstream)\/|\.[x*]$/g,
      '',
    )
    .replace(MANAGED_BUILD, '');
  return (!ref.includes('+') && parseKubernetesBuild(ref)?.release) || ref;
}

/** A managed build stands for its Kubernetes release, but need not have that release's etcd. */
export const vendorGaps = (...texts: string[]): Gap[] =>
  texts
    .flatMap(wordsIn)
    .flatMap((subject) =>
      MANAGED_BUILD.test(subject) ? { kind: 'vendor', subject, decides: true } : [],
    );

export function kubernetesVersionIn(text: string, field: string): string {
  const versions = unique(
    wordsIn(text).flatMap(
      (word) => parseKubernetesVersion(refWord(word).replace(/^release-/, '')) ?? [],
    ),
  );
  if (versions[0] && versions.length === 1) return versions[0];
  throw new UserError(
    `${field}: ${quoted(text)} does not name one Kubernetes version, such as 1.34 or v1.34.2.`,
  );
}

export function releaseNamed(index: FactIndex, project: string, word: string): Release | undefined {
  const wanted = [word, `v${word}`];
  return index
    .lines(project)
    .flatMap(membersOf)
    .find(({ ref }) => wanted.includes(ref.toLowerCase()));
}

export const lineNamed = (index: FactIndex, project: string, word: string): Line | undefined =>
  index.line(project, word.replace(/^(?:release-|v)/, ''));

/**
 * Suggests re-releases of the same version. Failing that, its line's newest release and similar
 * names.
 */
export function releasesLike(index: FactIndex, project: string, word: string): Release[] {
  const releases = index.lines(project).flatMap(membersOf).reverse();
  const tag = parseReleaseTag(word);
  const sameVersion = releases.filter(
    ({ ref }) => tag && parseReleaseTag(ref)?.version === tag.version,
  );
  if (sameVersion.length > 0) return sameVersion;
  const line = tag && index.line(project, tag.line);
  const close = nearest(
    word.replace(/^(?=\d)/, 'v'),
    (line ? membersOf(line).reverse() : releases).map(({ ref }) => ref),
  );
  return unique([
    ...(line ? [line.newest] : []),
    ...close.flatMap((ref) => index.release(project, ref) ?? []),
  ]);
}

/** Bundled data cannot have a release that came after it. */
function bundledEnd(index: FactIndex, { id, bundled }: Project, word: string): string {
  const wanted = parseKubernetesVersion(word.replace(/\+.*/, ''));
  const { newest } = (wanted && index.line(id, minorOf(wanted))) || index.lines(id).at(-1) || {};
  const isLater =
    wanted && newest && isOlder(parseReleaseTag(newest.ref)?.version ?? newest.line, wanted);
  return bundled && isLater && newest.origin === 'baseline'
    ? ` The bundled data ends on ${formatDay(bundled.date)}. For newer releases, run "etcd-skew ingest".`
    : '';
}

interface Owned {
  owner: Project;
  release: Release;
}

/** The release that a text gives to another project: `talos 1.10.3`, `talos/v1.10.3` or `v1.33.4-k3s`. */
function claimedElsewhere(index: FactIndex, project: Project, words: string[]): Owned | undefined {
  const parts = words.flatMap((word) => word.split(/[:/@]/));
  const word = refWord(parts.at(-1) ?? '');
  // A tool's output names Kubernetes, or a node's system, beside any version.
  const isNamed = (id: string): boolean =>
    (parts.length === 2 && parts[0] === id && id !== DEFAULT_PROJECT) ||
    (parts.length === 1 && [`+${id}`, `-${id}`].some((suffix) => word.includes(suffix)));
  const owner = index.projects.find(({ id }) => id !== project.id && isNamed(id));
  const release =
    owner &&
    (releaseNamed(index, owner.id, word) ??
      lineNamed(index, owner.id, word)?.newest ??
      releasesLike(index, owner.id, word)[0]);
  return release && { owner, release };
}

/** The first project that has a release of exactly this name. */
function namesake(index: FactIndex, words: readonly string[]): Owned | undefined {
  const versions = words.filter((word) => /\d/.test(word));
  return index.projects.flatMap((owner) =>
    versions
      .flatMap((word) => releaseNamed(index, owner.id, word) ?? [])
      .map((release) => ({ owner, release })),
  )[0];
}

const offer = ({ owner, release: { ref } }: Owned, text: string): Suggestion => ({
  label: `${owner.name} ${ref}`,
  path: paths.release(owner.id, ref),
  replaces: text,
  elsewhere: { project: owner.id, ref },
});

/** The release that a field names. A line stands for its newest release. */
export function releaseIn(index: FactIndex, project: Project, text: string): Release {
  const exact = index.release(project.id, text);
  if (exact) return exact;
  const words = wordsIn(text).map(refWord);
  const named = unique(
    words.flatMap(
      (word) =>
        releaseNamed(index, project.id, word) ?? lineNamed(index, project.id, word)?.newest ?? [],
    ),
  );
  const claimed = claimedElsewhere(index, project, words);
  if (named[0] && named.length === 1 && !claimed) return named[0];

  const similar = named.length > 1 ? named : releasesLike(index, project.id, words.at(-1) ?? '');
  const newest = index
    .lines(project.id)
    .map((line) => line.newest)
    .reverse();
  const suggestions = (similar.length > 0 ? similar : newest)
    .slice(0, 5)
    .map(({ ref }) => ({ label: ref, path: paths.release(project.id, ref), replaces: text }));
  if (named.length > 1)
    throw new UserError(
      `${quoted(text)} names several releases of ${project.name}.`,
      'bad-request',
      suggestions,
    );
  const other = claimed ?? namesake(index, words);
  const remark = other
    ? ` ${other.owner.name} has ${other.release.ref} (project ${other.owner.id}).`
    : bundledEnd(index, project, words.at(-1) ?? '');
  const offers = other ? [offer(other, text)] : [];
  // A bare version on one of the project's own lines is most likely meant for that project.
  const isOwnLine = !claimed && other && index.line(project.id, other.release.line);
  throw new UserError(
    `The data has no ${project.name} release ${quoted(text)}.${remark}`,
    'not-found',
    isOwnLine ? [...suggestions, ...offers] : [...offers, ...suggestions],
  );
}

export const linesIn = (
  name: string,
  text: string | undefined,
  known: readonly string[],
): string[] =>
  (text?.split(',') ?? []).map((line) =>
    oneOf(name, line.trim().replace(/^(?:release-|v)/i, ''), known),
  );
