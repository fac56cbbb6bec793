// The browser runs this on text that may hold secrets, and sends only what it returns. So a term is
// either a number in a known form, or made of words that the site itself has.
import { namesOf, type Advisory } from '@/lib/domain/advisory';
import { isEtcdImage } from '@/lib/domain/cluster';
import { unique } from '@/lib/domain/collections';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import type { Project } from '@/lib/domain/facts';
import { canonicalImage, parseImageReference } from '@/lib/domain/image-reference';
import { parseKubernetesVersion } from '@/lib/domain/release-tag';
import { vulnerabilityIdsIn } from '@/lib/domain/vulnerability';
import { advisoriesLike } from '@/lib/answers/advisories/lookup';
import { isAnothersVersion, withoutModule } from '@/lib/answers/arguments/etcd-version';
import { plainWordsIn } from '@/lib/answers/arguments/words';
import { refWord } from '@/lib/answers/arguments/release';
import { toolOutputIn } from '@/lib/answers/arguments/tool-output';
import { advisoriesQuoted, advisoriesWithSymptom, identifiersIn } from './faults';
import { ETCD_SLUG, mentionsIn } from './mentions';
import { messagesIn } from './messages';

export interface Vocabulary {
  advisories: Advisory[];
  projects: Project[];
}

/** A version whose suffix, if it has one, is a label that the site knows. */
const PLAIN_VERSION = new RegExp(
  String.raw`^(?:release-|v)?(?:[1-9]\.\d{1,3}(?:\.x)?|\d{1,2}\.\d{1,3}\.\d{1,3})(?:-(?:alpha|beta|rc)\.?\d{1,2})?` +
    String.raw`(?:-\d{1,2}|[-+](?:k3s\d|rke2r\d|k0s\.\d)|-eks-[\da-f]{7}|-gke\.\d{1,9}|(?:-|\.0\.|-0\.)\d{14}-[\da-f]{12})?$`,
);

const PUBLIC_IMAGE = /^(?:registry\.k8s\.io|gcr\.io\/etcd-development|quay\.io\/coreos)\/etcd[:@]/;

function versionOf(word: string): string | null {
  if (PLAIN_VERSION.test(word)) return word;
  const bare = refWord(withoutModule(word));
  if (PLAIN_VERSION.test(bare)) return bare;
  return parseEtcdVersion(bare) ?? parseKubernetesVersion(bare);
}

/** A private registry's name stays behind, and so does a tag's own label. */
function imageTerm(word: string): string | null {
  const { tag = null, digest = null } = parseImageReference(word) ?? {};
  const isPublic = PUBLIC_IMAGE.test(canonicalImage(word)) && (!tag || PLAIN_VERSION.test(tag));
  return isPublic ? word : (versionOf(tag ?? '') ?? digest);
}

function versionsIn(text: string, newestEtcd: string, names: readonly string[]): string[] {
  const output = toolOutputIn(text);
  const words = output?.words ?? plainWordsIn(text);
  const terms = words.flatMap((word, at) => {
    if (word.includes(':') && isEtcdImage(word)) return imageTerm(word) ?? [];
    const version = versionOf(word);
    if (!version || (!output && isAnothersVersion(words, at, newestEtcd))) return [];
    const before = word.includes('kube-apiserver:') ? 'k8s' : (words[at - 1] ?? '');
    return names.includes(before) ? `${before} ${version}` : version;
  });
  // Twelve digits find a commit. If the text is a key, the rest of it stays here.
  const commit = /^([\da-f]{12})[\da-f]{0,28}$/.exec(words.join(' '))?.[1];
  // A tool's output gives each image's version too.
  const isImplied = (term: string): boolean =>
    terms.some(
      (each) =>
        each.includes('/') && parseEtcdVersion(parseImageReference(each)?.tag ?? '') === term,
    );
  return commit ? [commit] : terms.filter((term) => !isImplied(term));
}

/** The versions, images and ids in a text, for a field that takes one of them. */
export function fieldTerms(text: string, newestEtcd: string): string[] {
  const numbers = /\s/.test(text.trim()) ? [] : mentionsIn(text).map(({ number }) => `#${number}`);
  return unique([...vulnerabilityIdsIn(text), ...versionsIn(text, newestEtcd, []), ...numbers]);
}

/** The faults whose message a text shows. */
export const faultTerms = (text: string, vocabulary: Vocabulary): string[] => [
  ...advisoriesWithSymptom(vocabulary, text).map(({ id }) => id),
  ...messagesIn(text),
];

/** What to search for in place of a text, to find what the text itself would. */
export function searchTerms(text: string, newestEtcd: string, vocabulary: Vocabulary): string[] {
  const { advisories, projects } = vocabulary;
  const words = plainWordsIn(text);
  const repositories = [
    ETCD_SLUG,
    ...projects.map(({ repository }) => repository.replace(/^[^/]*\//, '').toLowerCase()),
  ];
  const terms = unique([
    ...faultTerms(text, vocabulary),
    ...vulnerabilityIdsIn(text),
    ...advisories.flatMap((advisory) =>
      namesOf(advisory).some((name) => words.includes(name)) ? advisory.id : [],
    ),
    ...mentionsIn(text).flatMap(({ repository, number }) =>
      repository === null || repositories.includes(repository)
        ? `${repository ?? ''}#${number}`
        : [],
    ),
    ...versionsIn(text, newestEtcd, ['k8s', ...projects.map(({ id }) => id)]),
  ]);
  if (terms.length > 0) return terms;
  const isPublic =
    advisoriesQuoted(vocabulary, text).length + advisoriesLike(vocabulary, words).length > 0 ||
    projects.some(({ name }) => name.toLowerCase() === words.join(' '));
  return isPublic ? words : identifiersIn(vocabulary, words).map(({ identifier }) => identifier);
}
