import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { hasTide, isHold, LABELS, type Pull } from '@/lib/domain/pull';
import { LACKS_CLA } from '@/lib/domain/stored-codes';
import type { FactIndex } from '@/lib/rules/fact-index';
import { movesOf } from './moves';
import { imageProgress } from './promotion';

export const STAGES = [
  'draft',
  'blocked',
  'in-review',
  'awaiting-release-managers',
  'ready',
] as const;
export type Stage = (typeof STAGES)[number];

export const STAGE_LABELS: Readonly<Record<Stage, string>> = {
  draft: 'draft',
  blocked: 'blocked',
  'in-review': 'in review',
  'awaiting-release-managers': 'awaiting release managers',
  ready: 'ready',
};

/** What a pull request can wait for, the most basic first. */
export const WAITS = [
  'author',
  'hold',
  'cla',
  'rebase',
  'image',
  'review',
  'approval',
  'release-managers',
] as const;
export type Wait = (typeof WAITS)[number];

const STAGE_WHILE: Readonly<Record<Wait, Stage>> = {
  author: 'draft',
  hold: 'blocked',
  cla: 'blocked',
  rebase: 'blocked',
  image: 'blocked',
  review: 'in-review',
  approval: 'in-review',
  'release-managers': 'awaiting-release-managers',
};

/** The images that a pull request newly pins and that are known not to be pullable yet. */
export const awaitedImages = (index: FactIndex, pull: Pull): string[] =>
  movesOf(pull).flatMap(({ from, to }) => {
    if (!to?.image || to.image === from?.image) return [];
    const { stage } = imageProgress(index, to.image);
    const isAwaited = stage === 'promoted' ? index.image(to.image) : stage !== 'unknown';
    return stage !== 'pullable' && isAwaited ? to.image : [];
  });

export const usesProw = (index: FactIndex, { project, labels }: Pull): boolean =>
  hasTide(index.project(project)?.repository ?? '') || labels.includes(LABELS.reviewed);

/** Only labels are read. A project that reviews without Prow's labels is always in review. */
export function waitsOf(index: FactIndex, pull: Pull): Wait[] {
  const has = (label: string): boolean => pull.labels.includes(label);
  const isPick = pull.project === DEFAULT_PROJECT && pull.branch.startsWith('release-');
  const holds: Record<Wait, boolean> = {
    author: pull.isDraft,
    hold: pull.labels.some(isHold),
    cla: has(LACKS_CLA),
    rebase: has(LABELS.needsRebase),
    image: awaitedImages(index, pull).length > 0,
    review: !has(LABELS.reviewed),
    approval: usesProw(index, pull) && !has(LABELS.approved),
    'release-managers': has(LABELS.pickNotApproved) || (isPick && !has(LABELS.pickApproved)),
  };
  return WAITS.filter((wait) => holds[wait]);
}

export const stageOf = ([first]: readonly Wait[]): Stage => (first ? STAGE_WHILE[first] : 'ready');
