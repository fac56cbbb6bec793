import { projectTable, type ProjectRow } from '@/lib/answers/shared/project-table';
import {
  empty,
  facts,
  fold,
  headline,
  section,
  subtitle,
  table,
  verdict,
  type AnswerDocument,
  type Block,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage, slot } from '@/lib/document/content';
import { sourceName } from '@/lib/document/findings';
import {
  badge,
  code,
  joined,
  levelBadge,
  link,
  muted,
  outside,
  ownLine,
  remark,
  stacked,
  unbroken,
  strong,
  unknown,
  type Span,
  type Tone,
} from '@/lib/document/inline';
import { etcdLink } from '@/lib/document/values';
import { uniqueBy } from '@/lib/domain/collections';
import { paths } from '@/lib/domain/links';
import { counted, formatDay, sentences } from '@/lib/domain/wording';
import type { BackportState } from '@/lib/rules/backport';
import {
  describeStanding,
  lacksFix,
  startsText,
  type AdvisoryView,
  type LineStanding,
} from './advisory';

const TONES: Readonly<Record<BackportState, Tone>> = {
  'not-affected': 'note',
  needed: 'caution',
  merged: 'ok',
  released: 'ok',
  ended: 'note',
  unknown: 'unknown',
};

export const standingBadge = (...standing: Parameters<typeof describeStanding>): Span =>
  badge(TONES[standing[0].state], describeStanding(...standing));

function advisoryFacts({ advisory, scope, ranges, effects }: AdvisoryView): Block {
  const { appliesTo, condition, symptoms, disclosed, references, verifiedBy } = advisory;
  const affected = ranges.map(({ text, fixed, fixedOn }) => [
    code(text),
    fixed ? [': fixed in ', etcdLink(fixed), fixedOn && `, ${formatDay(fixedOn)}`] : ': no fix',
  ]);
  const sources = references.map((href) => outside(sourceName(href), href));
  return facts({
    [appliesTo === 'upgrade' ? 'Applies to' : `Affected ${appliesTo}s`]: [
      appliesTo === 'upgrade' ? scope : [onPage(stacked(affected)), inShort(scope)],
      advisory.confidence === 'partial' &&
        onPage(
          ownLine(
            unknown('One end of these ranges is inferred, and was not traced in etcd’s history.'),
          ),
        ),
    ],
    When: onPage(condition),
    Symptoms:
      symptoms.length > 0 &&
      onPage(
        stacked(symptoms.map((symptom) => code(symptom))),
        remark('The same message can have other causes, so check your version.'),
      ),
    'Effect on Kubernetes': onPage(
      stacked(effects.map(({ kubernetes, effect }) => [strong(kubernetes), `: ${effect}`])),
    ),
    Disclosed: disclosed && onPage(formatDay(disclosed)),
    Sources: [onPage(joined(sources)), inShort(sources[0])],
    'How it was traced': onPage(verifiedBy),
  });
}

function lineItem(project: string, standing: LineStanding): ProjectRow['items'][number] {
  const { line, stage, state, current, releasedIn } = standing;
  const details = [
    stage === 'unreleased' && 'pre-release',
    releasedIn ? `since ${releasedIn}` : lacksFix(standing) && current && `etcd ${current}`,
  ].filter(Boolean);
  return {
    label: state === 'released' ? badge('ok', 'Fixed') : standingBadge(standing),
    name: [
      link(line, paths.line(project, line)),
      details.length > 0 && [' ', muted('(', joined(details.map((each) => unbroken(each))), ')')],
    ],
  };
}

function linesTable(label: string, { advisory, projects }: AdvisoryView, areOver: boolean): Blocks {
  const rows = projects.flatMap(({ project, lines, gap }) => {
    const items = lines
      .filter(({ stage }) => (stage === 'over') === areOver)
      .map((line) => lineItem(project.id, line));
    const path = paths.backports(project.id, advisory.id);
    if (areOver) return items.length > 0 ? { project, path, items, gap: '' } : [];
    const none = `The data has no current line that pins an etcd ${advisory.appliesTo}.`;
    return { project, path, items, gap: sentences(items.length === 0 && none, gap) };
  });
  return projectTable(label, rows);
}

function countSentence({ projects }: AdvisoryView): string {
  const lines = projects.flatMap((each) => each.lines);
  const current = lines.filter(({ stage }) => stage === 'current');
  const hasUnreleased = lines.some(({ stage }) => stage === 'unreleased');
  if (current.length === 0) return 'The data has no current line to check.';
  const affected = current.filter(lacksFix).length;
  const notKnown = current.filter(({ state }) => state === 'unknown').length;
  const all = `of the ${counted(current.length, 'current line')} in the data${hasUnreleased ? ', not counting pre-releases' : ''}`;
  if (notKnown === 0) return `It affects ${affected || 'none'} ${all}.`;
  return affected > 0
    ? `It affects ${affected} ${all}, and is unknown for ${notKnown} more.`
    : `It is unknown for ${notKnown} ${all}, and affects no other.`;
}

const firingSection = (view: AdvisoryView): Block =>
  section(
    'Moves that it applies to',
    table('Steps', view.steps, [
      ['Project', ({ project }) => project.name],
      ['From', (step) => code(startsText(step))],
      [
        'Straight to',
        ({ project, from, to }) => link(code(to), paths.upgrade(project.id, from, to)),
      ],
      ['etcd', ({ before, after }) => code(`${before} → ${after}`)],
    ]) ||
      empty(
        'It applies to no move to a line’s newest release. ',
        link('Check an upgrade of your own.', '/upgrade'),
      ),
  );

export function advisoryDocument(view: AdvisoryView): AnswerDocument {
  const { id, title, level, severity, aliases, summary, appliesTo } = view.advisory;
  const names = uniqueBy([...aliases, id], (name) => name.toLowerCase());
  const ended = linesTable('Ended lines', view, true);
  return {
    title,
    blocks: [
      subtitle([...names, `${severity} severity`].join(' · ')),
      verdict(levelBadge(level), summary),
      appliesTo === 'upgrade'
        ? [advisoryFacts(view), firingSection(view)]
        : [
            headline(countSentence(view)),
            linesTable('Current lines', view, false),
            ended && onPage(fold('Lines that get no more releases', ended)),
            advisoryFacts(view),
            slot('progress'),
          ],
    ],
  };
}
