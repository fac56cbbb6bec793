import { namesOf, type Advisory } from '@/lib/domain/advisory';
import { isEtcdImage } from '@/lib/domain/cluster';
import { unique } from '@/lib/domain/collections';
import { UserError, type Suggestion } from '@/lib/domain/errors';
import {
  parseEtcdSpelling,
  parseEtcdVersion,
  pinnedCommit,
  type EtcdSpelling,
} from '@/lib/domain/etcd-version';
import type { Project } from '@/lib/domain/facts';
import type { Image } from '@/lib/domain/image';
import { DIGEST, imageTag, parseImageReference } from '@/lib/domain/image-reference';
import { parseKubernetesBuild } from '@/lib/domain/kubernetes-build';
import { LIMITS } from '@/lib/domain/limits';
import { paths } from '@/lib/domain/links';
import { nearest } from '@/lib/domain/nearest';
import type { Release } from '@/lib/domain/release';
import { parseKubernetesVersion, parseReleaseTag } from '@/lib/domain/release-tag';
import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import { formatDay } from '@/lib/domain/wording';
import { membersOf, type FactIndex, type Line } from '@/lib/rules/fact-index';
import type { Gap } from '@/lib/rules/gaps';
import { quoted } from '@/lib/answers/context';
import { recordsNamed, vulnerabilityView } from '@/lib/answers/vulnerability/vulnerability';
import { toolOutputIn } from './tool-output';

/** What stands before an image, a module or a vulnerability's id when a tool or a site names it. */
const WRAPPING =
  /\bdocker(?:-pullable)?:\/\/|\bpkg:golang\/|\bhttps?:\/\/\S{1,200}?[/=](?=(?:cve|ghsa|go)-\w{4}-\w)/g;

/**
 * The words of pasted text, in lower case, without the quotes and punctuation around them. Of a tool's
 * output, they are only what its reader finds.
 */
export function wordsIn(text: string): string[] {
  const output = toolOutputIn(text);
  if (output) return output.words;
  if (text.length > LIMITS.searchLength)
    throw new UserError(
      `The text is too long: the limit is ${LIMITS.searchLength} characters. The Check page reads a tool's whole output.`,
    );
  return plainWordsIn(text);
}

export function plainWordsIn(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/[\u2010-\u2015\u2212]/g, '-')
      .replace(WRAPPING, '')
      .replace(/%2b/g, '+')
      // In a URL that someone typed, the + of a tag arrives as a space.
      .replace(/(\d) (k3s\d|rke2r\d|k0s\.\d|incompatible)/g, '$1+$2')
      // The cluster and storage versions are X.Y.0 whatever patch the server runs.
      .replace(/"?(?:etcdcluster|storage(?: ?version)?)"?: ?"?[\w.-]+/g, '')
      .split(/[^\w.+:/@*-]+/)
      .map((word) => word.replace(/^:|[.:/]$/g, ''))
      .filter(Boolean)
  );
}

/** The stored images that a word names, by reference or by digest. */
export function imagesNamed(index: FactIndex, word: string): Image[] {
  const digest = DIGEST.test(word) ? word : parseImageReference(word)?.digest;
  const exact = word.includes('/') ? index.image(word) : undefined;
  const sharing = digest
    ? index.facts.images.filter(
        (image) =>
          image.digest === digest || image.platforms?.some((each) => each.digest === digest),
      )
    : [];
  return unique([...(exact ? [exact] : []), ...sharing]);
}

function versionOfCommit(index: FactIndex, commit: string): string | null {
  const tagged = index.etcdReleases.findLast((release) => release.commit.startsWith(commit));
  if (tagged) return tagged.version;
  const pins = index.facts.releases.flatMap((release) =>
    release.pins.filter(({ role }) => role === 'client'),
  );
  return (
    pins.find(
      ({ raw, version }) => version && pinnedCommit(raw ?? '')?.startsWith(commit.slice(0, 12)),
    )?.version ?? null
  );
}

