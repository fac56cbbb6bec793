import { groupBy, isPresent, unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { counted, formatDay, listed, sentences } from '@/lib/domain/wording';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import type { Line } from '@/lib/rules/fact-index';
import { gapSentence } from '@/lib/rules/gaps';
import { gapsIn } from '@/lib/rules/judge-state';
import { stateOf } from '@/lib/rules/state';
import { hasSchedule, maintainedLines, unseenLines } from '@/lib/rules/support';
import type { ViewContext } from '@/lib/answers/context';
import { cachedBySnapshot } from '@/lib/answers/snapshot-cache';
import { unknownSince, supportOf } from '@/lib/answers/shared/support';
import { bumpTargets, nextStepsOf, type NextStep } from './next-step';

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

function stateSentence(context: ViewContext, project: Project, lines: readonly Line[]): string {
  const { index } = context;
  if (index.lines(project.id).length === 0) return `There is no data for ${project.name} yet.`;
  if (lines.length === 0) return 'None of the releases in the data is supported on this date.';

  const withVerdict = (verdict: string): Line[] =>
    lines.filter(({ newest }) => index.assessment(newest).verdict === verdict);
  const [bad, unread] = [withVerdict('known-bad'), withVerdict('unknown')];
  const unseen = unseenLines(index, project.id, context.day).length;
  const kind = hasSchedule(index, project.id)
    ? `${unseen > 0 ? `${lines.length} of ` : ''}${counted(lines.length + unseen, 'supported line')}`
    : `The ${lines.length === 1 ? 'newest released line' : `${lines.length} newest released lines`}`;
  const where = unseen === 0 ? ' in the data' : ` ${lines.length === 1 ? 'is' : 'are'} in the data`;
  const scope = kind + (unknownSince(context, project) && where);
  const problems = [
    ...(bad.length > 0 ? [`${names(bad)} ${bad.length === 1 ? 'is' : 'are'} known-bad`] : []),
    ...(unread.length > 0 ? [`${names(unread)} could not be judged in full`] : []),
  ];
  const calm = ['not', 'neither'][lines.length - 1] ?? 'none';
  return `${scope}${problems.length > 0 ? `: ${problems.join(', and ')}` : `, ${calm} known-bad`}.`;
}

/** Said only if every line that takes patches is clear, and then with what was not checked. */
function allClearSentence({ index }: ViewContext, live: readonly Line[]): string {
  const isClear = ({ newest }: Line): boolean => index.assessment(newest).verdict === 'ok';
  if (live.length === 0 || !live.every(isClear)) return '';
  const gaps = live.flatMap(({ newest }) => gapsIn(index, stateOf(index, newest)));
  return sentences('No line that takes patches needs a bump.', gapSentence(gaps));
}

export interface Headline {
  /** What the released lines need, and how they stand if that is bad or there is no more to say. */
  lead: string;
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
    const action = sentences(
      bumpSentence(context, bumps),
      merged.length > 0 && `The fix is merged but not yet released on ${names(merged)}.`,
      !behind && allClearSentence(context, live),
    );
    const state = stateSentence(context, project, live);
    const due = deadline && `Next cherry-pick deadline: ${formatDay(deadline)}.`;
    const isCalm = live.every(({ newest }) =>
      ['ok', 'caution'].includes(context.index.assessment(newest).verdict),
    );
    return action && isCalm
      ? { lead: action, rest: sentences(state, behind, due) }
      : { lead: sentences(action, state), rest: sentences(behind, due) };
  },
);

export const headlineText = ({ lead, rest }: Headline): string => sentences(lead, rest);

/** What needs attention on the lines that still take patches. */
export const headlineOf = (context: ViewContext, project: Project): string =>
  headlineText(headlineParts(context, project));
