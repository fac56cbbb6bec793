import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { clientVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { isOlder, minorOf } from '@/lib/domain/version';
import type { FactIndex } from './fact-index';
import { knownBadRanges } from './ranges';

/** The etcd client that is compiled into the kube-apiserver of one Kubernetes release. */
export interface ApiserverClient {
  kubernetes: string;
  /** Null if the data lacks that release or its client. */
  version: string | null;
}

/** A minor alone gives nothing, because the client can change from one patch to the next. */
export const apiserverClientsIn = (
  index: FactIndex,
  kubernetesVersions: readonly string[],
): ApiserverClient[] =>
  kubernetesVersions
    .filter((kubernetes) => kubernetes !== minorOf(kubernetes))
    .map((kubernetes) => {
      const release = index.release(DEFAULT_PROJECT, `v${kubernetes}`);
      return { kubernetes, version: release ? clientVersion(release) : null };
    });

/**
 * Whether a Kubernetes release that the data lacks could have a known-bad client. Kubernetes never
 * lowers its client, so it cannot if an earlier release is already past every known-bad one.
 */
export function mayBeKnownBad(index: FactIndex, kubernetes: string): boolean {
  const earlier = index
    .lines(DEFAULT_PROJECT)
    .flatMap(({ tags }) => tags)
    .findLast((tag) => isOlder(tag.kubernetes[0] ?? kubernetes, kubernetes));
  const client = earlier && clientVersion(earlier);
  return knownBadRanges(index.advisories, 'client').some(
    ({ fixed }) => !client || fixed === null || isOlder(client, fixed),
  );
}

/** One for each Kubernetes release that a distribution runs, unless it builds kube-apiserver itself. */
export const apiserverClientsOf = (
  index: FactIndex,
  { project, kubernetes }: Pick<Release, 'project' | 'kubernetes'>,
): ApiserverClient[] =>
  index.project(project)?.clientIsApiserver === false ? apiserverClientsIn(index, kubernetes) : [];
