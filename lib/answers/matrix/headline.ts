import { groupBy, isPresent, unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { counted, formatDay, listed, sentences } from '@/lib/domain/wording';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import type { Line } from '@/lib/rules/fact-index';
import { gapSentence } from '@/lib/rules/gaps';
import { gapsIn } from '@/lib/rules/judge-state';
import { stateOf } from '@/lib/rules/state';
import { hasSchedule, maintainedLines } from '@/lib/rules/support';
import type { ViewContext } from '@/lib/answers/context';
import { cachedBySnapshot } from '@/lib/answers/snapshot-cache';
import { unknownSince, supportOf } from '@/lib/answers/shared/support';
import { bumpTargets, nextStepsOf, type NextStep } from './next-step';

const UNJUDGED = 'could not be fully checked';

type Task = Line & { step: NextStep };

const names = (lines: readonly Line[]): string => listed(lines.map(({ name }) => name));

/** Lines that need the same patches are named together. */
function bumpSentence({ index }: ViewContext, bumps: readonly Task[]): string {
  if (bumps.length === 0) return '';
  const needs = [...groupBy(bumps, ({ step }) => bumpTargets(step))].map(
    ([targets, group]) =>
      `${names(group)} ${group.length === 1 ? 'needs' : 'need'} etcd ${targets}`,
  );
  const [worst, ...others] = unique(bumps.map(({ step }) => step.clears[0]));
  const advisory = others.length === 0 && index.advisory(worst ?? '');
  if (!advisory) return `${needs.join('; ')}.`;
  const label = advisoryLabel(advisory);
  const reason = label.startsWith('CVE-') ? label : `“${label}”`;
  return `${needs.join('; ')}${needs.length > 1 ? ',' : ''} for ${reason}.`;
}

/** Such as `Of the 4 newest lines, 3 are known-bad: 1.5, 1.4 and 1.3.` */
function stateSentence(context: ViewContext, project: Project, lines: readonly Line[]): string {
  const { index } = context;
  if (index.lines(project.id).length === 0) return `There is no data for ${project.name} yet.`;
  if (lines.length === 0) return 'None of the releases in the data is supported on this date.';

  const kind = hasSchedule(index, project.id) ? 'supported line' : 'newest line';
  const isOne = lines.length === 1;
  const scope =
    (isOne ? kind : counted(lines.length, kind)) +
    (unknownSince(context, project) && ' in the data');
  const withVerdict = (verdict: string): Line[] =>
    lines.filter(({ newest }) => index.assessment(newest).verdict === verdict);
  const [bad, unknown] = [withVerdict('known-bad'), withVerdict('unknown')];
  const share = ({ length }: readonly Line[]): string =>
    isOne ? `The ${scope}` : `Of the ${scope}, ${length}`;
  if (bad.length > 0) {
    const also = unknown.length > 0 ? `; ${names(unknown)} ${UNJUDGED}` : '';
    return `${share(bad)} ${bad.length === 1 ? 'is' : 'are'} known-bad: ${names(bad)}${also}.`;
  }
  if (unknown.length === lines.length) return `The ${scope} ${UNJUDGED}: ${names(unknown)}.`;
  if (unknown.length > 0) return `${share(unknown)} ${UNJUDGED}: ${names(unknown)}.`;
  return isOne ? `The ${scope} is not known-bad.` : `None of the ${scope} is known-bad.`;
}

/** Empty unless every maintained line is clear. It names any side check that was not made. */
function allClearSentence({ index }: ViewContext, live: readonly Line[]): string {
  const isClear = ({ newest }: Line): boolean => index.assessment(newest).verdict === 'ok';
  if (live.length === 0 || !live.every(isClear)) return '';
  const gaps = live.flatMap(({ newest }) => gapsIn(index, stateOf(index, newest)));
  return sentences('No maintained line needs an etcd bump.', gapSentence(gaps));
}

export interface Headline {
  /** What the released lines need, and which of them are known-bad or unknown. */
  lead: string;
  /** The small print after it. */
  rest: string;
}

export const headlineParts = cachedBySnapshot(
  (context: ViewContext, project: Project): Headline => {
    const steps = nextStepsOf(context, project);
    const live = maintainedLines(context.index, project.id, context.day).toReversed();
    const tasks = (action: NextStep['action']): Task[] =>
      live.flatMap((line) => {
        const step = steps.get(line.name);
        return step?.action === action ? { ...line, step } : [];
      });
    const [bumps, merged] = [tasks('bump'), tasks('release')];
    const [deadline] = bumps
      .map((line) => supportOf(context, line).nextDeadline)
      .filter(isPresent)
      .sort();
    const behind = unknownSince(context, project);
    const bump = bumpSentence(context, bumps);
    const release =
      merged.length > 0 && `The fix is merged but not yet released on ${names(merged)}.`;
    const action = bump || release || (behind ? '' : allClearSentence(context, live));
    const alsoMerged = bump && release;
    const state = stateSentence(context, project, live);
    const due = deadline && `Next cherry-pick deadline: ${formatDay(deadline)}.`;
    const isCalm = live.every(({ newest }) =>
      ['ok', 'caution'].includes(context.index.assessment(newest).verdict),
    );
    // After a fix that is needed, "none is known-bad" would read as an all-clear.
    const lead = action && isCalm ? action : sentences(action, state);
    return { lead, rest: sentences(alsoMerged, behind, due) };
  },
);

export const headlineText = ({ lead, rest }: Headline): string => sentences(lead, rest);

/** What needs attention on the lines that still take patches. */
export const headlineOf = (context: ViewContext, project: Project): string =>
  headlineText(headlineParts(context, project));
