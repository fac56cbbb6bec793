import { groupBy } from '@/lib/domain/collections';
import { MAIN, type MemberSighting } from './sighting';

/**
 * Sorts sightings into etcd clusters. A pod says which one it is in. Any other sighting follows a pod
 * that it or one of its peers matches, and is otherwise of the main cluster, unless a status output has
 * shown that to be another one.
 */
export function groupMembers(sightings: readonly MemberSighting[]): Map<string, MemberSighting[]> {
  const groupsByKey = new Map<string, Set<string>>();
  const place = (members: readonly MemberSighting[], group: string): MemberSighting[] => {
    for (const key of members.flatMap(({ keys }) => keys))
      groupsByKey.set(key, (groupsByKey.get(key) ?? new Set<string>()).add(group));
    return members.map((each) => ({ ...each, group }));
  };
  // Many namespaces have an `etcd-0`, so a key counts only if one cluster has it.
  const knownGroup = (members: readonly MemberSighting[]): string | undefined =>
    members
      .flatMap(({ keys }) => keys.map((key) => [...(groupsByKey.get(key) ?? [])]))
      .find((groups) => groups.length === 1)?.[0];

  const placed = sightings.flatMap((each) =>
    each.group === null ? [] : place([each], each.group),
  );
  const loose = sightings.filter(({ group }) => group === null);
  const isStatus = ({ source, peers }: MemberSighting): boolean =>
    peers !== null && source !== 'member-list';
  const outputs = [...groupBy(loose.filter(isStatus), ({ peers }) => peers)];
  const taken = new Set(outputs.map(([, members]) => knownGroup(members)));
  const together = outputs.flatMap(([, members]) => {
    const group = knownGroup(members) ?? (taken.has(MAIN) ? (members[0]?.name ?? MAIN) : MAIN);
    taken.add(group);
    return place(members, group);
  });
  // The rows of a member list stay together, but do not make a cluster of their own.
  const rest = groupBy(
    loose.filter((each) => !isStatus(each)),
    (each) => each.peers ?? each,
  );
  const alone = [...rest.values()].flatMap((members) => {
    const group = knownGroup(members) ?? MAIN;
    return members.map((each) => ({ ...each, group }));
  });
  return groupBy([...placed, ...together, ...alone], ({ group }) => group ?? MAIN);
}
