import { MAIN, type MemberSighting, type Sighting } from './sighting';

/** A file or a subfolder of a folder, with all that it shows. */
export interface Entry {
  path: string;
  sightings: readonly Sighting[];
}

const membersIn = ({ sightings }: Entry): MemberSighting[] =>
  sightings.filter((each) => each.kind === 'member');

const isOwn = ({ group }: MemberSighting): boolean => (group ?? MAIN) === MAIN;

/** The members of the Kubernetes cluster's own etcd. */
export const ownMembers = (sightings: readonly Sighting[]): MemberSighting[] =>
  sightings.filter((each) => each.kind === 'member').filter(isOwn);

/** Whether two entries each show a whole etcd cluster by the same tool, and have no member in common. */
function areDisjoint(entries: readonly Entry[]): boolean {
  const hosted = new Set(
    entries.flatMap(membersIn).flatMap((each) => (isOwn(each) ? [] : each.keys)),
  );
  const own = entries.map((entry) =>
    membersIn(entry).filter((each) => isOwn(each) && !each.keys.some((key) => hosted.has(key))),
  );
  return (['status', 'member-list', 'pod', 'pod-table', 'line'] as const).some((tool) => {
    const [first, ...others] = own.flatMap((all) => {
      const members = all.filter(({ source, keys }) => source === tool && keys.length > 0);
      const isWhole =
        members.length >= 3 || members.some(({ peers, isLeader }) => peers !== null || isLeader);
      const keys = members.flatMap((each) => [...each.keys, ...(each.peers ? [each.peers] : [])]);
      return isWhole ? [new Set(keys)] : [];
    });
    return others.some((keys) => ![...keys].some((key) => first?.has(key)));
  });
}

const NODE = /\b(?:node|worker|agent|master|server|host|cp|control-?plane)s?-?\w?\d*\b/g;

/** The parts of a name that say which output it is, and not which cluster. */
const OUTPUT =
  /^\d+(?=-)|\b(?:cluster-info|kube\w*|k[038]s|rke2|talos\w*|etcd\w*|crictl|apiserver|versions?|status|client|pods?|get|describe|all|system|upgrade|plan|config\w*|images?|list|manifests?|static|resources|logs?|info|dump|wide|out|output)\b/g;

const baseName = (path: string): string =>
  (path.split(/[\\/]/).at(-1) ?? '')
    .toLowerCase()
    .replaceAll('_', '-')
    .replace(/\.[a-z]+$/, '');

const wordsOf = (name: string): string[] => name.match(/[\p{L}\d]+/gu) ?? [];

/**
 * Kubernetes' version does not say which etcd is its own, so only names can: `version.txt` belongs to
 * the etcd beside it, and `prod-b.txt` does not belong to `prod-a.txt`.
 */
function hasStray(folder: string, entries: readonly Entry[]): boolean {
  const showsEtcd = (entry: Entry): boolean => ownMembers(entry.sightings).length > 0;
  const withEtcd = entries.filter(showsEtcd).map(({ path }) => path);
  const hosts = new Set(
    entries.flatMap(({ sightings }) =>
      sightings.flatMap((each) => (each.kind === 'host' ? [each.name, baseName(each.name)] : [])),
    ),
  );
  const isNode = (name: string): boolean => hosts.has(name) || name.replace(NODE, '') === '';
  if (withEtcd.map(baseName).every(isNode)) return false;
  const known = new Set([folder, ...withEtcd].flatMap((path) => wordsOf(baseName(path))));
  const isStray = ({ path, sightings }: Entry): boolean =>
    sightings.some(({ kind }) => kind === 'kubernetes' || kind === 'nothing') &&
    wordsOf(baseName(path).replace(NODE, '').replace(OUTPUT, '')).some((word) => !known.has(word));
  return entries.some((entry) => !showsEtcd(entry) && isStray(entry));
}

/** Whether a folder's entries cannot be taken for the outputs and nodes of one cluster. */
export const isFleet = (folder: string, entries: readonly Entry[]): boolean =>
  areDisjoint(entries) || hasStray(folder, entries);

const CONTROL_PLANE = /^(?:cp|master|control-?plane|server|etcd)-?\w?\d*$/;

/** Whether one control-plane node's entry shows no member though another's does. */
export function hasSilentNode(entries: readonly Entry[]): boolean {
  const shown = entries
    .filter(({ path }) => CONTROL_PLANE.test(baseName(path)))
    .map((entry) => membersIn(entry).length > 0);
  return shown.includes(true) && shown.includes(false);
}
