import { parseEtcdVersion, pinnedCommit } from '@/lib/domain/etcd-version';
import { parseImageReference, tagIn } from '@/lib/domain/image-reference';
import { BLANK_PIN } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { parseKubernetesVersion } from '@/lib/domain/release-tag';
import type { Located, Tree } from './tree';

export type PinFields = Pick<Pin, 'site' | 'role'> & Partial<Pin>;

/** It has every field, because V8 is many times slower at a spread that is followed by new ones. */
const WHOLE_BLANK: Pin = { ...BLANK_PIN, site: '', role: 'link' };

/** A pin that records a value and its place, but reads no version from it. */
export const evidencePin = (value: Located, fields: PinFields): Pin => ({
  ...WHOLE_BLANK,
  ...fields,
  path: value.path,
  lineNumber: value.line,
  raw: value.text || null,
  problem: value.problem,
});

export const refused = (pin: Pin, problem: string): Pin => ({
  ...pin,
  version: null,
  image: null,
  problem: pin.problem ?? problem,
});

/** A pin whose value is an etcd version, an image tag, a whole image reference or a commit. */
export function etcdPin(tree: Tree, value: Located, fields: PinFields): Pin {
  const pin = evidencePin(value, fields);
  if (value.problem) return refused(pin, value.problem);

  const commit = pinnedCommit(value.text);
  if (commit) {
    const resolved = tree.knowledge.etcdCommit(commit);
    return resolved
      ? { ...pin, ...resolved }
      : refused(pin, `commit ${commit.slice(0, 12)} has not been found in etcd's history`);
  }

  const version = parseEtcdVersion(tagIn(value.text));
  if (version === null) return refused(pin, `"${value.text}" does not name an etcd version`);
  // A bare `etcd:3.6.8-0` gets its registry from the code around it, so it is no image by itself.
  const image = value.text.includes('/') ? value.text : pin.image;
  return { ...pin, version, image: image && parseImageReference(image) ? image : null };
}

export function kubernetesPin(value: Located, site: string): Pin {
  const pin = evidencePin(value, { site, role: 'kubernetes' });
  const version = value.problem ? null : parseKubernetesVersion(tagIn(value.text));
  return version
    ? { ...pin, version }
    : refused(pin, `"${value.text}" is not a Kubernetes version`);
}

export const linkPin = (value: Located, site: string): Pin =>
  evidencePin(value, { site, role: 'link' });

/** The text of a value that was read cleanly. */
export const cleanText = (value: Located | undefined): string | null =>
  value && !value.problem ? value.text : null;

export const SHIPPED_SERVER = { role: 'server', audience: 'users', followsServer: true } as const;
