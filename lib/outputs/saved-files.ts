import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { blankCluster, type SeenCluster } from '@/lib/domain/cluster';
import { groupBy } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { counted, listed, sentences } from '@/lib/domain/wording';
import { clustersIn } from './clusters';
import { holdsFailure, readOutput } from './read-output';
import type { Sighting } from './sighting';

/**
 * What a file turned out to be. An `unreadable` one was meant to be output, an `unrecognised` one may
 * have been, and an `unrelated` one was not.
 */
export type SavedFile = { name: string } & (
  | { kind: 'output'; sightings: Sighting[] }
  | { kind: 'unreadable' | 'unrecognised' | 'unrelated'; reason: string }
);

const READABLE =
  'These can be read: etcdctl endpoint status, talosctl etcd status, ' +
  "etcd --version, etcd's /version, /metrics and start-up log, pods and StatefulSets as YAML or JSON, " +
  "lines with etcd's image, kubectl version, kubectl get nodes, kubeadm upgrade plan, " +
  'kubeadm config images list, crictl images, rke2 --version and k3s --version.';

const NOTES = /(?:^|[\\/])(?:readme|notes?|licen[cs]e|changelog)(?:\.\w+)?$/i;

const isOtherObject = (text: string): boolean =>
  /\bapiVersion"?:/.test(text) && !/etcd|\bkind"?: "?Status\b/i.test(text);

function withoutOutput(name: string, text: string): SavedFile {
  if (NOTES.test(name) || text.startsWith('#!'))
    return { name, kind: 'unrelated', reason: 'It is a note or a script.' };
  if (!text.trim()) return { name, kind: 'unreadable', reason: 'It is empty.' };
  if (holdsFailure(text))
    return { name, kind: 'unreadable', reason: 'It holds the error of a command that failed.' };
  return isOtherObject(text)
    ? { name, kind: 'unrelated', reason: 'Its Kubernetes objects are not about etcd.' }
    : { name, kind: 'unrecognised', reason: 'This is not output that can be read.' };
}

/** Reads UTF-8, or what a byte-order mark says. Throws if it is output, but damaged. */
export function readSaved(name: string, bytes: Uint8Array): SavedFile {
  const text = legacyHookDecode(bytes);
  const sightings = readOutput(text);
  return sightings.length > 0 ? { name, kind: 'output', sightings } : withoutOutput(name, text);
}

/** A cluster that is past a limit is one row with that cause, and the others go on. */
function clustersOrProblem(name: string, sightings: readonly Sighting[]): SeenCluster[] {
  try {
    return clustersIn(name, sightings);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ ...blankCluster(name), problem: error.message }];
  }
}

/** The clusters in a file that stands alone. One with no output is a cluster all the same. */
export const clustersInFile = (file: SavedFile): SeenCluster[] =>
  file.kind === 'output'
    ? clustersOrProblem(file.name, file.sightings)
    : [{ ...blankCluster(file.name), problem: file.reason }];

const NAMES_SHOWN = 20;

function namesOf(files: readonly SavedFile[]): string {
  const names = files.slice(0, NAMES_SHOWN).map(({ name }) => name);
  const more = files.length - names.length;
  return listed(more > 0 ? [...names, `${more} more`] : names);
}

/** The clusters in files that are all of one Kubernetes cluster. Each file without output is named. */
export function clustersInFiles(
  name: string,
  files: readonly SavedFile[],
  mayHideMember = false,
): SeenCluster[] {
  const sightings = files.flatMap((file) => (file.kind === 'output' ? file.sightings : []));
  const unreadable = files.flatMap((file) => (file.kind === 'unreadable' ? file : []));
  const skipped = files.filter(({ kind }) => kind === 'unrecognised' || kind === 'unrelated');
  const problems = [...groupBy(unreadable, ({ reason }) => reason)].map(
    ([reason, alike]) => `${namesOf(alike)}: ${reason}`,
  );
  if (sightings.length + problems.length === 0)
    problems.push('It holds no output that can be read.');
  if (mayHideMember || skipped.some(({ kind }) => kind === 'unrecognised'))
    sightings.push({ kind: 'unread' });
  const caveat = `${counted(skipped.length, 'file was', 'files were')} not recognised: ${namesOf(skipped)}.`;
  return clustersOrProblem(name, sightings).map((cluster) => ({
    ...cluster,
    problem: sentences(cluster.problem, ...problems) || null,
    caveats: [...cluster.caveats, ...(skipped.length > 0 ? [caveat] : [])],
  }));
}

/** One row that shows nothing is no answer, so it is an error that says what can be read. */
export function checkAnyRead(clusters: readonly SeenCluster[]): void {
  const [only, other] = clusters;
  if (only?.problem && !other && only.members.length === 0)
    throw new UserError(`${only.name}: ${only.problem} ${READABLE}`);
}
