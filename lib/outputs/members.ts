import type { Member } from '@/lib/domain/cluster';
import { unique, uniqueBy } from '@/lib/domain/collections';
import { listed } from '@/lib/domain/wording';
import { isReported, member, MEMBER_SOURCES, type MemberSighting } from './sighting';

/** Sightings that share a name, an address or an id, the most telling first. */
type Matched = MemberSighting[];

/** Matches that nothing tells apart. They count as one member, so that none stands in for a missing one. */
type Place = Matched[];

const rankOf = ({ source }: MemberSighting): number => MEMBER_SOURCES.indexOf(source);

const keysOf = (sightings: readonly MemberSighting[], kind: RegExp): string[] =>
  unique(sightings.flatMap(({ keys }) => keys.flatMap((key) => kind.exec(key)?.[1] ?? [])));

const idsOf = (sightings: readonly MemberSighting[]): string[] => keysOf(sightings, /^id (.+)/);

const ipsOf = (sightings: readonly MemberSighting[]): string[] =>
  keysOf(sightings, /^address ([\d.]+|\[.+\]):/);

const has = (sightings: readonly MemberSighting[], source: MemberSighting['source']): boolean =>
  sightings.some((each) => each.source === source);

const versionOf = (sightings: readonly MemberSighting[]): string | null =>
  sightings.find(({ version }) => version !== null)?.version ?? null;

/** A sighting may join two others, as a row of a member list joins an id to a name. */
function match(sightings: readonly MemberSighting[]): Matched[] {
  let all: Matched[] = [];
  for (const sighting of sightings.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const joined: Matched[] = [];
    for (const other of all) {
      const sharesKey = other.some(({ keys }) => keys.some((key) => sighting.keys.includes(key)));
      // Members share an address behind a load balancer, or once it is masked, but never an id.
      if (sharesKey && idsOf([...joined.flat(), ...other, sighting]).length < 2) joined.push(other);
    }
    const [first] = joined;
    const whole = [...joined.flat(), sighting].sort((a, b) => rankOf(a) - rankOf(b));
    all = first
      ? all.flatMap((each) => (each === first ? [whole] : joined.includes(each) ? [] : [each]))
      : [...all, whole];
  }
  return all;
}

/** One tool does not show a member twice, and ids and IP addresses can be compared between tools. */
const areApart = (a: Matched, b: Matched): boolean =>
  a.some(({ source }) => has(b, source)) ||
  [idsOf, ipsOf].some((valuesOf) => {
    const [ours, theirs] = [valuesOf(a), valuesOf(b)];
    return ours.length > 0 && theirs.length > 0 && !ours.some((each) => theirs.includes(each));
  });

/** Which places are joined, in order. A version is used for a member that showed none only at the last. */
const PAIRINGS: readonly ((a: Matched, b: Matched) => boolean)[] = [
  (a, b) => versionOf(a) === versionOf(b),
  (a, b) => versionOf(a) !== null && versionOf(b) !== null,
  (a, b) => ![a, b].some((each) => versionOf(each) === null && has(each, 'silent')),
];

const placesOf = (matches: readonly Matched[]): Place[] =>
  PAIRINGS.reduce(
    (places, fits) => {
      const joined: Place[] = [];
      for (const place of places) {
        const own = place.flat();
        const same = joined.find((each) => fits(each.flat(), own) && !areApart(each.flat(), own));
        if (same) same.push(...place);
        else joined.push([...place]);
      }
      return joined;
    },
    matches.map((each): Place => [each]),
  );

type Unnamed = Omit<Member, 'name'> & { name: string | null };

/** An entry for each version that the sightings of one member show, or one entry if they show none. */
function entriesOf(matched: Matched): Unnamed[] {
  const known = matched.filter(({ version }) => version !== null);
  const pods = matched.filter(({ source }) => source === 'pod');
  const named = [...pods, ...matched].find(({ name }) => name !== null);
  return uniqueBy(known.length > 0 ? known : matched, ({ version }) => version).map((witness) => {
    const { version } = witness;
    // The flags of a pod say nothing of a version that its image does not have.
    const agreeing = matched.filter((each) => (each.version ?? version) === version);
    const flags = agreeing.flatMap((each) => (each.flags ? [each.flags] : []));
    return {
      name: named?.name ?? null,
      version,
      image: matched.find((each) => each.image && each.version === version)?.image ?? null,
      basis: isReported(witness) ? 'reported' : 'tag',
      flags: flags.length > 0 ? unique(flags.flat()) : null,
    };
  });
}

const detailOf = ({ version, flags, name }: Unnamed): number =>
  (version ? 4 : 0) + (flags ? 2 : 0) + (name ? 1 : 0);

/** The member at a place, and then a rival for each other version that was shown there. */
function entriesAt(place: Place, arePodsShown: boolean): Unnamed[] {
  const matches = place.map(entriesOf).sort(([a], [b]) => (a && b ? detailOf(b) - detailOf(a) : 0));
  const all = matches.flat();
  const [first] = all;
  if (!first) return [];
  // Beside the pods of its siblings, a replica that only the template shows was not seen.
  const isAbsent = arePodsShown && place.flat().every(({ source }) => source === 'template');
  if (isAbsent) return [{ ...first, version: null, image: null, flags: null }];
  const rivals = all.filter(({ version }) => version !== null && version !== first.version);
  return [
    first,
    ...uniqueBy(rivals, ({ version }) => version).map((each): Unnamed => ({
      ...each,
      isRival: true,
    })),
  ];
}

function disagreementIn(matched: Matched): string[] {
  const entries = entriesOf(matched);
  const versions = entries.map(({ version, basis }) =>
    basis === 'tag' ? `${version ?? ''} by its image tag` : `${version ?? ''} by its own report`,
  );
  return entries.length > 1 ? [`${entries[0]?.name ?? 'One member'} is ${listed(versions)}.`] : [];
}

const isFollower = (matched: Matched): boolean =>
  matched.some(({ isLeader }) => isLeader === false) && !matched.some(({ isLeader }) => isLeader);

/** Members that no output shows, but that must exist, such as the leader of those that follow. */
function missingFrom(places: readonly Place[], sightings: readonly MemberSighting[]): Place[] {
  const fewest = Math.max(
    ...sightings.map((each) => each.fewest),
    sightings.length > 0 ? places.filter((place) => isFollower(place.flat())).length + 1 : 0,
  );
  return Array.from({ length: fewest - places.length }, () => [[member('silent', {})]]);
}

export interface Merged {
  members: Member[];
  /** How many of them a member list shows. */
  listed: number;
  /** A sentence for each member on which the outputs disagree. */
  disagreements: string[];
}

/** The members that the sightings of one etcd cluster show. Every version that was shown counts. */
export function mergeMembers(sightings: readonly MemberSighting[]): Merged {
  const matches = match(sightings);
  const places = placesOf(matches);
  const arePodsShown = has(sightings, 'pod');
  return {
    members: [...places, ...missingFrom(places, sightings)]
      .flatMap((place) => entriesAt(place, arePodsShown))
      .map((entry, at) => ({ ...entry, name: entry.name ?? `member ${at + 1}` })),
    listed: places.filter((place) => has(place.flat(), 'member-list')).length,
    disagreements: matches.flatMap(disagreementIn),
  };
}
