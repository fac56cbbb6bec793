import type { DeclaredPin } from '@/lib/projects/declaration/schema';

/** A value in a file that looks like a version of etcd or Kubernetes, before anyone knows whose. */
export interface Sighting {
  value: string;
  line: number;
  /** What the file calls it: a key path, a variable, or the text before it. */
  words: string;
  /** The key path or variable of which it is the whole value. */
  name?: string | undefined;
  /** The image repository that the file names beside a bare tag. */
  repository?: string | undefined;
  /** The value is only the start of the image's tag, so the image cannot be made from it. */
  isPartOfTag?: boolean;
  /** The ways in which a declaration might read it, the sturdiest first. */
  readers: Pick<DeclaredPin, 'format' | 'name'>[];
}

/** etcd is at 3.x and Kubernetes at 1.x. The suffix is a pre-release, a revision or k3s's label. */
export const VERSION = String.raw`v?[13]\.\d{1,2}\.\d{1,3}(?:-(?:alpha|beta|rc)\.\d{1,2})?(?:-(?:k3s)?\d{1,2})?`;

/** etcd's own image under any of its names, but not `etcd-operator` or `etcd-backup`. */
export const ETCD_IMAGE = /(?:^|[/-])etcd(?:-(?:amd64|arm64))?$/;

export const imageNameOf = ({ value, repository }: Sighting): string | undefined =>
  /^([^@]+):[^:]*(?:@|$)/.exec(value)?.[1] ?? repository;
