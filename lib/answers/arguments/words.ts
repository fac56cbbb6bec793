import { unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import type { Image } from '@/lib/domain/image';
import { DIGEST, parseImageReference } from '@/lib/domain/image-reference';
import { LIMITS } from '@/lib/domain/limits';
import type { FactIndex } from '@/lib/rules/fact-index';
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
