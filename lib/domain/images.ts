import { unique } from './collections';
import type { Image } from './image';
import { platformFamily } from './platform';

export const blankImage = (reference: string, state: Image['state']): Image => ({
  reference,
  origin: 'ingest',
  state,
  digest: null,
  kind: null,
  platforms: null,
  basis: null,
  basisSource: null,
  entrypoint: null,
  contents: null,
  recipeShell: null,
  sightings: [],
});

export const BASIS_LABELS: Readonly<Record<NonNullable<Image['basis']>, string>> = {
  manifest: 'its manifest',
  'promoted-arch-tags': 'the per-architecture tags promoted beside it',
  recipe: 'its build recipe',
};

export const platformsOf = (image: Image | undefined): string[] | null =>
  image?.platforms ? unique(image.platforms.map(({ platform }) => platform)) : null;

/** Whether the linux/amd64 image has /bin/sh, or null if that is not known. */
export const hasShell = (image: Image | undefined): boolean | null =>
  image?.contents?.shell ?? image?.recipeShell?.present ?? null;

/** How the shell is known where the layers were not inspected. */
export const shellBasis = (image: Image | undefined): string | null =>
  image?.recipeShell && !image.contents ? 'inferred from how it is built' : null;

/** A bundled recipe stays true of a tag for as long as the tag has the bundled digest. */
export const withRecipeOf = (bundled: Image | undefined, read: Image): Image => ({
  ...read,
  recipeShell: read.digest !== null && read.digest === bundled?.digest ? bundled.recipeShell : null,
});

export const linuxAmd64Digest = (image: Image): string | null =>
  image.platforms?.find(({ platform }) => platformFamily(platform) === 'linux/amd64')?.digest ??
  null;

/** Two lists with different digests still have the same content if they list the same images. */
export function hasSameContent(a: Image, b: Image): boolean {
  if (a.digest !== null && a.digest === b.digest) return true;
  const children = (image: Image): string | null =>
    image.platforms?.length && image.platforms.every(({ digest }) => digest !== null)
      ? image.platforms
          .map(({ digest }) => digest)
          .sort()
          .join()
      : null;
  return children(a) !== null && children(a) === children(b);
}

export const KIND_LABELS: Readonly<Record<NonNullable<Image['kind']>, string>> = {
  list: 'A list of images',
  single: 'A single image',
  legacy: 'A single image with a legacy (schema 1) manifest',
};
