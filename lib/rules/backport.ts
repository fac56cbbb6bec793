import type { Advisory, Range } from '@/lib/domain/advisory';
import { olderMinorEntries, previousMinor, previousMinorPin } from '@/lib/domain/kubeadm-map';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { clientPin, clientVersion, serverPins, serverVersion } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { whyUnknown } from '@/lib/domain/stored-codes';
import { isOlder, minorOf } from '@/lib/domain/version';
import { apiserverClientsOf } from './apiserver';
import type { FactIndex, Line } from './fact-index';
import { knownBadAdvisories, lowestClearPatch, rangeHolding } from './ranges';

/** The versions that the client or the server should move away from. */
export interface Goal {
  role: 'client' | 'server';
  ranges: readonly Range[];
  /** Which entries of kubeadm's map count beside the line's own server. By default none do. */
  entries?: 'installed' | 'all';
}

export type BackportState = 'not-affected' | 'needed' | 'merged' | 'released' | 'ended' | 'unknown';

export interface Standing {
  state: BackportState;
  /** The version that the line's newest release pins. */
  current: string | null;
  /** The lowest patch of the line's etcd minor with the fix. */
  target: string | null;
  releasedIn: string | null;
  /** Whether the state is unknown only because the bundled data lacks the version. */
  notBundled: boolean;
}

export const advisoryGoal = ({ appliesTo, ranges }: Advisory): Goal => ({
  role: appliesTo === 'client' ? 'client' : 'server',
  ranges,
});

/** A release branch stays on its etcd minor, so only older patches of that minor must move. */
export const versionGoal = (version: string): Goal => ({
  role: 'server',
  ranges: [{ introduced: `${minorOf(version)}.0-alpha.0`, fixed: version, until: null }],
});

const isFixedOnMinorOf = (version: string | null, { ranges }: Goal): boolean =>
  version !== null && ranges.some(({ fixed }) => fixed && minorOf(fixed) === minorOf(version));

/** The entries of kubeadm's map that are on an older etcd minor, one in which the goal has a fix. */
export function entriesFor(release: Release, goal: Goal): Pin[] {
  if (goal.role !== 'server' || !goal.entries) return [];
  return olderMinorEntries(release).filter(
    ({ version, kubernetes: [minor] }) =>
      isFixedOnMinorOf(version, goal) &&
      (goal.entries === 'all' || minor === previousMinor(release)),
  );
}

/** The versions that a bump of the release's own pins can move. */
export function pinnedVersions(release: Release, goal: Goal): (string | null)[] {
  const pins =
    goal.role === 'server'
      ? [...serverPins(release), ...entriesFor(release, goal)]
      : [clientPin(release) ?? []].flat();
  return pins.map(({ version }) => version);
}

export const isInGoal = (version: string | null, { ranges }: Goal): boolean =>
  version !== null && rangeHolding(version, ranges) !== undefined;

/** A Kubernetes patch that the data lacks counts as unknown only if its line has the fault. */
function apiserverVersions(index: FactIndex, release: Release, goal: Goal): (string | null)[] {
  if (goal.role !== 'client') return [];
  return apiserverClientsOf(index, release).flatMap(({ kubernetes, version }) => {
    const newest = index.line(DEFAULT_PROJECT, minorOf(kubernetes))?.newest;
    return version ?? (newest && isInGoal(clientVersion(newest), goal) ? [null] : []);
  });
}

/**
 * The bundled data lacks kubeadm's map. Its entries count as unknown only if the last map that was
 * read on the line has the fault, or if the previous line has it on an etcd minor that this one has left.
 */
export function lacksEntry(index: FactIndex, release: Release, goal: Goal): boolean {
  if (goal.role !== 'server' || !goal.entries || release.project !== DEFAULT_PROJECT) return false;
  if (release.origin !== 'baseline' || previousMinorPin(release)) return false;
  const stable = index.line(release.project, release.line)?.stable ?? [];
  const read = stable.slice(0, stable.indexOf(release)).findLast(previousMinorPin);
  if (read && entriesFor(read, goal).some(({ version }) => isInGoal(version, goal))) return true;
  const previous = index.line(release.project, previousMinor(release) ?? '')?.newest;
  const [own, theirs] = [serverVersion(release), previous ? serverVersion(previous) : null];
  if (!own || !theirs || !isOlder(minorOf(theirs), minorOf(own))) return false;
  return isInGoal(theirs, goal) && isFixedOnMinorOf(theirs, goal);
}

/** The versions that a release must get out of the goal's ranges, its own first. */
export const goalVersions = (index: FactIndex, release: Release, goal: Goal): (string | null)[] => [
  ...pinnedVersions(release, goal),
  ...apiserverVersions(index, release, goal),
  ...(lacksEntry(index, release, goal) ? [null] : []),
];

/** The first version that lies in the goal's ranges. */
export const affectedVersion = (
  index: FactIndex,
  release: Release,
  goal: Goal,
): string | undefined =>
  goalVersions(index, release, goal).find((version) => isInGoal(version, goal)) ?? undefined;

const isClear = (index: FactIndex, release: Release, goal: Goal): boolean =>
  goalVersions(index, release, goal).every(
    (version) => version !== null && !isInGoal(version, goal),
  );

