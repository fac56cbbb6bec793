import { describeStanding } from '@/lib/answers/advisories/advisory';
import { standingBadge } from '@/lib/answers/advisories/document';
import type { ViewContext } from '@/lib/answers/context';
import { availabilityBadge } from '@/lib/answers/images/document';
import { progressBlocks } from '@/lib/answers/pulls/progress';
import { bumpFolds } from '@/lib/answers/shared/bump-blocks';
import { platformChangeWords } from '@/lib/answers/shared/image-words';
import {
  commands,
  facts,
  headline,
  leadIn,
  list,
  paragraph,
  section,
  subheading,
  table,
  warning,
  type AnswerDocument,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage, slot } from '@/lib/document/content';
import {
  code,
  codeList,
  joined,
  link,
  muted,
  outside,
  ownLine,
  remark,
  sharedLink,
  stacked,
  unknown,
  type Inline,
  type Span,
} from '@/lib/document/inline';
import { dayOrUnknown, etcdLink, etcdOrUnknown, releaseLink } from '@/lib/document/values';
import { unique, uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { entriesText } from '@/lib/domain/kubeadm-map';
import { paths } from '@/lib/domain/links';
import { fileLocation } from '@/lib/domain/pins';
import { listed } from '@/lib/domain/wording';
import type { BumpPlan } from './bump-plan';
import { clientPlanBlocks } from './client-plan';
import type { BackportLine, Backports } from './schema';
import { daysOutText } from './timing';

const SHELL_CHANGES: Readonly<Record<BumpPlan['shell'], Inline>> = {
  kept: 'keeps /bin/sh',
  lost: 'loses /bin/sh',
  gained: 'gains /bin/sh',
  none: 'none before or after',
  'not-inspected': unknown('not inspected'),
};

/** Whether a line is over, by its support dates or by its silence, and nothing is asked of it. */
const isPast = ({ support, dormant, picked, state, warnings }: BackportLine): boolean =>
  (support.state === 'ended' ? state !== 'merged' : dormant) && !picked && warnings.length === 0;

function movesText({ servers, entries, client }: BumpPlan): string {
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

/** Every finding, with the notes apart. A page has their labels, and the short forms their ids. */
function everyFinding(all: readonly Finding[]): Inline {
  const names = (areNotes: boolean): Inline => {
    const some = uniqueBy(
      all.filter(({ level }) => (level === 'note') === areNotes),
      ({ id }) => id,
    );
    const labels = some.map(({ id, label }) => (areNotes ? label : { text: label, advisory: id }));
    const ids = codeList(some.map(({ id }) => id));
    return some.length > 0 && [onPage(joined(labels, '; ')), inShort(ids)];
  };
  const [counting, notes] = [names(false), names(true)];
  if (!notes) return counting || 'nothing';
  return counting ? [counting, remark('notes: ', notes)] : ['only notes: ', notes];
}

const placeLink = (place: BumpPlan['byHand' | 'edits'][number]): Span =>
  outside(code(fileLocation(place)), place.url);

const manualSteps = (title: string, prefix: string, all: BumpPlan['byHand']): Blocks =>
  all.length > 0 && [
    onPage(leadIn(title)),
    list(all.map((step) => [inShort(`${prefix}, `), placeLink(step), `: ${step.what}`])),
  ];

/** Where a page puts the text of a line's pull request. */
export const pullRequestSlot = (line: string): string => `pull request ${line}`;

function planBlocks(
  { index, day }: ViewContext,
  { line, support }: BackportLine,
  plan: BumpPlan,
): Blocks {
  const { availability, image, edits } = plan;
  return [
    plan.timing.freeze && warning(plan.timing.freeze),
    paragraph(daysOutText(plan.timing, day)),
    plan.notes.map((note) => paragraph(note)),
    inShort(paragraph(plan.eligibility)),
    facts({
      Why: onPage(plan.eligibility),
      Clears: everyFinding(plan.clears),
      Introduces: everyFinding(plan.introduces),
    }),
    availability &&
      facts({
        Image: [image && [code(image), inShort(','), ' '], availabilityBadge(availability)],
        Platforms: platformChangeWords(plan.platforms),
        Shell: SHELL_CHANGES[plan.shell],
      }),
    support.text &&
      facts({
        // A deadline that is known stands beside the chain.
        'Next cherry-pick deadline': !support.nextDeadline && dayOrUnknown(null),
        'End of life': dayOrUnknown(support.endOfLife),
      }),
    bumpFolds(index, plan.bumps),
    clientPlanBlocks(plan.clientPlan),
    manualSteps('Do first, or the new image breaks it', 'First', plan.first),
    onPage(
      table(`Edits on ${line}`, edits, [
        ['File and line', placeLink],
        ['From', ({ from }) => code(from)],
        ['To', ({ to }) => code(to)],
      ]),
    ),
    inShort(
      list(edits.map((edit) => [placeLink(edit), ': ', code(edit.from), ' → ', code(edit.to)])),
    ),
    manualSteps('Left to do by hand', 'By hand', plan.byHand),
    commands(plan.commands),
    slot(pullRequestSlot(line)),
  ];
}

/** A page has a section for each line that has work left. The checklist has each line that is not over. */
function lineSection(context: ViewContext, project: string, line: BackportLine): Blocks {
  const { plan, current, newest, promotion, chain } = line;
  const item = [
    sharedLink(code(line.line), paths.release(project, line.ref)),
    current ? ` (etcd ${current}): ` : ': ',
    plan
      ? `move ${movesText(plan)}, from ${plan.base}; the newest patch is ${newest ?? 'not in the data'}`
      : describeStanding(line, 'Needed'),
  ];
  const work = section(
    [
      onPage(`${line.line}: ${plan ? `move ${movesText(plan)}` : 'release the fix'}`),
      inShort(item),
    ],
    [
      progressBlocks(line),
      promotion?.advice && paragraph(promotion.advice),
      promotion?.line && commands([promotion.line]),
      plan && planBlocks(context, line, plan),
      inShort(paragraph(line.reason)),
    ],
    {
      aside: plan && ['from ', releaseLink(project, plan.base)],
      short: ['not-affected', 'merged', 'released'].includes(line.state) ? 'done' : 'to-do',
    },
  );
  return [(plan !== null || chain.length > 0) && onPage(work), !isPast(line) && inShort(work)];
}

const stateCell = (line: BackportLine): Inline => [
  standingBadge(line, isPast(line) ? 'Affected' : 'Needed'),
  line.warnings.map((text) => ownLine({ text, style: 'warning' })),
  line.reason && !isPast(line) && remark(line.reason),
];

function moveToCell({ picked, recommended, plan }: BackportLine): Inline {
  if (!picked || !recommended) return null;
  const others = plan ? [...plan.servers.slice(1), ...plan.entries.map(({ to }) => to)] : [];
  return stacked(unique([recommended, ...others]).map((version) => etcdLink(version)));
}

const linesTable = (label: string, project: string, lines: readonly BackportLine[]): Blocks =>
  onPage(
    table(label, lines, [
      ['Line', ({ line }) => link(line, paths.line(project, line))],
      ['State', stateCell],
      ['Its release pins', ({ current }) => etcdOrUnknown(current, 'unknown')],
      lines.some(({ picked }) => picked) && ['Move to', moveToCell],
      ['Lowest fix', ({ target }) => (target ? etcdLink(target) : muted('none'))],
      ['Newest patch', ({ newest }) => newest && etcdLink(newest)],
      ['Support', ({ support }) => muted(support.text || 'no dates in the data')],
    ]),
  );

/** In Markdown, a checklist for a tracking issue. Lines that are over are only named. */
export function backportsDocument(
  context: ViewContext,
  name: string,
  view: Backports,
): AnswerDocument {
  const { project, lines } = view;
  const past = lines.filter(isPast);
  const pastNote = (lead: string, state: BackportLine['state']): Blocks => {
    const names = past.filter((line) => line.state === state).map(({ line }) => line);
    return names.length > 0 && inShort(paragraph(lead, codeList(names), '.'));
  };
  return {
    title: `Backports to ${name}: ${view.subject}`,
    blocks: [
      headline(view.summary),
      linesTable(
        'Lines',
        project,
        lines.filter((line) => !isPast(line)),
      ),
      slot('listing', paragraph(view.listing.text)),
      lines.map((line) => lineSection(context, project, line)),
      section('Lines that no longer get releases', linesTable('Ended lines', project, past), {
        aside: 'propose one to get its plan',
      }),
      pastNote('Over, but released the fix: ', 'released'),
      pastNote('Ended without the fix: ', 'ended'),
      pastNote('Without the fix, but no longer getting releases: ', 'needed'),
    ],
  };
}

/** How far each line has come, for an advisory's page. */
export function progressSection(name: string, view: Backports): Blocks {
  const lines = view.lines.filter(({ chain }) => chain.length > 0);
  return (
    lines.length > 0 &&
    section(`How far the fix is in ${name}`, [
      lines.map((line) => [subheading(line.line), progressBlocks(line)]),
      slot('listing'),
    ])
  );
}
