import { quoted } from '@/lib/answers/context';
import { isEtcdImage } from '@/lib/domain/cluster';
import { unique } from '@/lib/domain/collections';
import { UserError, type Suggestion } from '@/lib/domain/errors';
import {
  parseEtcdSpelling,
  parseEtcdVersion,
  pinnedCommit,
  type EtcdSpelling,
} from '@/lib/domain/etcd-version';
import { DIGEST, imageTag, parseImageReference } from '@/lib/domain/image-reference';
import { paths } from '@/lib/domain/links';
import { nearest } from '@/lib/domain/nearest';
import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import type { FactIndex } from '@/lib/rules/fact-index';
import { toolOutputIn } from './tool-output';
import { wordsIn, imagesNamed } from './words';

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
