import { bumpFolds } from '@/lib/answers/shared/bump-blocks';
import { clientMoveBlocks } from '@/lib/answers/shared/client-cost';
import {
  facts,
  findings,
  headline,
  list,
  paragraph,
  section,
  sideBySide,
  subtitle,
  table,
  verdict,
  warning,
  type AnswerDocument,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage, slot } from '@/lib/document/content';
import { detailOf, findingNames, findingTitle, gapsSection } from '@/lib/document/findings';
import {
  badge,
  code,
  levelBadge,
  link,
  muted,
  outside,
  sharedLink,
  type Span,
} from '@/lib/document/inline';
import { unique } from '@/lib/domain/collections';
import { paths, withQuery } from '@/lib/domain/links';
import { formatDay, sentences } from '@/lib/domain/wording';
import { FactIndex } from '@/lib/rules/fact-index';
import { STAGE_LABELS } from '@/lib/rules/pulls/stage';
import type { OpenPullView, PullPage } from './pull-page';
import type { PullObject, Pulls } from './pulls';

const stageBadge = (stage: PullObject['stage']): Span =>
  badge(stage === 'blocked' ? 'caution' : 'note', STAGE_LABELS[stage]);

function pullsTable({ project, pulls }: Pulls): Blocks {
  const pathOf = ({ number }: PullObject): string => paths.pull(project, number);
  return table('Pull requests', pulls, [
    ['Pull request', (pull) => link(outside(`#${pull.number}`, pull.url), pathOf(pull))],
    ['Line', ({ line }) => code(line)],
    ['Moves', (pull) => [onPage(pull.moves), inShort(sharedLink(pull.moves, pathOf(pull)))]],
    [
      'Stage',
      ({ stage, warnings }) => [
        stageBadge(stage),
        warnings.length > 0 && { text: ', with a warning', style: 'warning' },
      ],
    ],
    ['Title', ({ title }) => muted(title), 'page'],
    pulls.some(({ deadline }) => deadline) && [
      'Deadline',
      ({ deadline }) => deadline && formatDay(deadline),
      'short',
    ],
  ]);
}

/** The open pull requests. On a page, it is a section of Backports. */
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

function findingBlocks({ introduced, resolved, remaining }: OpenPullView): Blocks {
  const rows = [
    ...introduced.map((finding) => ({ verb: 'Introduces', finding })),
    ...remaining.map((finding) => ({ verb: 'Leaves', finding })),
  ];
  return [
    onPage(
      sideBySide(
        section('It introduces', findings(introduced, { none: 'Nothing.' })),
        section('It resolves', findings(resolved, { none: 'Nothing.' })),
      ),
      section('It leaves', findings(remaining)),
    ),
    inShort(
      table('Findings', rows, [
        ['It', ({ verb }) => verb],
        ['Level', ({ finding }) => levelBadge(finding.level)],
        ['Finding', ({ finding }) => findingTitle(finding)],
        ['Detail', ({ finding }) => detailOf(finding)],
      ]),
      paragraph('Resolves ', findingNames(resolved, { withIds: true }), '.'),
    ),
  ];
}

const openPullBlocks = (project: string, pull: OpenPullView): Blocks => [
  pull.warnings.map((text) => warning(text)),
  pull.freeze && warning(pull.freeze),
  onPage(
    facts({
      Stage: [stageBadge(pull.stage), ' ', pull.waiting],
      Line: [
        link(pull.line, paths.line(project, pull.line)),
        [', into ', code(pull.branch), `. ${pull.deadlineText} `],
        link('See the other lines.', withQuery('/backports', { project })),
      ],
    }),
  ),
  findingBlocks(pull),
  inShort(paragraph(sentences(pull.waiting, pull.deadlineText))),
  onPage(
    section(
      'Pins that it changes',
      table('Pins', pull.pins, [
        ['Pin', ({ site }) => site],
        ['File and line', ({ place, url }) => outside(code(place), url)],
        ['From', ({ from }) => code(from)],
        ['To', ({ to }) => code(to)],
      ]),
      { aside: 'against the commit that it forked from' },
    ),
  ),
  gapsSection(pull.gaps),
];

/** One pull request, open or merged. */
export function pullDocument(index: FactIndex, view: PullPage): AnswerDocument {
  const { project, number, url, summary, bumps, open, merged, listing } = view;
  const linePath = paths.line(project.id, merged[0]?.line ?? '');
  return {
    title: `etcd in ${project.name} pull request ${number}`,
    blocks: [
      subtitle(outside(open?.title ?? 'The pull request on GitHub', url)),
      open
        ? verdict(open.verdict, summary)
        : headline(summary, onPage(' ', link('See where the line is now.', linePath))),
      bumpFolds(index, bumps),
      open && [
        clientMoveBlocks(open.clientMove),
        openPullBlocks(project.id, open),
        slot('listing', listing.state !== 'read' && paragraph(listing.text)),
      ],
    ],
  };
}
