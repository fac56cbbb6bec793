import { unique } from '@/lib/domain/collections';
import { isOlder, minorOf } from '@/lib/domain/version';
import { sentences } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import { etcdOf, isApart, offers, pinOf } from '@/lib/rules/plan/cluster';
import { planTo } from '@/lib/rules/plan/planner';
import { isRollback, judgeStep, settableIn, type Step } from '@/lib/rules/plan/step';
import { isBefore } from '@/lib/rules/plan/stops';
import { limitSentence } from '@/lib/answers/shared/plan/step-words';
import { clausesOf, isPlainUpgrade, sentenceOf } from '@/lib/answers/shared/plan/summary';
import { ALL_CLEAR, nameOf, type JudgedStep } from './headline';
import { withKubernetesChosen, type Question } from './question';

/** The planner's answer to a question. */
export interface Way {
  /** As it was planned for, with a Kubernetes minor where that matters. */
  question: Question;
  isMinorAssumed: boolean;
  /** Null if there is no safe way. */
  steps: Step[] | null;
  /** The plan to the nearest release that has a safe way, if this one has none. */
  instead: Step[] | null;
}

function nearestSafe(index: FactIndex, { from, goal }: Question): Step[] | null {
  const { release } = goal;
  if (!release || !from.release) return null;
  const isForward = isBefore(index, from.release, release);
  for (const { name, newest, stable } of index.lines(release.project)) {
    const isNear = isForward
      ? !isOlder(name, release.line)
      : name === release.line && name !== from.release.line;
    if (
      !isNear ||
      stable.length === 0 ||
      !isBefore(index, release, newest) ||
      !offers(newest, goal.kubernetes)
    )
      continue;
    const steps = planTo(index, from, { ...goal, release: newest });
    if (steps) return steps;
  }
  return null;
}

export function wayFor(index: FactIndex, asked: Question): Way {
  const question = withKubernetesChosen(index, asked);
  const { image } = question.goal;
  const steps =
    planTo(index, question.from, question.goal)?.map((step, at, all) =>
      image && at === all.length - 1 ? { ...step, to: { ...step.to, image } } : step,
    ) ?? null;
  return {
    question,
    isMinorAssumed: question !== asked,
    steps,
    instead: steps ? null : nearestSafe(index, question),
  };
}

/** What to do, in one sentence. A plan that is only the move that was asked goes without saying. */
export function waySentence(
  index: FactIndex,
  { question, isMinorAssumed, steps, instead }: Way,
): string {
  const { from, goal } = question;
  if (!steps) {
    const end = instead?.at(-1)?.to;
    return sentences(
      `The data shows no safe way to ${goal.release?.ref ?? goal.etcd ?? ''}${end ? `, but one to ${nameOf(end)}` : ''}.`,
      !end && limitSentence(index, from),
    );
  }
  const clauses = clausesOf(index, steps);
  const isAsAsked =
    clauses.length === 1 &&
    (!goal.release || steps.every(isPlainUpgrade)) &&
    steps[0]?.action !== 'downgrade-etcd';
  const mayBeSet =
    from.release &&
    from.etcd !== null &&
    from.etcd !== pinOf(from)?.version &&
    settableIn(from).length > 0 &&
    !isApart(from) &&
    !steps.some((step) => step.from.isSet || step.to.isSet);
  const minors = unique([from.kubernetes, goal.kubernetes]).join(' → ');
  return sentences(
    !isAsAsked && sentenceOf(clauses),
    mayBeSet &&
      `If you set etcd ${from.etcd ?? ''} yourself, it stays until you remove that setting.`,
    isMinorAssumed && `The plan is for Kubernetes ${minors}; name yours if it is another.`,
  );
}

export const recommendedStops = (steps: readonly Step[]): string[] =>
  unique(steps.flatMap(({ from, to }) => [nameOf(from), nameOf(to)]));

/** The part of a plan that stands for one step of the move as it was asked. */
export function adviceOnStep(
  index: FactIndex,
  plan: readonly Step[] | null,
  asked: JudgedStep,
  next: Step | undefined,
): { safe: boolean; installFirst: string | null; advice: string } {
  if (!plan)
    return {
      safe: asked.verdict === 'ok',
      installFirst: null,
      advice: asked.verdict === 'ok' ? ALL_CLEAR : 'The data shows no safe way.',
    };
  const isBack = isRollback(index, asked);
  const startsBefore = ({ from: { release } }: Step, { from: { release: other } }: Step): boolean =>
    !!release && !!other && release !== other && isBefore(index, release, other) !== isBack;
  const part = plan.filter(
    (step) => !startsBefore(step, asked) && (!next || startsBefore(step, next)),
  );
  const first = part.findLast(
    ({ action, from, to }) =>
      action === 'set-etcd' &&
      from.release &&
      minorOf(etcdOf(from) ?? '0') === minorOf(etcdOf(to) ?? '0'),
  );
  return {
    safe: part.every(
      (step) =>
        (!step.from.release || (isPlainUpgrade(step) && step.to.isSet === asked.to.isSet)) &&
        judgeStep(index, step).verdict === 'ok',
    ),
    installFirst: first ? etcdOf(first.to) : null,
    advice: (asked.verdict !== 'ok' && sentenceOf(clausesOf(index, part))) || ALL_CLEAR,
  };
}
