// What a reader has pasted or dropped on the Check page, sorted into clusters. This runs in the browser.
import type { SeenCluster } from '@/lib/domain/cluster';
import { unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { vulnerabilityIdsIn } from '@/lib/domain/vulnerability';
import { listed, printable } from '@/lib/domain/wording';
import { hasSilentNode, type Entry } from '@/lib/outputs/fleet';
import { checkOutputSize, readOutput } from '@/lib/outputs/read-output';
import { shareMember, showAnother } from '@/lib/outputs/same-cluster';
import {
  checkAnyRead,
  clustersInFile,
  clustersInFiles,
  readSaved,
  type SavedFile,
} from '@/lib/outputs/saved-files';
import type { Sighting } from '@/lib/outputs/sighting';

/** One paste or one file. It holds what the readers took from the text, and never the text. */
export type Input = SavedFile & { isPasted?: true };

/** The inputs about one Kubernetes cluster. */
export type Group = Input[];

export type DroppedFile = Pick<File, 'name' | 'size' | 'arrayBuffer'>;

async function readFile(file: DroppedFile): Promise<Input> {
  const name = printable(file.name);
  try {
    checkOutputSize(file.size);
    const bytes = await file.arrayBuffer().catch(() => {
      throw new UserError('It could not be opened. If it is a folder, give the files in it.');
    });
    return readSaved(name, new Uint8Array(bytes));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { name, kind: 'unreadable', reason: error.message };
  }
}

function pasteName(earlier: readonly Input[]): string {
  for (let number = 1; ; number++)
    if (!earlier.some(({ name }) => name === `Paste ${number}`)) return `Paste ${number}`;
}

async function readPaste(text: string, name: string): Promise<Input> {
  const input = await readFile(new File([text], name));
  // A CVE is often copied out of a scanner's report, without the table around it.
  const ids = input.kind === 'unrecognised' ? vulnerabilityIdsIn(text) : [];
  if (ids.length === 0) return { ...input, isPasted: true };
  const sightings = ids.map((id): Sighting => ({ kind: 'vulnerability', id }));
  return { name, kind: 'output', sightings, isPasted: true };
}

/** Throws if it is output, but too large or damaged. */
export function isOutput(text: string): boolean {
  checkOutputSize(text.length);
  return readOutput(text).length > 0;
}

const entryOf = (input: Input): Entry => ({
  path: input.isPasted ? '' : input.name,
  sightings: input.kind === 'output' ? input.sightings : [],
});

const anyPair = (a: Group, b: Group, holds: (a: Entry, b: Entry) => boolean): boolean =>
  a.some((ours) => b.some((theirs) => ours !== theirs && holds(entryOf(ours), entryOf(theirs))));

/** Adds inputs to the one group that they can be about. If none or several fit, they stand alone. */
function place(groups: readonly Group[], inputs: Group, needsMember: boolean): Group[] {
  const fitting = groups.filter((group) => !anyPair(group, inputs, showAnother));
  const sharing = fitting.filter((group) => anyPair(group, inputs, shareMember));
  const [only, other] = needsMember || sharing.length > 0 ? sharing : fitting;
  if (!only || other) return [...groups, inputs];
  return groups.map((group) => (group === only ? [...group, ...inputs] : group));
}

/** The groups with a paste, or some files, added. */
export async function withInputs(
  groups: readonly Group[],
  given: string | readonly DroppedFile[],
): Promise<Group[]> {
  const earlier = groups.flat();
  if (earlier.length + (typeof given === 'string' ? 1 : given.length) > LIMITS.checkInputs)
    throw new UserError(
      `The limit is ${LIMITS.checkInputs} files and pastes. Run "etcd-skew scan" for more.`,
    );
  const inputs: Input[] = [];
  if (typeof given === 'string') inputs.push(await readPaste(given, pasteName(earlier)));
  else for (const file of given) inputs.push(await readFile(file));
  checkAnyRead(inputs.flatMap(clustersInFile));
  if (!anyPair(inputs, inputs, showAnother)) return place(groups, inputs, false);
  // Among files of several clusters, only a member in common shows which belong together.
  return inputs.reduce<Group[]>((sorted, input) => place(sorted, [input], true), [...groups]);
}

/**
 * `etcd --version` names no member, so pasting it again must not stand in for a member that is
 * missing. It counts again only within one paste, or in a file with another name.
 */
function withoutRepeats(group: Group): Group {
  const counted = new Set<string>();
  return group.map((input) => {
    if (input.kind !== 'output') return input;
    const times = new Map<string, number>();
    const sightings = input.sightings.filter((each) => {
      if (each.kind !== 'member' || each.keys.length > 0) return true;
      const what = JSON.stringify([entryOf(input).path, each]);
      times.set(what, (times.get(what) ?? 0) + 1);
      const nth = `${times.get(what) ?? 0} ${what}`;
      return !counted.has(nth) && counted.add(nth);
    });
    return { ...input, sightings };
  });
}

export function groupName(group: Group): string {
  const names = unique(group.map(({ name }) => name));
  return listed(names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} more`] : names);
}

export const clustersInGroups = (groups: readonly Group[]): SeenCluster[] =>
  groups.flatMap((group) =>
    group.length === 1
      ? group.flatMap(clustersInFile)
      : clustersInFiles(groupName(group), withoutRepeats(group), hasSilentNode(group.map(entryOf))),
  );

/** What an input shows, in a few words, since a paste has no name to know it by. */
export function contentsOf(input: Input): string {
  const clusters = clustersInFile(input);
  const named = (what: string, values: (string | null)[]): string[] => {
    const known = unique(values.flatMap((value) => value ?? []));
    return known.length > 0 ? [`${what} ${listed(known)}`] : [];
  };
  const shown = [
    ...named(
      'Kubernetes',
      clusters.map(({ kubernetes }) => kubernetes),
    ),
    ...named(
      'etcd',
      clusters.flatMap(({ members }) => members.map(({ version }) => version)),
    ),
    ...(clusters.some(({ vulnerabilities }) => vulnerabilities.length > 0)
      ? ['vulnerability ids']
      : []),
  ];
  return shown.join(', ') || (input.kind === 'output' ? 'no version' : 'could not be read');
}
