import { isPresent, unique } from '@/lib/domain/collections';
import { isFleet, ownMembers, type Entry } from './fleet';
import type { Sighting } from './sighting';

type Values = (sightings: readonly Sighting[]) => string[];

const memberKeys =
  (kind: RegExp): Values =>
  (sightings) =>
    unique(
      ownMembers(sightings).flatMap(({ keys }) => keys.flatMap((key) => kind.exec(key)?.[0] ?? [])),
    );

const memberIds = memberKeys(/^id .+/);
const memberIps = memberKeys(/^address (?:[\d.]+|\[.+\])(?=:)/);

/** A kubelet or kubeadm may have another version than its control plane, so neither is compared. */
const controlPlanes: Values = (sightings) =>
  sightings.flatMap((each) =>
    each.kind === 'kubernetes' &&
    each.namespace === null &&
    (each.source === 'apiserver' || each.source === 'binary')
      ? `${each.version} ${each.builder ?? ''}`
      : [],
  );

/** A vendor may use any installer, and an external etcd is still kubeadm's cluster. */
const installers: Values = (sightings) =>
  sightings
    .map((each) => {
      if (each.kind === 'manager') return each.manager === 'external' ? 'kubeadm' : each.manager;
      return each.kind === 'kubernetes' && each.namespace === null ? each.builder : null;
    })
    .filter(isPresent)
    .filter((installer) => installer !== 'vendor');

const nodes: Values = (sightings) =>
  sightings.flatMap((each) => (each.kind === 'host' && each.source === 'node' ? each.name : []));

/** Fewer members may be only a part of a cluster, and the next output may show the rest. */
const WHOLE = 3;

/** Whether two outputs show different clusters, by what they hold or by their files' names. */
export function showAnother(a: Entry, b: Entry): boolean {
  const differIn = (valuesOf: Values, enough = 1): boolean => {
    const [ours, theirs] = [valuesOf(a.sightings), valuesOf(b.sightings)];
    return (
      Math.min(ours.length, theirs.length) > 0 &&
      Math.max(ours.length, theirs.length) >= enough &&
      !ours.some((value) => theirs.includes(value))
    );
  };
  // Nobody asks one cluster for its version twice, and the second must not borrow the first one's etcd.
  const isBareVersion = ({ sightings }: Entry): boolean =>
    sightings.every(({ kind }) => kind === 'kubernetes' || kind === 'nothing') &&
    controlPlanes(sightings).length > 0;
  return (
    (isBareVersion(a) && isBareVersion(b)) ||
    [controlPlanes, installers, nodes].some((valuesOf) => differIn(valuesOf)) ||
    [memberIds, memberIps].some((valuesOf) => differIn(valuesOf, WHOLE)) ||
    isFleet('', [a, b])
  );
}

/** Names do not count, since many clusters have a node called `cp-1`. */
export const shareMember = (a: Entry, b: Entry): boolean =>
  [memberIds, memberIps].some((valuesOf) => {
    const theirs = valuesOf(b.sightings);
    return valuesOf(a.sightings).some((value) => theirs.includes(value));
  });
