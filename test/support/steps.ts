import type { PlanStep } from '@/lib/answers/shared/plan/plan';

/** The steps that change what a cluster runs. */
export const movesOf = (plan: readonly PlanStep[]): PlanStep[] =>
  plan.filter(({ action }) => action !== 'prepare');

/** Each move in a few words, such as `upgrade v1.34.10 3.6.5 unset`. */
export const outline = (plan: readonly PlanStep[]): string[] =>
  movesOf(plan).map(({ action, release, etcd, removesOverride }) =>
    [action, release, etcd, removesOverride && 'unset'].filter(Boolean).join(' '),
  );
