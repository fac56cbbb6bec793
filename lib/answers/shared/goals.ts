import { unique } from '@/lib/domain/collections';
import { isOfApiserver } from '@/lib/domain/stored-codes';
import type { Finding } from '@/lib/domain/finding';
import { clientVersion, serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { compareVersions, isOlder, minorOf } from '@/lib/domain/version';
import {
  patchMove,
  pinnedVersions,
  versionGoal,
  type Goal,
  type PatchMove,
} from '@/lib/rules/backport';
import { isInOneGoMod } from '@/lib/rules/bump';
import type { FactIndex, Line } from '@/lib/rules/fact-index';
import { affectsVerdict } from '@/lib/rules/verdict';
import type { ViewContext } from '@/lib/answers/context';

/** The advisories of a line's newest release that a patch bump of its own pins would clear. */
export const fixableFindings = ({ index }: ViewContext, line: Line): Finding[] =>
  index
    .assessment(line.newest)
    .findings.filter(
      (finding) => affectsVerdict(finding) && finding.fixedIn !== null && !isOfApiserver(finding),
    );

/** A line's goals when no advisory or version is named: all that a patch would clear. */
export function fixableGoals(context: ViewContext, line: Line): Goal[] {
  const advisories = fixableFindings(context, line).flatMap(
    ({ id }) => context.index.advisory(id) ?? [],
  );
  return (['server', 'client'] as const)
    .map((role) => ({
      role,
      ranges: advisories
        .filter(({ appliesTo }) => appliesTo === role)
        .flatMap(({ ranges }) => ranges),
    }))
    .filter(({ ranges }) => ranges.length > 0);
}

/** One go.mod takes one version: the highest that either needs, or a later one if that server is known-bad. */
function asOne(index: FactIndex, base: Release, moves: PatchMove[]): PatchMove[] {
  const [server, client] = [serverVersion(base), clientVersion(base)];
  const needed = moves
    .map(({ to }) => to)
    .sort(compareVersions)
    .at(-1);
  if (!needed || !server || !client || minorOf(server) !== minorOf(client)) return moves;
  const sound = patchMove(index, versionGoal(needed), server)?.to ?? needed;
  const to = isOlder(sound, client) ? client : sound;
  const both: PatchMove[] = [
    { role: 'server', from: server, lowest: to === sound ? needed : to, to },
    { role: 'client', from: client, lowest: to, to },
  ];
  return both
    .filter(({ from }) => isOlder(from, to))
    .map((move) => moves.find(({ role, to: own }) => role === move.role && own === to) ?? move);
}

/** Each server, and the client, that a patch can fix on the line's branch. */
export function movesOn(
  { index }: ViewContext,
  { branch, newest }: Line,
  goals: Goal[],
): PatchMove[] {
  const base = branch ?? newest;
  const moves = goals.flatMap((goal) =>
    unique(pinnedVersions(base, goal)).flatMap(
      (version) => (version ? patchMove(index, goal, version) : null) ?? [],
    ),
  );
  return isInOneGoMod(base) ? asOne(index, base, moves) : moves;
}
