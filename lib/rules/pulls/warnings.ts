import { isPresent, unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { mapEntries } from '@/lib/domain/kubeadm-map';
import type { Pull } from '@/lib/domain/pull';
import { isOlder, minorOf } from '@/lib/domain/version';
import { formatDay, listed, sentences } from '@/lib/domain/wording';
import { pinnedVersions, type PatchMove } from '@/lib/rules/backport';
import type { FactIndex, Line } from '@/lib/rules/fact-index';
import { datesOf, nextDeadline } from '@/lib/rules/support';
import { affectsVerdict, isKnownBad } from '@/lib/rules/verdict';
import { movesOf, movesText } from './moves';
import { STAGE_LABELS, stageOf, waitsOf } from './stage';

export interface PullWarning {
  /** A few words, for a chip. */
  brief: string;
  text: string;
}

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

/** The one that waits for only a part of what each other waits for. */
const furthestAlong = (index: FactIndex, pulls: readonly Pull[]): Pull | undefined =>
  pulls.find((pull) => {
    const own = waitsOf(index, pull);
    return pulls
      .filter((other) => other !== pull)
      .map((other) => waitsOf(index, other))
      .every((waits) => waits.length > own.length && own.every((wait) => waits.includes(wait)));
  });

function overlapWarning(index: FactIndex, pull: Pull): PullWarning[] {
  const pinsOf = (each: Pull): string[] =>
    movesOf(each).map(({ role, from }) => `${role} ${minorOf(from?.version ?? '0')}`);
  const rivals = pullsOn(index, pull.project, pull.line).filter((other) =>
    pinsOf(other).some((pin) => pinsOf(pull).includes(pin)),
  );
  if (rivals.length < 2) return [];
  // Which to keep can be said only of pull requests that make the same moves.
  const areAlike = rivals.every((other) => movesText(other) === movesText(pull));
  const leader = areAlike ? furthestAlong(index, rivals) : undefined;
  const overlaps = `overlaps ${numbered(rivals.filter(({ number }) => number !== pull.number))}`;
  const brief =
    leader?.number === pull.number
      ? `${overlaps} and is further along`
      : `${STAGE_LABELS[stageOf(waitsOf(index, pull))]}, ${overlaps}`;
  const text = sentences(
    `${numbered(rivals)} overlap on ${pull.line}${areAlike ? ', so keep one' : ''}.`,
    leader && `#${leader.number} is further along.`,
  );
  return [{ brief, text }];
}

const shortWarnings = (index: FactIndex, pull: Pull, wanted: readonly PatchMove[]): PullWarning[] =>
  wanted.flatMap((move) => {
    const version = versionBrought(pull, move);
    if (version === null || !isOlder(version, move.to)) return [];
    const whole = pullsOn(index, pull.project, pull.line).filter(
      (other) => !isOlder(versionBrought(other, move) ?? version, move.to),
    );
    const remedy =
      whole.length > 0
        ? `${numbered(whole)} ${whole.length > 1 ? 'go' : 'goes'} that far.`
        : 'Amend it before it is approved.';
    return {
      brief: `stops short at ${version}`,
      text: `#${pull.number} stops short: ${pull.line} needs ${move.role} ${move.to}. ${remedy}`,
    };
  });

/** A pull request is judged from its fork point, so it cannot see that its branch already has the fix. */
function overtakenWarning(index: FactIndex, pull: Pull): PullWarning[] {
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
    ? [
        {
          brief: 'no longer needed',
          text: `#${pull.number} is no longer needed: ${branch.ref} already has the ${listed(unique(reached))}.`,
        },
      ]
    : [];
}

/** Warns that a line has ended, or will end before the project's next cherry-pick deadline. */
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

/** An image that is not there yet is known-bad too, but it is no fault of the pull request. */
function failureBrief(knownBad: readonly Finding[]): string {
  if (knownBad.length === 0) return 'adds a new problem';
  return knownBad.every(({ id }) => id === 'image-missing') ? 'waits for its image' : 'known-bad';
}

/** What a reviewer should know, worst first. `wanted` is what its line needs, and `introduced` what it brings. */
export function pullWarnings(
  index: FactIndex,
  pull: Pull,
  wanted: readonly PatchMove[],
  introduced: readonly Finding[],
): PullWarning[] {
  const blocking = unique(introduced.filter(affectsVerdict).map(({ label }) => `"${label}"`));
  const failure = {
    brief: failureBrief(introduced.filter(isKnownBad)),
    text: `etcd-skew check would fail #${pull.number}, which introduces ${listed(blocking)}.`,
  };
  return [
    ...(blocking.length > 0 ? [failure] : []),
    ...overtakenWarning(index, pull),
    ...shortWarnings(index, pull, wanted),
    ...overlapWarning(index, pull),
  ];
}
