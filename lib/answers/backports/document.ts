import type { Finding } from '@/lib/domain/finding';
import { entriesText } from '@/lib/domain/kubeadm-map';
import { paths } from '@/lib/domain/links';
import { fileLocation } from '@/lib/domain/pins';
import { formatDay, listed } from '@/lib/domain/wording';
import { describeStanding } from '@/lib/answers/advisories/advisory';
import { AVAILABILITY_LABELS } from '@/lib/answers/images/images';
import { codeList } from '@/lib/answers/shared/phrases';
import { platformChangePhrase } from '@/lib/answers/compare/document';
import { chainPhrase } from '@/lib/answers/pulls/document';
import {
  code,
  strong,
  type Permalinker,
  type Phrase,
  type ReportBody,
  type ReportRow,
} from '@/lib/document/report';
import type { BumpPlan } from './bump-plan';
import type { BackportLine, Backports } from './schema';

/** Every finding by its id, with the notes apart. */
function findingsPhrase(findings: readonly Finding[]): Phrase {
  const ids = (areNotes: boolean): Phrase =>
    codeList(findings.filter(({ level }) => (level === 'note') === areNotes).map(({ id }) => id));
  const [counting, notes] = [ids(false), ids(true)];
  if (notes.length === 0) return counting.length > 0 ? counting : ['nothing'];
  return counting.length > 0
    ? [...counting, ' (notes: ', ...notes, ')']
    : ['only notes: ', ...notes];
}

/** Whether a line is over, by its support dates or by its silence, and nothing is asked of it. */
export const isPast = ({ support, dormant, picked, warnings }: BackportLine): boolean =>
  (support.state === 'ended' || dormant) && !picked && warnings.length === 0;

export const SHELL_CHANGES: Readonly<Record<BumpPlan['shell'], string>> = {
  kept: 'keeps /bin/sh',
  lost: 'loses /bin/sh',
  gained: 'gains /bin/sh',
  none: 'none before or after',
  'not-inspected': 'not inspected',
};

export function movesText({ servers, entries, client }: BumpPlan): string {
  const isInStep = servers.length === 1 && servers[0] === client;
  return [
    servers.length > 0 &&
      `the ${servers.length > 1 ? 'servers' : 'server'}${isInStep ? ' and the client' : ''} to ${listed(servers)}`,
    ...entries.map(({ kubernetes, to }) => `${entriesText(kubernetes)} to ${to}`),
    client && !isInStep && `the client to ${client}`,
  ]
    .filter(Boolean)
    .join(' and ');
}

function datesText({ support: { nextDeadline, endOfLife } }: BackportLine): string {
  const day = (date: string | null): string => (date ? formatDay(date) : 'not in the data');
  // A deadline that is known stands beside the chain.
  const deadline = nextDeadline ? '' : `Next cherry-pick deadline: ${day(null)}. `;
  return `${deadline}End of life: ${day(endOfLife)}.`;
}

const stepPhrase =
  (lead: string) =>
  (step: BumpPlan['byHand'][number]): Phrase => [
    `${lead}, `,
    code(fileLocation(step), step.url),
    `: ${step.what}`,
  ];

function planDetails(line: BackportLine, plan: BumpPlan): Phrase[] {
  const { image, availability } = plan;
  const imageFacts: Phrase = availability
    ? [
        image ? code(image) : 'Image',
        `: ${AVAILABILITY_LABELS[availability]}. Platforms: `,
        ...platformChangePhrase(plan.platforms),
        `. Shell: ${SHELL_CHANGES[plan.shell]}.`,
      ]
    : [];
  return [
    [plan.eligibility],
    ...plan.notes.map((note) => [note]),
    [
      'Clears ',
      ...findingsPhrase(plan.clears),
      '. Introduces ',
      ...findingsPhrase(plan.introduces),
      '.',
    ],
    ...plan.bumps.map(({ summary }) => [summary]),
    imageFacts,
    ...plan.first.map(stepPhrase('First')),
    ...plan.edits.map(({ path, lineNumber, from, to, url }) => [
      code(`${path}:${lineNumber}`, url),
      ': ',
      code(from),
      ' → ',
      code(to),
    ]),
    ...plan.byHand.map(stepPhrase('By hand')),
    ...plan.commands.map((command) => [code(command)]),
    line.support.text ? [datesText(line)] : [],
  ].filter((detail) => detail.length > 0);
}

const progressDetails = ({ chain, waiting, promotion }: BackportLine): Phrase[] =>
  [
    chainPhrase(chain),
    waiting ? [waiting] : [],
    promotion?.advice ? [promotion.advice] : [],
    promotion?.line ? [code(promotion.line)] : [],
  ].filter((detail) => detail.length > 0);

function backportRow(project: string, line: BackportLine, permalink: Permalinker): ReportRow {
  const { plan, current, newest, state, reason, warnings } = line;

  const item: Phrase = [
    code(line.line, permalink(paths.release(project, line.ref))),
    current ? ` (etcd ${current}): ` : ': ',
    plan
      ? `move ${movesText(plan)}, from ${plan.base}; the newest patch is ${newest ?? 'not in the data'}`
      : describeStanding(line, 'Needed'),
  ];
  return {
    id: line.line,
    done: ['not-affected', 'merged', 'released'].includes(state),
    cells: [
      item,
      ...warnings.map((warning) => [strong('Warning:'), ` ${warning}`]),
      ...progressDetails(line),
      ...(plan ? planDetails(line, plan) : []),
      ...(reason ? [[reason]] : []),
    ],
  };
}

/** A checklist for a tracking issue. Lines that are over are named in a note, not listed as work. */
export function backportsReport(name: string, view: Backports, permalink: Permalinker): ReportBody {
  const pastNote = (lead: string, state: BackportLine['state']): Phrase[] => {
    const lines = view.lines.filter((line) => isPast(line) && line.state === state);
    return lines.length > 0 ? [[lead, ...codeList(lines.map(({ line }) => line)), '.']] : [];
  };
  return {
    title: `Backports to ${name}: ${view.subject}`,
    lead: [[view.summary]],
    columns: null,
    rows: view.lines
      .filter((line) => !isPast(line))
      .map((line) => backportRow(view.project, line, permalink)),
    notes: [
      [view.listing.text],
      ...pastNote('Over, but released the fix: ', 'released'),
      ...pastNote('Ended without the fix: ', 'ended'),
      ...pastNote('Without the fix, but no longer getting releases: ', 'needed'),
    ],
  };
}
