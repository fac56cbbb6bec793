import { paths } from '@/lib/domain/links';
import { formatDay, LEVEL_LABELS, VERDICT_LABELS } from '@/lib/domain/wording';
import type { ChainLink } from './chain';
import type { PullPage } from './pull-page';
import { STAGE_LABELS, type PullObject, type Pulls } from './pulls';
import { detailOf, findingNames, titlePhrase } from '@/lib/answers/shared/phrases';
import {
  code,
  link,
  strong,
  type Permalinker,
  type Phrase,
  type ReportBody,
} from '@/lib/document/report';

const warningPhrase = (warning: string): Phrase => [strong('Warning:'), ` ${warning}`];

const STEP_MARKS: Readonly<Record<ChainLink['state'], string>> = {
  done: '✓',
  current: '▶',
  'to-do': '○',
  'not-needed': '–',
  unknown: '?',
};

/** The whole chain on one line. Pull requests link to GitHub, where a tracking issue is read. */
export const chainPhrase = (chain: readonly ChainLink[]): Phrase =>
  chain.flatMap(({ label, state, text, links }, at): Phrase => {
    const name = `${STEP_MARKS[state]} ${label}`;
    const details: Phrase = [
      ...links.flatMap(({ label: each, url }) => [url ? link(each, url) : each, ', ']),
      text,
    ];
    const shown = text ? details : details.slice(0, -2);
    return [
      at > 0 ? ' → ' : '',
      state === 'current' ? strong(name) : name,
      ...(shown.length > 0 ? [' (', ...shown, ')'] : []),
    ];
  });

export function pullsReport(name: string, view: Pulls, permalink: Permalinker): ReportBody {
  const hasDeadlines = view.pulls.some(({ deadline }) => deadline);
  const rowOf = (pull: PullObject): Phrase[] => [
    [link(`#${pull.number}`, pull.url)],
    [code(pull.line)],
    [link(pull.moves, permalink(paths.pull(view.project, pull.number)))],
    [STAGE_LABELS[pull.stage], pull.warnings.length > 0 ? ', with a warning' : ''],
    ...(hasDeadlines ? [[pull.deadline ? formatDay(pull.deadline) : '']] : []),
  ];
  const warnings = new Set(view.pulls.flatMap((pull) => pull.warnings));
  return {
    title: `etcd bumps in flight in ${name}`,
    lead: [[view.summary]],
    columns: ['Pull request', 'Line', 'Moves', 'Stage', ...(hasDeadlines ? ['Deadline'] : [])],
    rows: view.pulls.map((pull) => ({ id: String(pull.number), cells: rowOf(pull) })),
    notes: [
      ...view.pulls.map(({ number, waiting }) => [waiting.replace(/^It/, `#${number}`)]),
      ...[...warnings].map(warningPhrase),
    ],
  };
}

export function pullReport(view: PullPage): ReportBody {
  const { project, number, summary, bumps, open, listing } = view;
  const changes = [
    ['Introduces', open?.introduced ?? []],
    ['Leaves', open?.remaining ?? []],
  ] as const;
  return {
    title: `etcd in ${project.name} pull request ${number}`,
    lead: [
      open ? [strong(`${VERDICT_LABELS[open.verdict]}.`), ` ${summary}`] : [summary],
      ...bumps.map((bump) => [bump.summary]),
      ...(open?.warnings.map(warningPhrase) ?? []),
    ],
    columns: ['It', 'Level', 'Finding', 'Detail'],
    rows: changes.flatMap(([verb, findings]) =>
      findings.map((finding, at) => ({
        id: `${verb} ${at}`,
        cells: [[verb], [LEVEL_LABELS[finding.level]], titlePhrase(finding), [detailOf(finding)]],
      })),
    ),
    notes: open
      ? [
          ['Resolves ', ...findingNames(open.resolved, { withIds: true }), '.'],
          [`${open.waiting} ${open.deadlineText}`.trim()],
          ...(listing.state === 'read' ? [] : [[listing.text]]),
        ]
      : [],
  };
}
