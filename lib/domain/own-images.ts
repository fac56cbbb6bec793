import { parseEtcdVersion } from './etcd-version';
import type { Image } from './image';
import { canonicalImage, imageRepository, imageTag } from './image-reference';
import { blankImage, hasShell } from './images';
import { isOlder, minorOf } from './version';

const PRIMARY = 'gcr.io/etcd-development/etcd';

/** etcd's release process pushes every version to these. */
export const OWN_REPOSITORIES = [PRIMARY, 'quay.io/coreos/etcd'];

export const ownImage = (version: string): string => `${PRIMARY}:v${version}`;

/** Whether etcd's own image has /bin/sh, by its Dockerfile. It is null for any other image. */
export function ownImageHasShell(reference: string): boolean | null {
  const version = parseEtcdVersion(imageTag(reference) ?? '');
  if (!version || !OWN_REPOSITORIES.includes(imageRepository(reference))) return null;
  return isOlder(version, isOlder(minorOf(version), '3.5') ? '3.4.24' : '3.5.7');
}

/** An image as far as it is known. For one of etcd's own, that includes the shell even if it was not read. */
export function withOwnRecipe(reference: string, read: Image | undefined): Image | undefined {
  const present = hasShell(read) === null ? ownImageHasShell(reference) : null;
  if (present === null || read?.state === 'missing') return read;
  const image = read ?? blankImage(canonicalImage(reference), 'found');
  return { ...image, recipeShell: { present, source: 'etcd-io/etcd#15173' } };
}