export interface ShippedFix {
  release: Release;
  /** The lowest patch with the fix, or null if the line got clear by moving to another etcd minor. */
  patch: string | null;
}

/** Each release that took a line from affected to clear, oldest first. */
export function fixesOn(index: FactIndex, { stable }: Line, goal: Goal): ShippedFix[] {
  const fixes: ShippedFix[] = [];
  let affected: string | undefined;
  for (const release of stable) {
    if (!isClear(index, release, goal)) {
      affected = affectedVersion(index, release, goal) ?? affected;
    } else if (affected) {
      const minor = minorOf(affected);
      const stayed = goalVersions(index, release, goal).some(
        (each) => each && minorOf(each) === minor,
      );
      fixes.push({ release, patch: stayed ? lowestClearPatch(affected, goal.ranges) : null });
      affected = undefined;
    }
  }
  return fixes;
}

/** The ref whose kubeadm map counts: the branch, where the bundled data lacks the newest release's. */
export const refWithMap = (index: FactIndex, { newest, branch }: Line, goal: Goal): Release =>
  branch && previousMinorPin(branch) && lacksEntry(index, newest, goal) ? branch : newest;

export function standingOf(index: FactIndex, line: Line, goal: Goal, hasEnded: boolean): Standing {
  const { newest, branch } = line;
  const blank = { target: null, releasedIn: null, notBundled: false };
  const affected =
    affectedVersion(index, newest, goal) ??
    affectedVersion(index, refWithMap(index, line, goal), goal);
  if (affected) {
    const unmerged = hasEnded ? 'ended' : 'needed';
    const state = !hasEnded && branch && isClear(index, branch, goal) ? 'merged' : unmerged;
    return { state, current: affected, ...blank, target: lowestClearPatch(affected, goal.ranges) };
  }

  const current = goalVersions(index, newest, goal)[0] ?? null;
  if (!isClear(index, newest, goal)) {
    const notBundled =
      goal.role === 'client'
        ? whyUnknown(clientPin(newest)) === 'not-bundled'
        : lacksEntry(index, newest, goal);
    return { state: 'unknown', current, ...blank, notBundled };
  }
  const fix = fixesOn(index, line, goal).at(-1);
  if (!fix) return { state: 'not-affected', current, ...blank };
  return { state: 'released', current, ...blank, target: fix.patch, releasedIn: fix.release.ref };
}

/** A pinned version that a patch can fix. */
export interface PatchMove {
  role: Goal['role'];
  from: string;
  /** The lowest patch with the fix. */
  lowest: string;
  /** The patch to take: the lowest with the fix and with no known-bad fault that a later patch fixes. */
  to: string;
}

export function patchMove(
  index: FactIndex,
  { role, ranges }: Goal,
  from: string,
): PatchMove | null {
  const lowest = lowestClearPatch(from, ranges);
  if (lowest === null || lowest === from) return null;
  const avoidable = knownBadAdvisories(index.advisories, role)
    .flatMap((advisory) => advisory.ranges)
    .filter(({ fixed }) => fixed !== null && minorOf(fixed) === minorOf(from));
  const sound = lowestClearPatch(lowest, [...ranges, ...avoidable]);
  return { role, from, lowest, to: sound ?? lowest };
}

export interface PlannedLine {
  line: Line;
  standing: Standing;
  /** Whether the plan bumps it. */
  picked: boolean;
  moves: readonly PatchMove[];
}

function serverAfter({ line, picked, moves }: PlannedLine): string | null {
  const server = serverVersion(line.branch ?? line.newest);
  const move = moves.find(({ role, from }) => role === 'server' && from === server);
  return picked && move ? move.to : server;
}

const getsFix = ({ picked, standing }: PlannedLine): boolean =>
  picked || standing.state === 'merged' || standing.state === 'released';

function skipWarning(entry: PlannedLine, older: readonly PlannedLine[]): string[] {
  const { line, standing, picked } = entry;
  const fixed = older.find(getsFix);
  const isSkipped = standing.state === 'needed' || (standing.state === 'ended' && fixed?.picked);
  if (picked || !isSkipped || standing.target === null) return [];
  const reason = fixed ? `, though the older ${fixed.line.name} gets the fix` : '';
  return [`${line.name} is skipped${reason}. A skip must be explained.`];
}

function overtakeWarnings(entry: PlannedLine, newer: readonly PlannedLine[]): string[] {
  const own = entry.picked || entry.standing.state === 'merged' ? serverAfter(entry) : null;
  return newer.flatMap((other) => {
    const theirs = serverAfter(other);
    if (own === null || theirs === null || !isOlder(theirs, own)) return [];
    const [name, otherName] = [entry.line.name, other.line.name];
    return `${name} would overtake ${otherName}: it gets etcd ${own} while ${otherName} has ${theirs}.`;
  });
}

/** A fix goes to every maintained branch, newest first. `plan` must be in that order. */
export const orderWarnings = (plan: readonly PlannedLine[]): Map<string, string[]> =>
  new Map(
    plan.map((entry, at) => [
      entry.line.name,
      [...skipWarning(entry, plan.slice(at + 1)), ...overtakeWarnings(entry, plan.slice(0, at))],
    ]),
  );
