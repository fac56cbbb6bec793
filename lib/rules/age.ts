import type { Facts } from '@/lib/domain/facts';
import { ETCD_REPOSITORY, type SourceHealth } from '@/lib/domain/source';

/** When etcd's releases were last read. The age of every answer is counted from it. */
export interface LastRead {
  /** An ISO instant in UTC, so the later of two is the greater text. */
  at: string;
  /** The address of the site that the data came from, if it is not this installation's. */
  site: string | null;
}

/**
 * The latest time at which etcd's releases are known to have been read, by the bundle or by a run.
 * A snapshot's own time shows nothing: an edited catalogue or a run that missed etcd makes one too.
 */
export function lastReadOf(
  facts: Pick<Facts, 'projects' | 'etcdReleases'> & { takenAt?: string },
  health: readonly SourceHealth[] = [],
  site: string | null = null,
): LastRead {
  // An export has no health, but no release was read before it was made.
  const released = facts.etcdReleases.flatMap(({ date }) =>
    date <= (facts.takenAt ?? date) ? date : [],
  );
  const days = [...facts.projects.flatMap(({ bundled }) => bundled?.date ?? []), ...released];
  const times = [
    ...days.map((day) => `${day}T00:00:00.000Z`),
    ...health.flatMap(({ id, lastSuccess }) => (id === ETCD_REPOSITORY && lastSuccess) || []),
  ];
  return { at: times.sort().at(-1) ?? new Date(0).toISOString(), site };
}
