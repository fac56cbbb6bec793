import { chmodSync, lstatSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { groupBy, unique } from '@/lib/domain/collections';
import { errorMessage, UserError } from '@/lib/domain/errors';
import type { EtcdSpelling } from '@/lib/domain/etcd-version';
import { mapEntries, pinName, previousMinorPin } from '@/lib/domain/kubeadm-map';
import {
  externalMinimumPin,
  isCompanion,
  isShippedServer,
  pinLocation,
  serverPins,
} from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { isOlder, minorOf } from '@/lib/domain/version';
import { probesByPath, probesOf } from '@/lib/projects/extract/definition';
import { bumped, movesTo, workFor, type ManualStep } from '@/lib/rules/bump';
import { canRaise } from '@/lib/rules/external-minimum';
import type { Pinned } from '@/lib/rules/state';
import { edited, leftovers } from './edit-pins';
import type { LocalTarget } from './workspace';
import { BYTES, openWorkTree, readTree } from './work-tree';

export interface FileChange {
  path: string;
  before: string;
  after: string;
}

export interface PlannedBump {
  root: string;
  line: string;
  changes: FileChange[];
  byHand: ManualStep[];
  /** Server pins that stay as they are on purpose. */
  left: Pin[];
  /** Servers that users get and that the edits do not bring to the target. */
  unmoved: Pin[];
  /** Whether the line stays on its own etcd minor, and only kubeadm's entries on an older one move. */
  isInMapOnly: boolean;
  /** The tree as it is, and as it will be once all the work is done. */
  before: Pinned;
  after: Pinned;
}

const refusal = (pin: Pin, reason: string): UserError =>
  new UserError(
    `Cannot move the ${pinName(pin)} at ${pinLocation(pin)}: ${reason}. Nothing was changed.`,
  );

function noServerOn(minor: string, tree: Pinned): UserError {
  const own = unique(serverPins(tree).flatMap(({ version }) => (version ? minorOf(version) : [])));
  const inMap = mapEntries(tree).length > 0 ? `, and kubeadm's map has no entry on ${minor}` : '';
  const cause =
    own.length === 1 && own.every((each) => isOlder(minor, each))
      ? `This tree is on etcd ${own.join()}${inMap}. bump never takes a line down a minor.`
      : `This tree has several servers, and none is on etcd ${minor}.`;
  return new UserError(`${cause} Nothing was changed.`);
}

export async function planBump(
  local: LocalTarget,
  target: EtcdSpelling,
  { minimum: raisesMinimum }: { minimum: boolean },
): Promise<PlannedBump> {
  const { project } = local;
  const { root, line, files, tree } = await openWorkTree(local);
  const { pins } = tree;
  const floor = raisesMinimum ? externalMinimumPin(tree) : undefined;
  if (raisesMinimum && !floor)
    throw new UserError('--minimum: this tree has no MinExternalEtcdVersion. Nothing was changed.');
  const needed = [
    ...pins.filter(({ followsServer }) => followsServer),
    previousMinorPin(tree),
    floor,
  ];
  const unreadable = needed.find((pin) => pin?.problem);
  if (unreadable) throw refusal(unreadable, unreadable.problem ?? '');

  const servers = movesTo(tree, target);
  if (servers.length === 0) throw noServerOn(minorOf(target.version), tree);
  const bump = { servers, client: null, raisesMinimum };
  const { edits, byHand } = workFor(tree, bump);
  const probes = probesByPath(probesOf(project.sites));
  const changes = [...groupBy(edits, ({ pin }) => pin.path ?? '')].map(([path, own]) => {
    const before = files.get(path) ?? '';
    const after = edited(before, own, probes.get(path) ?? []);
    byHand.push(...leftovers(path, after, own));
    return { path, before, after };
  });

  // Reading the result back proves that each edit hit its pin and nothing else.
  const { pins: result } = readTree(
    project,
    new Map([...files, ...changes.map(({ path, after }) => [path, after] as const)]),
    line,
  );
  const readsBack = (pin: Pin): boolean => {
    const raw = edits.find((edit) => edit.pin === pin)?.to ?? pin.raw;
    return result.some(
      (each) => each.path === pin.path && each.lineNumber === pin.lineNumber && each.raw === raw,
    );
  };
  // A copy is not read while its server differs from it, which lasts until the work by hand is done.
  const wrong = pins.find((pin) => !isCompanion(pin) && !readsBack(pin));
  if (wrong) throw refusal(wrong, 'its value is not a literal of its own on that line');

  const isInMapOnly = servers.every((each) => each.isInMapOnly);
  const isLeft = (pin: Pin): boolean => {
    if (pin === floor) return pin.version !== target.version && !canRaise(pin, target.version);
    if (isShippedServer(pin)) return !servers.some(({ from }) => from === pin.version);
    if (pin.role === 'server') return !pin.followsServer && !isInMapOnly;
    return pin.role === 'other-line' && !!pin.problem;
  };
  // Whether the servers of further Kubernetes minors follow the first is the project's choice.
  const unmoved = serverPins({ pins })
    .filter((pin) => !isLeft(pin))
    .filter(({ kubernetes }, at) => at === 0 || kubernetes.length === 0)
    .filter((pin) => pin.version !== target.version && !edits.some((edit) => edit.pin === pin));
  const after = { ...tree, ...bumped(tree, bump) };
  return {
    root,
    line,
    changes,
    byHand,
    left: pins.filter(isLeft),
    unmoved,
    isInMapOnly,
    before: tree,
    after,
  };
}

/** A patch that `git apply` takes. */
export const toPatch = (changes: readonly FileChange[]): Buffer =>
  Buffer.from(
    changes
      .map(({ path, before, after }) =>
        createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
          context: 3,
          headerOptions: FILE_HEADERS_ONLY,
        }),
      )
      .join(''),
    BYTES,
  );

/** Changes all the files or none. Each new file is written in full before any replaces an old one. */
export function writeBump({ root, changes }: PlannedBump): void {
  const draftOf = (path: string): string => join(root, `${path}.etcd-skew`);
  const drafts: string[] = [];
  const replaced: FileChange[] = [];
  try {
    for (const { path, after } of changes) {
      // The draft must be a new file, so that no existing file or link is overwritten.
      writeFileSync(draftOf(path), '', { flag: 'wx' });
      drafts.push(draftOf(path));
      writeFileSync(draftOf(path), after, BYTES);
      chmodSync(draftOf(path), lstatSync(join(root, path)).mode);
    }
    for (const change of changes) {
      renameSync(draftOf(change.path), join(root, change.path));
      replaced.push(change);
    }
  } catch (error) {
    for (const { path, before } of replaced) writeFileSync(join(root, path), before, BYTES);
    for (const draft of drafts) rmSync(draft, { force: true });
    throw new UserError(`Cannot write the files: ${errorMessage(error)}. Nothing was changed.`);
  }
}
