import type { Size } from '@/lib/domain/cluster';
import { groupBy, unique } from '@/lib/domain/collections';
import { LIMITS } from '@/lib/domain/limits';
import type { HostSighting, MemberSighting, Sighting } from './sighting';

/** As a flag, a variable or a field of etcd's log or config. */
const INITIAL_CLUSTER =
  /initial[-_]cluster[\\"']{0,2}(?:[=:] {0,40}| {1,9})[\\"']{0,2}([^\s"'\\]{1,20000})/gi;

/** How many members the longest `--initial-cluster` in a text names. One may have several addresses. */
export function initialClusterIn(text: string): Size | null {
  const count = [...text.matchAll(INITIAL_CLUSTER)].reduce(
    (most, [, value = '']) =>
      Math.max(most, unique(value.match(/(?<![^,])[^,=]+(?==\w+:\/\/)/g) ?? []).length),
    0,
  );
  return count > 1 ? { count, source: 'initial-cluster' } : null;
}

/** The pods of a StatefulSet are numbered from 0. */
export const sizeByOrdinal = (pod: string): Size => ({
  count: Number(/-(\d{1,2})$/.exec(pod)?.[1] ?? 0) + 1,
  source: 'ordinal',
});

/** Tells each member among some sightings how large the same output says that its cluster is. */
export const withSize = (sightings: readonly Sighting[], size: Size | null): Sighting[] =>
  sightings.map((each) =>
    size && each.kind === 'member' ? { ...each, sizes: [...each.sizes, size] } : each,
  );

/** Each control-plane node runs a member, unless some nodes are marked as the ones that do. */
export function sizeOfHosts(hosts: readonly HostSighting[]): Size {
  const marked = hosts.filter(({ source }) => source === 'etcd-node');
  const counts = [...groupBy(marked.length > 0 ? marked : hosts, ({ source }) => source)].map(
    ([, alike]) => unique(alike.map(({ name }) => name)).length,
  );
  return { count: Math.max(0, ...counts), source: 'nodes' };
}

/**
 * The most members that anything says a cluster has. It is null if that adds nothing to the `shown`
 * ones. `around` is what the Kubernetes cluster says, and `listed` is the length of the member list.
 */
export function sizeOf(
  sightings: readonly MemberSighting[],
  around: readonly Size[],
  { listed, shown }: { listed: number; shown: number },
): Size | null {
  const isCut = sightings.some(
    ({ source, sizes }) => source === 'member-list' && sizes.some((size) => size.source === 'cut'),
  );
  const nodes = around.find(({ source }) => source === 'nodes')?.count ?? 0;
  // A member that replaced another joined while that one was still there, and its flag names it.
  const isPast = ({ source, count }: Size): boolean =>
    source === 'initial-cluster' && nodes >= 3 && count === nodes + 1;
  const own: Size[] =
    listed > 0 && !isCut
      ? [{ count: listed, source: 'list' }]
      : sightings.flatMap(({ sizes }) => sizes).filter((size) => !isPast(size));
  const [size] = [...own, ...around].sort((a, b) => b.count - a.count);
  return size && shown > 0 && (size.source === 'list' || size.count > shown)
    ? { ...size, count: Math.min(size.count, LIMITS.members) }
    : null;
}
