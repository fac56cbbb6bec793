import type { Member } from '@/lib/domain/cluster';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import {
  canonicalImage,
  DIGEST,
  imageRepository,
  imageTag,
  parseImageReference,
} from '@/lib/domain/image-reference';

const PUBLIC_REPOSITORIES = [
  'registry.k8s.io/etcd',
  'gcr.io/etcd-development/etcd',
  'quay.io/coreos/etcd',
];

/** What of a member's image the data may know: a public tag, or else a digest. */
export function publicImage({ image, version }: Member): string | null {
  if (image === null) return null;
  if (version === null)
    return DIGEST.test(image) ? image : (parseImageReference(image)?.digest ?? null);
  const isPublic = PUBLIC_REPOSITORIES.includes(imageRepository(image));
  return isPublic && parseEtcdVersion(imageTag(image) ?? '') === version
    ? (canonicalImage(image).split('@')[0] ?? null)
    : null;
}
