import { indexBy } from '@/lib/domain/collections';
import { FACT_KEYS } from '@/lib/domain/fact-keys';
import { pinValues } from '@/lib/domain/pins';
import type { PinChange, Release } from '@/lib/domain/release';
import type { SourceHealth } from '@/lib/domain/source';

/** Whether this run could read the other repositories that a project's pins refer to. */
export interface SourceStates {
  etcd: SourceHealth['state'] | undefined;
  /** This is undefined for a project that has no upstream repository. */
  upstream: SourceHealth['state'] | undefined;
}

/** A branch that moved with no change of pin stays as stored. A moved tag notes where it was, and keeps the day that it came out. */
function carryOver(release: Release, stored: Release | undefined, states: SourceStates): Release {
  if (stored?.kind !== release.kind) return release;
  const isSameLine = stored.line === release.line;
  if (states.upstream === 'failing' && isSameLine && stored.commit === release.commit)
    return stored;
  if (release.kind === 'branch') {
    const isSame = isSameLine && pinValues(stored) === pinValues(release);
    return isSame && stored.commit !== release.commit ? stored : release;
  }
  const firstSeenAt = stored.movedFrom ?? stored.commit;
  const movedFrom = firstSeenAt === release.commit ? null : firstSeenAt;
  return { ...release, movedFrom, date: (movedFrom && stored.date) ?? release.date };
}

export function carryReleasesOver(
  releases: readonly Release[],
  stored: readonly Release[],
  states: SourceStates,
): Release[] {
  const byRef = indexBy(stored, ({ ref }) => ref);
  return releases.map((release) => carryOver(release, byRef.get(release.ref), states));
}

const isResolved = ({ fromRaw, fromVersion, toRaw, toVersion }: PinChange): boolean =>
  (fromRaw === null || fromVersion !== null) && (toRaw === null || toVersion !== null);

/**
 * A project's history has values that are in no release, and only etcd or the upstream repository
 * can turn those into versions. While one of them cannot be read, a change keeps its stored values.
 */
export function carryChangesOver(
  changes: readonly PinChange[],
  stored: readonly PinChange[],
  { etcd, upstream = 'ok' }: SourceStates,
): PinChange[] {
  const byKey = indexBy(stored, FACT_KEYS.changes);
  return changes.flatMap((change) => {
    const lacksUpstream = upstream !== 'ok' && change.role === 'server';
    if (isResolved(change) || (etcd === 'ok' && !lacksUpstream)) return change;
    const known = byKey.get(FACT_KEYS.changes(change));
    // The new upstream version is unknown and may ship the same etcd, so this may be no change.
    if (!known) return lacksUpstream ? [] : change;
    const { fromRaw, fromVersion, toRaw, toVersion } = known;
    const firstRelease = change.firstRelease ?? (lacksUpstream ? known.firstRelease : null);
    return { ...change, fromRaw, fromVersion, toRaw, toVersion, firstRelease };
  });
}
