import type { Verdict } from '@/lib/domain/finding';
import type { Pull } from '@/lib/domain/pull';
import { rowWithAge } from '@/lib/rules/age';
import type { FactIndex } from '@/lib/rules/fact-index';
import { judgeEdit, type Edit } from '@/lib/rules/judge-edit';
import { judgeState, type Judged } from '@/lib/rules/judge-state';
import { stateOf, type Pinned } from '@/lib/rules/state';
import { worstVerdict } from '@/lib/rules/verdict';

const treeAt = (pull: Pull, side: 'before' | 'after'): Pinned => ({
  project: pull.project,
  ref: pull.branch,
  ...pull[side],
});

/** What a pull request introduces and resolves, judged from its fork point as `check` does. */
export const judgePull = (index: FactIndex, pull: Pull): Edit =>
  judgeEdit(index, treeAt(pull, 'before'), treeAt(pull, 'after'));

/** What its branch would pin with it. */
export const arrivalOf = (index: FactIndex, pull: Pull): Judged =>
  judgeState(index, stateOf(index, treeAt(pull, 'after')));

/** One that brings nothing new may still leave its line known-bad, so both count. */
export const pullVerdict = (index: FactIndex, pull: Pull): Verdict =>
  worstVerdict([
    rowWithAge(index, arrivalOf(index, pull)).verdict,
    ...judgePull(index, pull).introduced.flatMap(({ level }) => (level === 'note' ? [] : level)),
  ]);
