import { isPresent, unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { mapEntries } from '@/lib/domain/kubeadm-map';
import type { Pull } from '@/lib/domain/pull';
import { isOlder, minorOf } from '@/lib/domain/version';
import { formatDay, listed } from '@/lib/domain/wording';
import { pinnedVersions, type PatchMove } from '@/lib/rules/backport';
import type { FactIndex, Line } from '@/lib/rules/fact-index';
import { datesOf, nextDeadline } from '@/lib/rules/support';
import { affectsVerdict } from '@/lib/rules/verdict';
import { movesOf } from './moves';

export const numbered = (pulls: readonly { number: number }[]): string =>
  listed(pulls.map(({ number }) => `#${number}`));

/** Oldest first. */
export const pullsOn = (index: FactIndex, project: string, line?: string): Pull[] =>
  index.facts.pulls
    .filter((pull) => pull.project === project && (line === undefined || pull.line === line))
    .sort((a, b) => a.number - b.number);

/** The version to which a pull request takes the pin that a move is about, if it touches that pin. */
export function versionBrought(
  pull: Pull,
  wanted: Pick<PatchMove, 'role' | 'from'>,
): string | null {
  // A pull request that forked before an earlier bump starts from another patch of the same minor.
  const move = movesOf(pull).find(
    ({ role, from }) =>
      role === wanted.role && minorOf(from?.version ?? '0') === minorOf(wanted.from),
  );
  return move?.to?.version ?? null;
}

export function bringsFix(pull: Pull, wanted: PatchMove): boolean {
  const version = versionBrought(pull, wanted);
  return version !== null && !isOlder(version, wanted.lowest);
}

function duplicateWarning(index: FactIndex, pull: Pull): string[] {
  const pinsOf = (each: Pull): string[] =>
    movesOf(each).map(({ role, from }) => `${role} ${minorOf(from?.version ?? '0')}`);
  const rivals = pullsOn(index, pull.project, pull.line).filter((other) =>
    pinsOf(other).some((pin) => pinsOf(pull).includes(pin)),
  );
  return rivals.length > 1 ? [`${numbered(rivals)} move the same pin on ${pull.line}.`] : [];
}

const shortWarnings = (pull: Pull, wanted: readonly PatchMove[]): string[] =>
  wanted.flatMap((move) => {
    const version = versionBrought(pull, move);
    return version !== null && isOlder(version, move.to)
      ? `#${pull.number} stops short: it takes the ${move.role} to ${version}, and ${pull.line} needs ${move.to}.`
      : [];
  });

/** It is judged from its fork point, so it still seems to fix what its branch has since had fixed. */
function overtakenWarning(index: FactIndex, pull: Pull): string[] {
  const branch = index.line(pull.project, pull.line)?.branch;
  if (!branch) return [];
  const reached = movesOf(pull).map(({ role, from, to, entryFor }) => {
    const target = to?.version;
    const versions = entryFor
      ? mapEntries(branch).flatMap((pin) =>
          pin.kubernetes.includes(entryFor) ? [pin.version] : [],
        )
      : pinnedVersions(branch, { role, ranges: [] });
    if (!target || target === from?.version || versions.includes(from?.version ?? null))
      return null;
    const same = versions.find((each) => minorOf(each ?? '0') === minorOf(target));
    return same && !isOlder(same, target) ? `${role} ${same}` : null;
  });
  return reached.length > 0 && reached.every(isPresent)
    ? [`#${pull.number} is overtaken: ${branch.ref} already has the ${listed(unique(reached))}.`]
    : [];
}

/** A line has no deadline after its last patch, while the project's other lines still have. */
export function endWarning(index: FactIndex, line: Line, day: string): string[] {
  const dates = datesOf(index, line);
  if (!dates?.endOfLife || nextDeadline(dates, day)) return [];
  const end = formatDay(dates.endOfLife);
  if (dates.endOfLife < day)
    return [`${line.name} ended on ${end}, so it may get no more patches.`];
  const [next] = index.facts.supportLines
    .filter(({ project, released }) => project === line.project && (released ?? day) <= day)
    .flatMap((each) => nextDeadline(each, day) ?? [])
    .sort();
  return next && dates.endOfLife < next
    ? [`${line.name} ends on ${end}, before the next cherry-pick deadline, ${formatDay(next)}.`]
    : [];
}

/** What a reviewer should know. `wanted` is what its line needs, and `introduced` what it brings. */
export function pullWarnings(
  index: FactIndex,
  pull: Pull,
  wanted: readonly PatchMove[],
  introduced: readonly Finding[],
): string[] {
  const blocking = unique(introduced.filter(affectsVerdict).map(({ label }) => `"${label}"`));
  return [
    ...duplicateWarning(index, pull),
    ...overtakenWarning(index, pull),
    ...shortWarnings(pull, wanted),
    ...(blocking.length > 0
      ? [`etcd-skew check would fail #${pull.number}, which introduces ${listed(blocking)}.`]
      : []),
  ];
}
