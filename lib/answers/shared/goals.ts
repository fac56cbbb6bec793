import { unique } from '@/lib/domain/collections';
import { isOfApiserver } from '@/lib/domain/stored-codes';
import type { Finding } from '@/lib/domain/finding';
import { patchMove, pinnedVersions, type Goal, type PatchMove } from '@/lib/rules/backport';
import type { Line } from '@/lib/rules/fact-index';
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

/** Each server, and the client, that a patch can fix on the line's branch. */
export const movesOn = (
  { index }: ViewContext,
  { branch, newest }: Line,
  goals: Goal[],
): PatchMove[] =>
  goals.flatMap((goal) =>
    unique(pinnedVersions(branch ?? newest, goal)).flatMap(
      (version) => (version ? patchMove(index, goal, version) : null) ?? [],
    ),
  );
