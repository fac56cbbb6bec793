import { groupBy, unique } from '@/lib/domain/collections';
import { NOT_CHECKED, type Finding } from '@/lib/domain/finding';
import { listed, NOT_BUNDLED } from '@/lib/domain/wording';
import { finding } from './check';

const KINDS = {
  rules: {
    name: 'the upgrade rules',
    reason: (versions: string) => `The upgrade rules have not been reviewed for etcd ${versions}.`,
  },
  line: {
    name: 'that Kubernetes version, which is not in the data',
    reason: (versions: string) => `The data has no release of Kubernetes ${versions}.`,
  },
  version: {
    name: "kubeadm's requirements",
    reason: (needs: string) => `Give the Kubernetes version too: ${needs} depend on it.`,
  },
  client: {
    name: `the client (${NOT_BUNDLED})`,
    reason: (releases: string) => `The client is ${NOT_BUNDLED} for ${releases}.`,
  },
  apiserver: {
    name: "kube-apiserver's client",
    reason: (versions: string) =>
      `kube-apiserver's client is not in the data for Kubernetes ${versions}.`,
  },
  minimum: {
    name: "kubeadm's minimum for an external etcd",
    reason: (releases: string) =>
      `kubeadm's minimum for an external etcd is not in the data for ${releases}.`,
  },
  flags: {
    name: "the installer's flags for etcd",
    reason: (installers: string) => `The data lacks the flags that ${installers} passes to etcd.`,
  },
  kubernetes: {
    name: 'support for that Kubernetes version',
    reason: (releases: string) => `The data has only the default Kubernetes of ${releases}.`,
  },
  vendor: {
    name: 'the etcd that the vendor chooses',
    reason: (builds: string) =>
      `The vendor chooses the etcd of ${builds}. This answer is for Kubernetes' own release.`,
  },
  platforms: {
    name: 'image platforms',
    reason: (images: string) => `Platforms have not been read for ${images}.`,
  },
  shell: {
    name: "the image's shell",
    reason: (images: string) => `Layers have not been inspected for ${images}.`,
  },
};

/** A check that could not be made because a fact is missing. Every answer names it. */
export interface Gap {
  kind: keyof typeof KINDS;
  /** The release, image or version whose facts are missing. */
  subject: string;
  /** The check applies and could find something known-bad, so the verdict is unknown without it. */
  decides?: boolean;
}

/** The findings by which gaps make a verdict unknown. */
export const findingsOfGaps = (gaps: readonly Gap[]): Finding[] =>
  gaps
    .filter(({ decides }) => decides)
    .map(({ kind, subject }) =>
      finding({
        id: NOT_CHECKED,
        level: 'caution',
        about: 'release',
        label: `not checked: ${KINDS[kind].name}`,
        message: KINDS[kind].reason(subject),
        subjects: [kind],
      }),
    );

/** One sentence for each kind of gap, however many releases share it. */
export const explainGaps = (gaps: readonly Gap[]): string[] =>
  [...groupBy(gaps, ({ kind }) => kind)].map(([kind, group]) =>
    KINDS[kind].reason(listed(unique(group.map(({ subject }) => subject)))),
  );

export const nameGaps = (gaps: readonly Gap[]): string =>
  listed(
    Object.entries(KINDS).flatMap(([kind, { name }]) =>
      gaps.some((gap) => gap.kind === kind) ? name : [],
    ),
  );

/** The remark that ends a headline. A gap that decides the verdict is told as its reason instead. */
export function gapSentence(gaps: readonly Gap[]): string {
  const remarks = gaps.filter(({ decides }) => !decides);
  return remarks.length > 0 ? `Not checked: ${nameGaps(remarks)}.` : '';
}
