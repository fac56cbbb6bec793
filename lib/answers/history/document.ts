import { lacksFix } from '@/lib/answers/advisories/advisory';
import { standingBadge } from '@/lib/answers/advisories/document';
import type { ViewContext } from '@/lib/answers/context';
import { unknownSince } from '@/lib/answers/shared/support';
import {
  fold,
  headline,
  paragraph,
  section,
  table,
  warning,
  type AnswerDocument,
  type Blocks,
} from '@/lib/document/blocks';
import { onPage } from '@/lib/document/content';
import { code, joined, link, muted, unknown, type Inline } from '@/lib/document/inline';
import { dayOrUnknown, etcdLink } from '@/lib/document/values';
import type { Advisory } from '@/lib/domain/advisory';
import { groupBy, uniqueBy } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { paths } from '@/lib/domain/links';
import { daysBetween, formatDay, listed, sentences } from '@/lib/domain/wording';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import { fixOnLines, missingFixes, type FixOnLine, type HistoryView } from './history';

function etcdFix({ target, fixedOn, state }: FixOnLine): Inline {
  if (target) return [etcdLink(target), ' ', muted('(', dayOrUnknown(fixedOn), ')')];
  if (state === 'unknown') return unknown('unknown');
  return muted(state === 'released' ? 'came with a later etcd minor' : 'none on its etcd minor');
}

const names = (lines: readonly FixOnLine[]): string => listed(lines.map(({ line }) => line));

/** What the current lines still lack. Each fix links to its own history. */
export function missingSection(context: ViewContext, project: Project): Blocks {
  const groups = [...groupBy(missingFixes(context, project), ({ advisory }) => advisory.id)];
  const rows = groups.flatMap(([, lines]) => (lines[0] ? { ...lines[0], lines } : []));
  return section(
    'Fixes that current lines still lack',
    table('Missing fixes', rows, [
      [
        'Fix',
        ({ advisory }) => link(advisoryLabel(advisory), paths.fixHistory(project.id, advisory.id)),
      ],
      ['Lines without it', ({ lines }) => names(lines)],
      [
        'etcd with the fix',
        ({ lines }) => joined(uniqueBy(lines, ({ target }) => target ?? '').map(etcdFix)),
      ],
    ]),
    { aside: sentences('As far as the data shows.', unknownSince(context, project)) },
  );
}

/** For the short forms only. The page draws its chart and its bars in the browser. */
export const historyDocument = (
  { project, delays }: HistoryView,
  missing: Blocks,
): AnswerDocument => ({
  title: `How long etcd fixes took to reach ${project.name} releases`,
  blocks: [
    table('Fix delays', delays, [
      ['Line', ({ line }) => line],
      ['etcd fix', ({ fix, fixedOn }) => [code(fix), ` (${formatDay(fixedOn)})`]],
      ['Released in', ({ release, releasedOn }) => [code(release), ` (${formatDay(releasedOn)})`]],
      ['Days', ({ days }) => String(days)],
    ]),
    missing,
  ],
});

function daysCell({ state, target, fixedOn, releasedOn }: FixOnLine): Inline {
  if (state !== 'released' || !target) return null;
  return fixedOn && releasedOn ? String(daysBetween(fixedOn, releasedOn)) : unknown('unknown');
}

const linesTable = (label: string, project: Project, lines: readonly FixOnLine[]): Blocks =>
  table(label, lines, [
    [
      'Line',
      ({ line, stage }) => [
        link(line, paths.line(project.id, line)),
        stage === 'unreleased' && muted(' (pre-release)'),
      ],
    ],
    [
      'State',
      (line) => [
        standingBadge(line),
        line.releasedOn && [' ', muted('(', dayOrUnknown(line.releasedOn), ')')],
      ],
    ],
    ['etcd with the fix', etcdFix],
    lines.some(daysCell) && ['Days it took', daysCell],
  ]);

/** History, narrowed to one fix. */
export function fixHistoryDocument(
  context: ViewContext,
  project: Project,
  advisory: Advisory,
): AnswerDocument {
  const all = fixOnLines(context, project, advisory);
  const current = all.filter(({ stage }) => stage === 'current');
  const lacking = current.filter(lacksFix);
  const notKnown = current.filter(({ state }) => state === 'unknown');
  const ended = all.filter(({ stage, state }) => stage === 'over' && state !== 'released');
  const gap = unknownSince(context, project);
  return {
    title: `How long the fix took to reach ${project.name} releases: ${advisoryLabel(advisory)}`,
    blocks: [
      headline(
        sentences(
          lacking.length > 0 &&
            `${names(lacking)} still ${lacking.length > 1 ? 'lack' : 'lacks'} the fix.`,
          notKnown.length > 0 && `It is unknown for ${names(notKnown)}.`,
        ) || 'No current line in the data lacks the fix.',
      ),
      gap && warning(gap),
      onPage(
        paragraph('The advisory: ', link(advisory.title, paths.advisory(advisory.id, project.id))),
      ),
      linesTable(
        'Lines',
        project,
        all.filter((line) => !ended.includes(line)),
      ),
      ended.length > 0 &&
        onPage(fold('Lines that get no more releases', linesTable('Ended lines', project, ended))),
    ],
  };
}
