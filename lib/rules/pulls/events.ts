import type { FeedEvent } from '@/lib/domain/facts';
import type { Pull } from '@/lib/domain/pull';
import { VERDICT_LABELS } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import { pullVerdict } from './judge-pull';
import { movesText } from './moves';
import { STAGE_LABELS, stageOf, waitsOf } from './stage';
import { pullsOn } from './warnings';

type Standing = Record<'moves' | 'stage' | 'verdict', string>;

const standingOf = (index: FactIndex, pull: Pull): Standing => ({
  moves: movesText(pull),
  stage: STAGE_LABELS[stageOf(waitsOf(index, pull))],
  verdict: VERDICT_LABELS[pullVerdict(index, pull)],
});

function newsOf(now: Standing, was: Standing | undefined): string | null {
  if (was?.moves !== now.moves) return `would move the etcd ${now.moves}`;
  if (was.stage !== now.stage) return `is now ${now.stage}`;
  return was.verdict === now.verdict ? null : 'has a new verdict';
}

/** One entry for each bump that is new, or has another target, stage or verdict. A merge is a pin change. */
export const pullEvents = (before: FactIndex, after: FactIndex): FeedEvent[] =>
  after.projects.flatMap(({ id: project, name }) =>
    pullsOn(after, project).flatMap((pull): FeedEvent[] => {
      const { number, line, branch } = pull;
      const was = pullsOn(before, project, line).find((each) => each.number === number);
      const now = standingOf(after, pull);
      const news = newsOf(now, was && standingOf(before, was));
      if (!news) return [];
      const title = `${name} ${line}: #${number} ${news} (${now.verdict})`;
      const summary = `It moves the etcd ${now.moves} on ${branch}. Verdict: ${now.verdict}. Stage: ${now.stage}.`;
      return [{ kind: 'pull-request', project, line, ref: String(number), title, summary }];
    }),
  );
