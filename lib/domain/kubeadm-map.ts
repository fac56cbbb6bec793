import { unique } from './collections';
import { BLANK_PIN, serverPin } from './pins';
import type { Pin, Release } from './release';
import { isNearestEntry, purposeOf } from './stored-codes';
import { compareVersions, isOlder, minorOf, shiftMinor } from './version';
import { listed } from './wording';

type Pinned = Pick<Release, 'pins'>;
type Tree = Pick<Release, 'pins' | 'kubernetes'>;

/** The id of the note that a change raises kubeadm's minimum. Headlines name it. */
export const MINIMUM_RAISED = 'external-minimum-raised';

/** The entries of kubeadm's map for the Kubernetes minors other than the release's own. */
export const mapEntries = ({ pins }: Pinned): Pin[] =>
  pins.filter(({ role }) => role === 'other-line');

/** The entries on an older etcd minor than the release's own. No bump of its server moves them. */
export function olderMinorEntries(release: Pinned): Pin[] {
  const own = serverPin(release)?.version;
  return mapEntries(release).filter(
    ({ version }) => own && version && isOlder(minorOf(version), minorOf(own)),
  );
}

/** kubeadm installs a control plane of its own minor, or of this one. */
export function previousMinor({ kubernetes: [own] }: Pick<Release, 'kubernetes'>): string | null {
  return own === undefined ? null : shiftMinor(own, -1);
}

/** What a release's kubeadm installs for the previous minor. The bundled data does not say. */
export function previousMinorPin(release: Tree): Pin | undefined {
  const [server, minor] = [serverPin(release), previousMinor(release)];
  if (!server || purposeOf(server) !== 'kubeadm-map' || server.path === null || minor === null)
    return undefined;
  const unknown = (problem: string): Pin => {
    const { site, path, lineNumber } = server;
    return {
      ...BLANK_PIN,
      site,
      role: 'other-line',
      path,
      lineNumber,
      kubernetes: [minor],
      problem,
    };
  };
  const entries = mapEntries(release);
  const [entry, ...rivals] = entries.filter(({ kubernetes }) => kubernetes.includes(minor));
  if (rivals.some(({ raw }) => raw !== entry?.raw))
    return unknown(`it has two entries for ${minor}`);
  const decided = entry ?? entries.find(({ kubernetes }) => kubernetes.length === 0);
  if (decided) return { ...decided, kubernetes: [minor] };
  // Outside its keys kubeadm takes the nearest.
  const isSkipped =
    !isNearestEntry(server) && entries.some(({ kubernetes: [key] }) => key && isOlder(key, minor));
  if (isSkipped) return unknown(`it skips the key for ${minor}`);
  return { ...server, role: 'other-line', kubernetes: [minor] };
}

/** A pin's site. The entries of the map share one, so they are told apart by their minor. */
export const pinName = ({ site, role, kubernetes }: Pin): string =>
  role === 'other-line' ? `${site} for ${kubernetes.join()}` : site;

/** One entry of the map on both sides of a change. */
export interface EntryMove {
  minor: string;
  from: Pin;
  to: Pin;
}

const isSame = (a: Pin | undefined, b: Pin | undefined): boolean =>
  a?.version === b?.version && a?.image === b?.image;

/** What a Kubernetes newer than the release gets: its own entry, or else the nearest below it. */
const laterMinorPin = (release: Pinned, own: string, minor: string): Pin | undefined =>
  mapEntries(release)
    .filter(({ kubernetes: [key] }) => key && isOlder(own, key) && !isOlder(minor, key))
    .sort((a, b) => compareVersions(a.kubernetes.join(), b.kubernetes.join()))
    .at(-1) ?? serverPin(release);

/**
 * The other minors whose etcd a change on one line moves, the previous minor first. An entry that only
 * moves in step with the server is left out.
 */
export function entryMoves(before: Tree, after: Tree): EntryMove[] {
  const previous = previousMinor(after);
  if (previous === null || previous !== previousMinor(before) || !previousMinorPin(before))
    return [];
  const own = shiftMinor(previous, 1);
  const pinFor = (tree: Tree, minor: string): Pin | undefined => {
    if (minor === previous) return previousMinorPin(tree);
    if (isOlder(own, minor)) return laterMinorPin(tree, own, minor);
    return mapEntries(tree).find(({ kubernetes }) => kubernetes.includes(minor));
  };
  const keys = mapEntries(after).flatMap(({ kubernetes }) => kubernetes);
  return unique([previous, ...keys.sort(compareVersions).reverse()]).flatMap((minor) => {
    const [from, to] = [pinFor(before, minor), pinFor(after, minor)];
    if (!from || !to || isSame(from, to)) return [];
    const isInStep = isSame(from, serverPin(before)) && isSame(to, serverPin(after));
    return isInStep ? [] : { minor, from, to };
  });
}

export const entriesText = (minors: readonly string[]): string =>
  `kubeadm's ${minors.length === 1 ? 'entry' : 'entries'} for ${listed(minors)}`;