/** Takes the version out of a Go module's path, an archive's name or a release's address. */
export const withoutModule = (word: string): string =>
  word.replace(
    /^(?:go\.etcd\.io|github\.com\/(?:coreos|etcd-io))\/etcd[\w/]*@|^etcd-(?=v?\d)|^.*\/etcd\/releases\/tag\//,
    '',
  );

/**
 * The etcd version that one word names. For an image that is its tag, which does not prove its
 * binary.
 */
function spellingOfWord(index: FactIndex, word: string): EtcdSpelling | null {
  const text = withoutModule(word);
  const commit = pinnedCommit(text) ?? (/^[0-9a-f]{12,39}$/.test(text) ? text : null);
  if (commit) return parseEtcdSpelling(versionOfCommit(index, commit) ?? '');

  const reference = text.includes(':') && !DIGEST.test(text) ? parseImageReference(text) : null;
  if (reference && !/etcd$/.test(reference.repository) && !isEtcdImage(text)) return null;
  const tags = [
    reference?.tag ?? text,
    ...(text.includes('sha256:')
      ? imagesNamed(index, text).map((image) => imageTag(image.reference) ?? '')
      : []),
  ];
  return (
    tags
      .map(parseEtcdSpelling)
      .find(
        (spelling) => spelling?.version.startsWith('3.') || spelling?.version.startsWith('2.3.'),
      ) ?? null
  );
}

/** In a sentence, a number on a minor that etcd has never had is another program's, such as Calico's. */
export function isAnothersVersion(
  words: readonly string[],
  at: number,
  newestEtcd: string,
): boolean {
  const version = parseEtcdVersion(words[at] ?? '');
  return (
    version !== null &&
    isOlder(minorOf(newestEtcd), minorOf(version)) &&
    /^(?!etcd|server$|client$|version$)[a-z]/.test(words[at - 1] ?? '')
  );
}

export const newestEtcdIn = (index: FactIndex): string =>
  index.etcdReleases.at(-1)?.version ?? '99';

export function etcdSpellingsIn(index: FactIndex, text: string): EtcdSpelling[] {
  const words = wordsIn(text);
  const isAnothers = (at: number): boolean =>
    isAnothersVersion(words, at, newestEtcdIn(index)) && !toolOutputIn(text);
  return words.flatMap((word, at) => {
    const spelling = spellingOfWord(index, word);
    return spelling && !isAnothers(at) ? spelling : [];
  });
}

/** The minor that is written as `3.5` or `3.5.x`. */
const bareMinorIn = (text: string): string | undefined =>
  wordsIn(text)
    .map((word) => /^v?(3\.\d{1,2})(?:\.[x*])?$/.exec(word)?.[1])
    .find(Boolean);

/** The etcd minor that a text is about, whether or not it names one version. */
export function etcdMinorIn(index: FactIndex, text: string): string | null {
  const version = etcdSpellingsIn(index, text)[0]?.version ?? bareMinorIn(text);
  return version ? minorOf(version) : null;
}

/**
 * For `3.5` or `3.5.x`, that minor's patches, newest first. Otherwise, versions within one typing
 * mistake.
 */
export function etcdSuggestions(index: FactIndex, text: string): string[] {
  const versions = index.etcdReleases
    .map(({ version }) => version)
    .filter((version) => !isPrerelease(version))
    .reverse();
  const words = wordsIn(text).map((word) => word.replace(/^v/, ''));
  const minor = bareMinorIn(text);
  return minor
    ? versions.filter((version) => minorOf(version) === minor)
    : nearest(words.join('.'), versions, 1).filter((version) => parseEtcdVersion(version));
}

const suggestEtcd = (versions: readonly string[], replaces: string): Suggestion[] =>
  versions.slice(0, 5).map((version) => ({ label: version, path: paths.etcd(version), replaces }));

