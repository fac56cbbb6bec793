import type { Advisory, Range } from '@/lib/domain/advisory';
import { clientPin, serverPins, serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { isOlder, minorOf } from '@/lib/domain/version';
import type { Line } from './fact-index';
import { lowestClearPatch, rangeHolding } from './ranges';

/** Versions to get off, on the client or the server. */
export interface Goal {
  role: 'client' | 'server';
  ranges: readonly Range[];
}

export type BackportState = 'not-affected' | 'needed' | 'merged' | 'released' | 'ended' | 'unknown';

export interface Standing {
  state: BackportState;
  /** The version that the line's newest release pins. */
  current: string | null;
  /** The lowest patch of the line's etcd minor with the fix. */
  target: string | null;
  releasedIn: string | null;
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

export function goalVersions(release: Release, { role }: Goal): (string | null)[] {
  const pins = role === 'server' ? serverPins(release) : [clientPin(release) ?? []].flat();
  return pins.map(({ version }) => version);
}

/** The first pinned version that the goal wants gone. */
export const affectedVersion = (release: Release, goal: Goal): string | undefined =>
  goalVersions(release, goal).find(
    (version): version is string => !!version && !!rangeHolding(version, goal.ranges),
  );

const isClear = (release: Release, goal: Goal): boolean =>
  !affectedVersion(release, goal) && !goalVersions(release, goal).includes(null);

export function standingOf(line: Line, goal: Goal, hasEnded: boolean): Standing {
  const { newest, branch } = line;
  const affected = affectedVersion(newest, goal);
  if (affected) {
    const unmerged = hasEnded ? 'ended' : 'needed';
    const state = !hasEnded && branch && isClear(branch, goal) ? 'merged' : unmerged;
    return {
      state,
      current: affected,
      target: lowestClearPatch(affected, goal.ranges),
      releasedIn: null,
    };
  }

  const current = goalVersions(newest, goal)[0] ?? null;
  if (!isClear(newest, goal)) return { state: 'unknown', current, target: null, releasedIn: null };
  const lastAffected = line.stable.findLast((release) => affectedVersion(release, goal));
  if (!lastAffected) return { state: 'not-affected', current, target: null, releasedIn: null };
  const fixed = line.stable
    .slice(line.stable.indexOf(lastAffected))
    .find((release) => isClear(release, goal));
  const target = lowestClearPatch(affectedVersion(lastAffected, goal) ?? '0', goal.ranges);
  const staysOnMinor = target !== null && current !== null && minorOf(target) === minorOf(current);
  return {
    state: 'released',
    current,
    target: staysOnMinor ? target : null,
    releasedIn: fixed?.ref ?? null,
  };
}

export interface PlannedLine {
  line: Line;
  standing: Standing;
  /** Whether the plan bumps it, and to which server. */
  picked: boolean;
  targets: { server?: string | undefined };
}

const serverAfter = ({ line, picked, targets }: PlannedLine): string | null =>
  (picked ? targets.server : undefined) ?? serverVersion(line.branch ?? line.newest);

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

/** Picks go to every maintained branch, newest first. `plan` is in that order. */
export const orderWarnings = (plan: readonly PlannedLine[]): Map<string, string[]> =>
  new Map(
    plan.map((entry, at) => [
      entry.line.name,
      [...skipWarning(entry, plan.slice(at + 1)), ...overtakeWarnings(entry, plan.slice(0, at))],
    ]),
  );
