import { parseEtcdVersion } from './etcd-version';
import type { Image } from './image';
import { canonicalImage, imageRepository, imageTag } from './image-reference';
import { blankImage, hasShell } from './images';
import { platformFamily } from './platform';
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

/** Whether a registry.k8s.io image is etcd's own build, as it is from 3.5.23 and 3.6.5. */
function isPromotedOwnBuild(reference: string): boolean {
  const version = parseEtcdVersion(imageTag(reference) ?? '');
  if (!version || imageRepository(canonicalImage(reference)) !== 'registry.k8s.io/etcd')
    return false;
  return !isOlder(version, minorOf(version) === '3.5' ? '3.5.23' : '3.6.5');
}

/** Whether etcd's own release process compiled the image's binaries. */
export const isOwnBuild = (reference: string): boolean =>
  OWN_REPOSITORIES.includes(imageRepository(reference)) || isPromotedOwnBuild(reference);

/** Those of the platforms that an image is known to lack by its recipe: Windows and 32-bit Arm. */
export const lackedByRecipe = (reference: string, platforms: readonly string[]): string[] =>
  isPromotedOwnBuild(reference)
    ? platforms.filter((each) => ['windows/amd64', 'linux/arm'].includes(platformFamily(each)))
    : [];

/** An image as far as it is known. For one that etcd builds, that includes the shell even if it was not read. */
export function withOwnRecipe(reference: string, read: Image | undefined): Image | undefined {
  if (hasShell(read) !== null || read?.state === 'missing') return read;
  const present = isPromotedOwnBuild(reference) ? false : ownImageHasShell(reference);
  if (present === null) return read;
  const image = read ?? blankImage(canonicalImage(reference), 'found');
  return { ...image, recipeShell: { present, source: 'etcd-io/etcd#15173' } };
}
