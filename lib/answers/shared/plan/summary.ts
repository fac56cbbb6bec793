import type { FactIndex } from '@/lib/rules/fact-index';
import { isApart } from '@/lib/rules/plan/cluster';
import type { Step } from '@/lib/rules/plan/step';
import { movesKubernetes, titleOf } from './step-words';

/** An upgrade that does nothing about etcd's setting. */
export const isPlainUpgrade = ({ action, from, to }: Step): boolean =>
  action === 'upgrade' && from.isSet === to.isSet;

/** A line's newest patch is the default stop, so a summary can leave it out. */
export const goesWithoutSaying = (index: FactIndex, step: Step): boolean =>
  isPlainUpgrade(step) &&
  step.to.release?.line !== step.from.release?.line &&
  step.to.release ===
    index.line(step.to.release?.project ?? '', step.to.release?.line ?? '')?.newest;

/** The steps as clauses. A run of upgrades through each line's newest patch becomes one. */
export function clausesOf(index: FactIndex, steps: readonly Step[]): string[] {
  const isLeftOut = (at: number): boolean => {
    const [step, next] = [steps[at], steps[at + 1]];
    return (
      !!step &&
      next?.action === 'upgrade' &&
      isPlainUpgrade(next) &&
      goesWithoutSaying(index, step) &&
      movesKubernetes(step) === movesKubernetes(next)
    );
  };
  return steps.flatMap((step, at) => {
    if (isLeftOut(at)) return [];
    if (isApart(step.to) && step.action === 'set-etcd' && steps[at - 1]?.action === 'set-etcd')
      return `to ${step.to.etcd ?? ''}`;
    const first = steps.findLastIndex((_, earlier) => earlier < at && !isLeftOut(earlier)) + 1;
    const from = steps[first]?.from ?? step.from;
    return titleOf(index, { ...step, from }, first < at ? ' line by line' : '');
  });
}

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Joins a plan's clauses, in order, into one sentence. */
export function sentenceOf(clauses: readonly string[]): string {
  const last = clauses.at(-1);
  if (!last) return '';
  return `${capital(clauses.length > 1 ? `${clauses.slice(0, -1).join(', ')}, then ${last}` : last)}.`;
}
