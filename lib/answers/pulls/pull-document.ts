import { bumpFolds } from '@/lib/answers/shared/bump-blocks';
import { clientMoveBlocks } from '@/lib/answers/shared/client-cost';
import { siteName } from '@/lib/answers/shared/site-name';
import {
  facts,
  findings,
  headline,
  paragraph,
  section,
  subtitle,
  table,
  verdict,
  warning,
  type AnswerDocument,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage, slot } from '@/lib/document/content';
import { detailOf, findingNames, findingTitle, gapsSection } from '@/lib/document/findings';
import { code, levelBadge, link, outside, verdictBadge } from '@/lib/document/inline';
import { paths, withQuery } from '@/lib/domain/links';
import { sentences, VERDICT_LABELS } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import { pullsTable } from './document';
import type { OpenPullView, PullPage } from './pull-page';

function findingBlocks({ introduced, resolved, remaining }: OpenPullView): Blocks {
  const rows = [
    ...introduced.map((finding) => ({ status: 'New', finding })),
    ...remaining.map((finding) => ({ status: 'Still open', finding })),
  ];
  return [
    onPage(
      section('New problems', findings(introduced)),
      section('Still open after it merges', findings(remaining)),
      section('Fixed when it merges', resolved.length > 0 && paragraph(findingNames(resolved))),
    ),
    inShort(
      table('Findings', rows, [
        ['Status', ({ status }) => status],
        ['Level', ({ finding }) => levelBadge(finding.level)],
        ['Finding', ({ finding }) => findingTitle(finding)],
        ['Detail', ({ finding }) => detailOf(finding)],
      ]),
      paragraph('Fixes ', findingNames(resolved, { withIds: true }), '.'),
    ),
  ];
}

const statusBlocks = (project: string, pull: OpenPullView): Blocks => [
  pull.warnings.map((text) => warning(text)),
  pull.freeze && warning(pull.freeze),
  onPage(
    facts({
      Status: pull.waiting,
      Line: [link(pull.line, paths.line(project, pull.line)), [', into ', code(pull.branch)]],
      Deadline: pull.deadlineText,
    }),
  ),
];

const detailBlocks = (pull: OpenPullView, bumps: Blocks): Blocks => [
  clientMoveBlocks(pull.clientMove),
  findingBlocks(pull),
  inShort(paragraph(sentences(pull.waiting, pull.deadlineText))),
  section('etcd’s changelog, and its dependencies, which the verdict leaves out', bumps, {
    short: 'titled',
  }),
  onPage(
    section(
      'Versions that it changes',
      table('Pins', pull.pins, [
        ['What', ({ site }) => siteName(site)],
        ['File and line', ({ place, url }) => outside(code(place), url)],
        ['From', ({ from }) => code(from)],
        ['To', ({ to }) => code(to)],
      ]),
      { aside: 'compared with the commit that it branched from' },
    ),
  ),
  gapsSection(pull.gaps),
];

/** One pull request, open or merged. */
export function pullDocument(index: FactIndex, view: PullPage): AnswerDocument {
  const { project, number, url, summary, bumps, open, merged, others, listing } = view;
  const linePath = paths.line(project.id, merged[0]?.line ?? '');
  return {
    title: `etcd in ${project.name} pull request ${number}`,
    blocks: [
      subtitle(outside(open?.title ?? 'The pull request on GitHub', url)),
      open
        ? verdict(
            {
              ...verdictBadge(open.verdict),
              text: `${open.line} after it merges: ${VERDICT_LABELS[open.verdict]}`,
            },
            summary,
          )
        : headline(summary, onPage(' ', link('See where the line is now.', linePath))),
      open
        ? [statusBlocks(project.id, open), detailBlocks(open, bumpFolds(index, bumps))]
        : bumpFolds(index, bumps),
      onPage(
        section('Other open pull requests', pullsTable({ project: project.id, pulls: others }), {
          aside: link('what every line needs →', withQuery('/backports', { project: project.id })),
        }),
      ),
      open && slot('listing', listing.state !== 'read' && paragraph(listing.text)),
    ],
  };
}
