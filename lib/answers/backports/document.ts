import { describeStanding } from '@/lib/answers/advisories/advisory';
import { standingBadge } from '@/lib/answers/advisories/document';
import type { ViewContext } from '@/lib/answers/context';
import { progressBlocks } from '@/lib/answers/pulls/progress';
import { deadlineText } from '@/lib/answers/pulls/pulls';
import {
  commands,
  fold,
  headline,
  leadIn,
  paragraph,
  section,
  smallPrint,
  subheading,
  table,
  type AnswerDocument,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage, slot } from '@/lib/document/content';
import {
  code,
  codeList,
  link,
  muted,
  ownLine,
  remark,
  sharedLink,
  stacked,
  strong,
  type Inline,
} from '@/lib/document/inline';
import { etcdLink, etcdOrUnknown, releaseLink } from '@/lib/document/values';
import { groupBy, unique } from '@/lib/domain/collections';
import { entriesText } from '@/lib/domain/kubeadm-map';
import { paths } from '@/lib/domain/links';
import { counted, listed, sentences } from '@/lib/domain/wording';
import type { BumpPlan } from './bump-plan';
import { planBlocks } from './plan-blocks';
import type { BackportLine, Backports } from './schema';
import { daysOutText } from './timing';

const NEEDED = 'Needs the fix';

/** Whether a line gets no more releases, and there is nothing to do or say about it. */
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

const hasSection = ({ plan, chain }: BackportLine): boolean => plan !== null || chain.length > 0;

interface Note {
  line: string;
  text: string;
  /** A line to paste, if the text gives one. */
  toPaste?: string | null;
}

/** What to know before a line's steps. */
function notesOn({ line, waiting, promotion, plan, support }: BackportLine, day: string): Note[] {
  // Lines share their deadline, so it is a note of its own.
  const deadline = deadlineText(day, support.nextDeadline);
  const hasDeadline = deadline !== '' && waiting.includes(deadline);
  const own = hasDeadline
    ? sentences(...waiting.split(deadline).map((part) => part.trim()))
    : waiting;
  return [
    { text: own },
    { text: hasDeadline ? deadline : '' },
    { text: promotion?.advice ?? '', toPaste: promotion?.line ?? null },
    ...(plan ? [daysOutText(plan.timing, day), ...plan.notes] : []).map((text) => ({ text })),
  ].flatMap((note) => (note.text ? { line, ...note } : []));
}

const noteBlocks = ({ text, toPaste }: Note): Blocks => [
  paragraph(text),
  toPaste && commands([toPaste]),
];

const keyOf = ({ text, toPaste }: Note): string => `${text} ${toPaste ?? ''}`;

/** The notes that several lines have. A page gives each once, above the lines. */
const sharedNotes = (lines: readonly BackportLine[], day: string): Map<string, Note[]> =>
  new Map(
    [
      ...groupBy(
        lines.filter(hasSection).flatMap((line) => notesOn(line, day)),
        keyOf,
      ),
    ].filter(([, notes]) => notes.length > 1),
  );

function sharedSection(shared: ReadonlyMap<string, Note[]>): Blocks {
  const byLines = groupBy([...shared.values()], (notes) => listed(notes.map(({ line }) => line)));
  const blocks = [...byLines].map(([lines, notes]) => [
    leadIn(`For each of ${lines}`),
    notes.map(([note]) => note && noteBlocks(note)),
  ]);
  return onPage(blocks);
}

/** A page has a section for each line that has work left. The checklist has each line that is not over. */
function lineSection(
  { index, day }: ViewContext,
  project: string,
  line: BackportLine,
  shared: ReadonlyMap<string, Note[]>,
): Blocks {
  const { plan, current, newest } = line;
  const item = [
    sharedLink(code(line.line), paths.release(project, line.ref)),
    current ? ` (etcd ${current}): ` : ': ',
    plan
      ? `move ${movesText(plan)}, from ${plan.base}; the newest patch is ${newest ?? 'not in the data'}`
      : describeStanding(line, NEEDED),
  ];
  const work = section(
    [
      onPage(
        `${line.line}: ${plan ? `move ${movesText(plan)}` : 'the fix awaits the next release'}`,
      ),
      inShort(item),
    ],
    [
      progressBlocks({ ...line, waiting: null }),
      notesOn(line, day).map((note) =>
        shared.has(keyOf(note)) ? inShort(noteBlocks(note)) : noteBlocks(note),
      ),
      plan && planBlocks(index, project, line, plan),
      inShort(paragraph(line.reason)),
    ],
    {
      anchor: `line-${line.line}`,
      aside: plan && ['starting from ', releaseLink(project, plan.base)],
      short: ['not-affected', 'merged', 'released'].includes(line.state) ? 'done' : 'to-do',
    },
  );
  return [hasSection(line) && onPage(work), !isPast(line) && inShort(work)];
}

const stateCell = (line: BackportLine): Inline => [
  standingBadge(line, isPast(line) ? 'Affected' : NEEDED),
  hasSection(line)
    ? line.warnings.length > 0 &&
      ownLine({
        text: `${counted(line.warnings.length, 'warning')} below`,
        style: 'warning',
        anchor: `line-${line.line}`,
      })
    : line.warnings.map((text) => ownLine({ text, style: 'warning' })),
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
      ['Pins etcd', ({ current }) => etcdOrUnknown(current, 'unknown')],
      lines.some(({ picked }) => picked) && ['Move to', moveToCell],
      lines.some(
        ({ target, recommended, picked }) => target && (!picked || target !== recommended),
      ) && [
        'Fixed in etcd',
        ({ target, state }) =>
          target ? etcdLink(target) : (state === 'needed' || state === 'ended') && muted('none'),
      ],
      lines.some(
        ({ newest, recommended, picked }) => newest && (!picked || newest !== recommended),
      ) && ['Newest etcd patch', ({ newest }) => newest && etcdLink(newest)],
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
  const shared = sharedNotes(lines, context.day);
  const dataGap = view.summary.slice(view.headline.length).trim();
  const pastNote = (lead: string, state: BackportLine['state']): Blocks => {
    const names = past.filter((line) => line.state === state).map(({ line }) => line);
    return names.length > 0 && inShort(paragraph(lead, codeList(names), '.'));
  };
  return {
    title: `Backports to ${name}: ${view.subject}`,
    blocks: [
      headline(view.headline),
      dataGap && paragraph(dataGap),
      linesTable(
        'Lines',
        project,
        lines.filter((line) => !isPast(line)),
      ),
      slot('listing', paragraph(view.listing.text)),
      sharedSection(shared),
      lines.map((line) => lineSection(context, project, line, shared)),
      past.length > 0 &&
        onPage(
          fold(strong('Lines that get no more releases'), [
            smallPrint('To get a plan for one, enter it under “Only these lines”.'),
            linesTable('Ended lines', project, past),
          ]),
        ),
      pastNote('Ended with the fix: ', 'released'),
      pastNote('Ended without the fix: ', 'ended'),
      pastNote('Without the fix, but no longer getting releases: ', 'needed'),
    ],
  };
}

/** How far each line has come, for an advisory's page. */
export function progressSection(name: string, view: Backports): Blocks {
  const lines = view.lines.filter(({ chain }) => chain.length > 0);
  const waits = unique(lines.map(({ waiting }) => waiting));
  const common = waits.length === 1 && waits[0];
  return (
    lines.length > 0 &&
    section(`Progress of the fix in ${name}`, [
      common && paragraph(common),
      lines.map((line) => [
        subheading(line.line),
        progressBlocks(common ? { ...line, waiting: null } : line),
      ]),
      slot('listing'),
    ])
  );
}
