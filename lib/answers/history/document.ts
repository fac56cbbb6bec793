import { table, type AnswerDocument } from '@/lib/document/blocks';
import { code } from '@/lib/document/inline';
import { formatDay } from '@/lib/domain/wording';
import type { HistoryView } from './history';

/** For the short forms only. The page draws its chart and its bars in the browser. */
export const historyDocument = ({ project, delays }: HistoryView): AnswerDocument => ({
  title: `How long etcd fixes took to reach ${project.name} releases`,
  blocks: table('Fix delays', delays, [
    ['Line', ({ line }) => line],
    ['etcd fix', ({ fix, fixedOn }) => [code(fix), ` (${formatDay(fixedOn)})`]],
    ['Released in', ({ release, releasedOn }) => [code(release), ` (${formatDay(releasedOn)})`]],
    ['Days', ({ days }) => String(days)],
  ]),
});