/** The one etcd version that a field or argument names. */
export function etcdSpellingIn(index: FactIndex, text: string, field: string): EtcdSpelling {
  const spellings = etcdSpellingsIn(index, text);
  const versions = unique(spellings.map(({ version }) => version));
  if (spellings[0] && versions.length === 1) return spellings[0];
  const problem =
    versions.length > 1
      ? 'names several etcd versions'
      : 'does not name one etcd version, such as 3.5.21';
  throw new UserError(
    `${field}: ${quoted(text)} ${problem}.`,
    'bad-request',
    suggestEtcd(versions.length > 1 ? versions : etcdSuggestions(index, text), text),
  );
}

export const etcdVersionIn = (index: FactIndex, text: string, field: string): string =>
  etcdSpellingIn(index, text, field).version;

/** As `etcdSpellingIn`, for a version that must have been released. */
export function releasedEtcdIn(index: FactIndex, text: string, field: string): EtcdSpelling {
  const spelling = etcdSpellingIn(index, text, field);
  if (index.etcdRelease(spelling.version)) return spelling;
  const suggestions = suggestEtcd(
    etcdSuggestions(index, minorOf(spelling.version)).slice(0, 1),
    text,
  );
  throw new UserError(
    `${field}: the data has no etcd release ${spelling.version}.`,
    'bad-request',
    suggestions,
  );
}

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
  if (named[0] && named.length === 1) return named[0];

  const similar = named.length > 1 ? named : releasesLike(index, project.id, words.at(-1) ?? '');
  const newest = index
    .lines(project.id)
    .map((line) => line.newest)
    .reverse();
  const suggestions = (similar.length > 0 ? similar : newest)
    .slice(0, 5)
    .map(({ ref }) => ({ label: ref, path: paths.release(project.id, ref), replaces: text }));
  const owner = index.projects.find(({ id }) =>
    words.some((word) => /\d/.test(word) && releaseNamed(index, id, word)),
  );
  const elsewhere = owner ? ` ${owner.name} has one of that name (project ${owner.id}).` : '';
  const problem =
    named.length > 1
      ? `${quoted(text)} names several releases of ${project.name}.`
      : `The data has no ${project.name} release ${quoted(text)}.${elsewhere || bundledEnd(index, project, words.at(-1) ?? '')}`;
  throw new UserError(problem, named.length > 1 ? 'bad-request' : 'not-found', suggestions);
}

export function advisoriesLike(
  index: Pick<FactIndex, 'advisories'>,
  words: readonly string[],
): Advisory[] {
  const text = words.join('-');
  const mentions = (advisory: Advisory): boolean => {
    const haystack = [...namesOf(advisory), advisory.title.toLowerCase()].join(' ');
    return text.length > 2 && words.every((word) => haystack.includes(word));
  };
  return index.advisories.filter(
    (advisory) => mentions(advisory) || nearest(text, namesOf(advisory)).length > 0,
  );
}

/** Finds an advisory by its id, or by an alias such as a CVE. */
export function advisoryIn(index: FactIndex, text: string): Advisory {
  const words = wordsIn(text);
  const advisory = index.advisories.find((each) => namesOf(each).includes(words.join(' ')));
  if (advisory) return advisory;
  const [record] = recordsNamed(index, text);
  if (record) {
    const path = paths.vulnerability(record.id);
    throw new UserError(
      `${quoted(text)} is no advisory of the catalogue. ${vulnerabilityView(index, record).summary}`,
      'not-found',
      [{ label: `the page ${path}`, path }],
    );
  }
  const suggestions = advisoriesLike(index, words)
    .slice(0, 5)
    .map(({ id }) => ({ label: id, path: paths.advisory(id), replaces: text }));
  throw new UserError(
    `The catalogue has no advisory ${quoted(text)}.`,
    'not-found',
    suggestions.length > 0 ? suggestions : [{ label: 'all advisories', path: '/advisories' }],
  );
}
