import { unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import type { Image } from '@/lib/domain/image';
import { imageRepository, imageTag } from '@/lib/domain/image-reference';
import { DEFAULT_PROJECT, paths } from '@/lib/domain/links';
import { nearest } from '@/lib/domain/nearest';
import { ownImageHasShell } from '@/lib/domain/own-images';
import { serverPins } from '@/lib/domain/pins';
import { sentences } from '@/lib/domain/wording';
import { knownImageFaults } from '@/lib/rules/checks/image-faults';
import { membersOf, type FactIndex } from '@/lib/rules/fact-index';
import { quoted } from '@/lib/answers/context';
import { etcdSpellingIn, etcdSpellingsIn } from './etcd-version';
import { imagesNamed, wordsIn } from './words';

const KUBERNETES_IMAGE = 'registry.k8s.io/etcd';

/**
 * An image's version comes from its tag. One that is stored by digest uses the tag that once held
 * it.
 */
export function imageVersion(index: FactIndex, { reference, digest }: Image): string | null {
  const held = (other: Image): boolean =>
    imageTag(other.reference) !== null &&
    (other.digest === digest || other.sightings.some((each) => each.digest === digest));
  const tag =
    imageTag(reference) ??
    imageTag((digest === null ? undefined : index.facts.images.find(held))?.reference ?? '');
  return parseEtcdVersion(tag ?? '');
}

/** The etcd server that a field names, with its image if the text names one of which something is known. */
export function serverIn(
  index: FactIndex,
  text: string,
  field: string,
): { server: string; image: string | undefined } {
  const { version, suffix } = etcdSpellingIn(index, text, field);
  // Only registry.k8s.io puts a revision after the version, so such a tag names its image.
  const byRevision =
    /^-\d+$/.test(suffix) && !text.includes('/')
      ? index.image(`${KUBERNETES_IMAGE}:${version}${suffix}`)
      : undefined;
  const named = wordsIn(text)
    .flatMap((word) => imagesNamed(index, word))
    .find((image) => imageVersion(index, image) === version);
  const unread = wordsIn(text).find(
    (word) => ownImageHasShell(word) !== null || knownImageFaults(word).length > 0,
  );
  return { server: version, image: (named ?? byRevision)?.reference ?? unread };
}

/**
 * The image that a bare version such as `3.6.4` means: the one that the project's newest such release
 * ships. Failing that, it is the last revision in a repository that the project or Kubernetes uses.
 */
function imageOfVersion(index: FactIndex, version: string, project: string): Image | undefined {
  const pins = index.lines(project).flatMap(membersOf).flatMap(serverPins).reverse();
  const pinned = pins.flatMap((pin) => (pin.version === version && index.image(pin.image)) || []);
  const found = index.facts.images
    .filter(
      ({ reference, state }) =>
        state === 'found' && parseEtcdVersion(imageTag(reference) ?? '') === version,
    )
    .sort((a, b) => b.reference.localeCompare(a.reference, 'en', { numeric: true }));
  const repositories = unique(pins.flatMap(({ image }) => image ?? [])).map(imageRepository);
  const preferred = unique([...repositories, KUBERNETES_IMAGE]).flatMap((repository) =>
    found.filter(({ reference }) => imageRepository(reference) === repository),
  );
  return [...pinned, ...preferred, ...found][0];
}

export function imageIn(index: FactIndex, text: string, project = DEFAULT_PROJECT): Image {
  const [word = ''] = wordsIn(text);
  const bare = /^v?(3\.\d+\.\d+)$/.exec(word)?.[1];
  const image =
    index.image(text) ??
    imagesNamed(index, word)[0] ??
    index.image(`${KUBERNETES_IMAGE}:${word}`) ??
    (bare ? imageOfVersion(index, bare, project) : undefined);
  if (image) return image;

  const version = etcdSpellingsIn(index, text)[0]?.version;
  const sameVersion = index.facts.images
    .filter((each) => version && imageVersion(index, each) === version)
    .map(({ reference }) => reference);
  const similar =
    sameVersion.length > 0
      ? sameVersion
      : nearest(
          word,
          index.facts.images.map(({ reference }) => reference),
        );
  const suggestions = [
    ...similar
      .slice(0, 5)
      .map((reference) => ({ label: reference, path: paths.image(reference), replaces: text })),
    { label: 'all images', path: '/images' },
  ];
  throw new UserError(
    sentences(
      `The image ${quoted(text)} has not been read. To have it read, add it to "images" in the config.`,
      ...knownImageFaults(word).map(({ message }) => message),
    ),
    'not-found',
    suggestions,
  );
}
