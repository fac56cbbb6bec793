import { unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { canonicalImage, imageRepository, imageTag } from '@/lib/domain/image-reference';
import { OWN_REPOSITORIES } from '@/lib/domain/own-images';
import { isOlder, minorOf } from '@/lib/domain/version';
import { finding, type Check } from '@/lib/rules/check';

interface Fault {
  label: string;
  /** Completes a sentence that starts with the image's name. */
  detail: string;
}

const heldAnother = (version: string, seenOn: string, source: string): Fault => ({
  label: `held etcd ${version} on non-amd64 platforms`,
  detail: `held etcd ${version} on non-amd64 platforms, whatever its tag says (seen on ${seenOn} in ${source})`,
});

/** No manifest shows these, so they are known only from the reports that they name. */
const WRONG_BINARIES: ReadonlyMap<string, Fault> = new Map([
  [
    'registry.k8s.io/etcd:3.5.0-0',
    heldAnother(
      '3.4.13',
      'ppc64le and arm64',
      'kubernetes/kubernetes#106229 and etcd-io/etcd#13542',
    ),
  ],
  ['registry.k8s.io/etcd:3.6.0-0', heldAnother('3.5.21', 'arm64', 'kubernetes/kubernetes#132393')],
  ['registry.k8s.io/etcd:3.6.1-0', heldAnother('3.5.21', 'arm64', 'etcd-io/etcd#20191')],
]);

const ARCHITECTURE_TAG = /^v(3\.\d{1,4}\.\d{1,4})-(arm64|ppc64le|s390x)$/;

/** etcd's own build labelled every image amd64 until etcd-io/etcd#15612 and, for 3.4, #15681. */
function wrongArchitecture(reference: string): Fault | undefined {
  const [, version, architecture = ''] = ARCHITECTURE_TAG.exec(imageTag(reference) ?? '') ?? [];
  if (!version || !OWN_REPOSITORIES.includes(imageRepository(reference))) return undefined;
  const fixed = isOlder(minorOf(version), '3.5') ? '3.4.25' : '3.5.8';
  return isOlder(version, fixed)
    ? {
        label: 'labelled amd64',
        detail: `is labelled amd64, not ${architecture}, like all of etcd's per-architecture tags before ${fixed} (etcd-io/etcd#15334)`,
      }
    : undefined;
}

/** What is known to be wrong with the image of this name, whether or not it has been read. */
export function knownImageFaults(image: string | null | undefined): Finding[] {
  if (!image) return [];
  const [reference = ''] = canonicalImage(image).split('@');
  const fault = WRONG_BINARIES.get(reference) ?? wrongArchitecture(reference);
  if (!fault) return [];
  return [
    finding({
      id: 'image-known-wrong',
      level: 'note',
      about: 'image',
      label: fault.label,
      message: `${reference} ${fault.detail}.`,
      subjects: [reference],
    }),
  ];
}

export const imageFaults: Check = ({ servers }) =>
  unique(servers.map(({ image }) => image)).flatMap(knownImageFaults);
