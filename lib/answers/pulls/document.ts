import {
  list,
  paragraph,
  section,
  table,
  warning,
  type AnswerDocument,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage } from '@/lib/document/content';
import { badge, link, muted, outside, sharedLink } from '@/lib/document/inline';
import { unique } from '@/lib/domain/collections';
import type { Level } from '@/lib/domain/finding';
import { paths } from '@/lib/domain/links';
import { formatDay } from '@/lib/domain/wording';
import { isKnownBad } from '@/lib/rules/verdict';
import { standingOf } from './chips';
import type { PullObject, Pulls } from './pulls';

export function toneOf({ introduced, worstWarning, stage }: PullObject): Level {
  if (introduced.some(isKnownBad)) return 'known-bad';
  return worstWarning || stage === 'blocked' ? 'caution' : 'note';
}

export function pullsTable(
  { project, pulls }: Pick<Pulls, 'project' | 'pulls'>,
  label = 'Pull requests',
): Blocks {
  const pathOf = ({ number }: PullObject): string => paths.pull(project, number);
  return table(label, pulls, [
    ['Pull request', (pull) => link(outside(`#${pull.number}`, pull.url), pathOf(pull))],
    ['Line', ({ line }) => link(line, paths.line(project, line))],
    ['Moves', (pull) => [onPage(pull.moves), inShort(sharedLink(pull.moves, pathOf(pull)))]],
    ['Status', (pull) => badge(toneOf(pull), standingOf(pull))],
    ['Title', ({ title }) => muted(title), 'page'],
    pulls.some(({ deadline }) => deadline) && [
      'Deadline',
      ({ deadline }) => deadline && formatDay(deadline),
      'short',
    ],
  ]);
}

/** The open pull requests. */
export const pullsDocument = (name: string, view: Pulls): AnswerDocument => ({
  title: `etcd bumps in flight in ${name}`,
  blocks: [
    inShort(paragraph(view.summary)),
    section('Open pull requests that move a pin', pullsTable(view)),
    inShort(
      list(view.pulls.map(({ number, waiting }) => waiting.replace(/^It/, `#${number}`))),
      unique(view.pulls.flatMap(({ warnings }) => warnings)).map((text) => warning(text)),
    ),
  ],
});
