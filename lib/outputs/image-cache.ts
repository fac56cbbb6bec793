import { isEtcdImage } from '@/lib/domain/cluster';
import { unique, uniqueBy } from '@/lib/domain/collections';
import { imageTag, parseImageReference } from '@/lib/domain/image-reference';
import { listAt, textsAt, valueAt } from './documents';
import { byImage, kubernetes, member, nameKeys, NOTHING, type Sighting } from './sighting';

export const repositoryOf = (image: string): string => parseImageReference(image)?.repository ?? '';

/** RKE2 has all of Kubernetes in one image. */
export const isApiserverImage = (image: string): boolean =>
  /(?:^|\/)(?:kube-apiserver(?:-\w+)?|hardened-kubernetes)$/.test(repositoryOf(image));

export const apiserverTags = (images: readonly string[]): (string | null)[] =>
  unique(images.filter(isApiserverImage).map(imageTag)).filter(Boolean);

/** A node keeps old images after an upgrade, so only an image with no rival says what runs. */
export function readCache(images: readonly string[], node: string | null = null): Sighting[] {
  const etcds = images.filter(isEtcdImage).map(byImage);
  const [only, rival] = uniqueBy(etcds, ({ version }) => version);
  const [tag, otherTag] = apiserverTags(images);
  return [
    NOTHING,
    ...(only ? [member('cache', { ...(!rival && only), name: node, keys: nameKeys(node) })] : []),
    ...(otherTag ? [] : kubernetes('binary', tag)),
  ];
}

/** One image has a name by digest beside its tags. The digest is used only if it has no tag. */
export function namesOfImage(names: readonly string[]): string[] {
  const tagged = names.filter((name) => imageTag(name) !== null);
  return tagged.length > 0 ? tagged : names.slice(0, 1);
}

/** `crictl images -o json`. */
export const readCacheJson = (document: unknown): Sighting[] =>
  valueAt(listAt(document, 'images')[0], 'repoTags') === undefined
    ? []
    : readCache(
        listAt(document, 'images').flatMap((image) =>
          namesOfImage([...textsAt(image, 'repoTags'), ...textsAt(image, 'repoDigests')]),
        ),
      );

/** A row of `crictl images`: the repository, the tag, perhaps a digest, the id and the size. */
const CACHE_ROW =
  /(?<!\S)([a-z0-9][\w.:-]{0,100}\/[\w./-]{1,200})[ \t]{1,200}(\w[\w.-]{0,127}|<none>)[ \t]{1,130}(?:<none>[ \t]{1,20})?[0-9a-f]{12,13}(?=\s)/g;

/** Each header starts another node's list. */
export const readCacheTables = (text: string): Sighting[] =>
  text.split(/\bIMAGE\s{1,200}TAG\s/).flatMap((table) => {
    const images = [...table.matchAll(CACHE_ROW)].map(([, repository = '', tag = '']) =>
      tag === '<none>' ? repository : `${repository}:${tag}`,
    );
    return images.length > 0 ? readCache(images) : [];
  });
