import {
  empty,
  facts,
  fold,
  paragraph,
  section,
  smallPrint,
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
  strong,
  unknown,
  type Inline,
  type Span,
  type Tone,
} from '@/lib/document/inline';
import { etcdLink, etcdOrUnknown, releaseLink } from '@/lib/document/values';
import { uniqueBy } from '@/lib/domain/collections';
import { paths } from '@/lib/domain/links';
import { counted, formatDay, NOT_BUNDLED } from '@/lib/domain/wording';
import type { BackportState } from '@/lib/rules/backport';
import { describeStanding, startsText, type AdvisoryView } from './advisory';

type ProjectLines = AdvisoryView['projects'][number];
type LineStanding = ProjectLines['lines'][number];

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
    [appliesTo === 'upgrade' ? 'Fires on' : `Affected ${appliesTo}s`]: [
      appliesTo === 'upgrade' ? scope : [onPage(stacked(affected)), inShort(scope)],
      advisory.confidence === 'partial' &&
        onPage(ownLine(unknown('A bound of these ranges is inferred, not traced.'))),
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

function standingsTable(label: string, projects: readonly ProjectLines[]): Blocks {
  const rows = projects.flatMap(({ project, lines }) =>
    lines.map((line) => ({ ...line, project })),
  );
  const pinned = ({ current, notBundled }: LineStanding): Inline =>
    etcdOrUnknown(current, notBundled ? NOT_BUNDLED : 'could not read');
  return table(
    label,
    rows,
    [
      [
        'Line',
        ({ project, line }) => [
          inShort(`${project.name} `),
          link(line, paths.line(project.id, line)),
        ],
      ],
      ['Newest release', ({ project, ref }) => releaseLink(project.id, ref)],
      ['It pins', pinned],
      ['State', (line) => standingBadge(line)],
    ],
    { fitsPhone: true, isDetail: ({ state }) => state === 'not-affected' },
  );
}

function projectFold(id: string, standings: ProjectLines, isOpen: boolean): Block {
  const { project, lines } = standings;
  if (lines.length === 0)
    return paragraph(muted(strong(project.name), ': no such pin in the data.'));
  const unfixed = lines.filter(({ state }) => state === 'needed' || state === 'ended').length;
  const notKnown = lines.filter(({ state }) => state === 'unknown').length;
  return fold(
    [
      strong(project.name),
      `: ${unfixed} of ${counted(lines.length, 'line')} without the fix`,
      notKnown > 0 && `, ${notKnown} not known`,
    ],
    [
      smallPrint(link('Plan the backports →', paths.backports(project.id, id))),
      standingsTable(project.name, [standings]),
    ],
    { isOpen },
  );
}

const standingsSection = ({ advisory, projects }: AdvisoryView): Block =>
  section('The state of each line', [
    onPage(projects.map((each, at) => projectFold(advisory.id, each, at === 0))),
    inShort(
      standingsTable('Lines', projects),
      paragraph('Lines that were never affected are left out.'),
    ),
  ]);

const firingSection = (view: AdvisoryView): Block =>
  section(
    'Where it fires',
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
        'It fires on no move to a line’s newest release. ',
        link('Check an upgrade of your own.', '/upgrade'),
      ),
  );

export function advisoryDocument(view: AdvisoryView): AnswerDocument {
  const { id, title, level, severity, aliases, summary, appliesTo } = view.advisory;
  const names = uniqueBy([...aliases, id], (name) => name.toLowerCase());
  return {
    title,
    blocks: [
      subtitle([...names, `${severity} severity`].join(' · ')),
      verdict(levelBadge(level), summary),
      advisoryFacts(view),
      appliesTo === 'upgrade' ? firingSection(view) : [slot('progress'), standingsSection(view)],
    ],
  };
}
