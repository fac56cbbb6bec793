import { checkPath } from '@/lib/answers/verdict/own-versions';
import {
  drawing,
  findings,
  fold,
  paragraph,
  section,
  smallPrint,
  steps,
  table,
  verdict,
  type AnswerDocument,
  type Block,
  type Blocks,
  type ListItem,
} from '@/lib/document/blocks';
import { inShort, onPage } from '@/lib/document/content';
import { findingNames, gapsSection } from '@/lib/document/findings';
import {
  badge,
  code,
  codeList,
  detail,
  joined,
  link,
  ownLine,
  verdictBadge,
  withCode,
  type Inline,
  type Span,
} from '@/lib/document/inline';
import { etcdLink, etcdOrUnknown, releaseLink } from '@/lib/document/values';
import { unique, uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { paths } from '@/lib/domain/links';
import type { Upgrade } from './upgrade';

type UpgradeStep = Upgrade['steps'][number];

/** A step that passes may still end on an etcd with cautions, so it is not called free of issues. */
export const CLEAR_STEP = 'No obstacle';

const stepBadge = (step: UpgradeStep): Span =>
  step.verdict === 'ok' ? badge('ok', CLEAR_STEP) : verdictBadge(step.verdict);

function upgradeTitle(projectName: string, view: Upgrade): string {
  const verb = view.rollback ? 'Rolling back' : 'Upgrading';
  const subject = view.between === 'etcd' ? 'etcd' : projectName;
  const own = view.etcd ? ` with etcd ${view.override ? 'set to ' : ''}${view.etcd}` : '';
  const minors = [view.kubernetes, view.toKubernetes].filter(Boolean).join(' → ');
  const ends = view.from === view.to ? view.from : `${view.from} → ${view.to}`;
  return `${verb} ${subject} ${ends}${own}${minors && ` on Kubernetes ${minors}`}`;
}

/** Splits findings into those that are new to the page and those that earlier steps have explained. */
function splitBy(earlier: readonly UpgradeStep[], all: readonly Finding[]): [Finding[], Finding[]] {
  const told = earlier.flatMap((step) => step.findings);
  const isTold = ({ id, about, message }: Finding): boolean =>
    told.some((each) =>
      ['server', 'client'].includes(about) ? each.id === id : each.message === message,
    );
  return [all.filter((each) => !isTold(each)), all.filter(isTold)];
}

const asAbove = (told: readonly Finding[]): Blocks =>
  told.length > 0 && smallPrint('Also, as told above: ', findingNames(told));

const isInPlan = ({ plan }: Upgrade, { id }: Finding): boolean =>
  plan.some(({ preparesFor }) => preparesFor.includes(id));

/** What the plan has already said is folded, so that a loss is not named again. */
function findingsBesidePlan(view: Upgrade, all: readonly Finding[]): Blocks {
  const planned = all.filter((each) => isInPlan(view, each));
  return [
    findings(all.filter((each) => !planned.includes(each))),
    planned.length > 0 && [
      onPage(
        fold('Why the plan has you check things first', findings(planned, { layout: 'unfolded' })),
      ),
      // `--accept` takes these ids.
      inShort(
        paragraph('Covered by the plan: ', codeList(unique(planned.map(({ id }) => id))), '.'),
      ),
    ],
  ];
}

/** What the two ends show and no step does, as when the image of a stop was not read. */
const endToEnd = (view: Upgrade): Finding[] =>
  splitBy(view.steps, view.findings)[0].filter(
    ({ id, about, subjects }) =>
      about !== 'image' ||
      !view.steps.some((step) =>
        step.findings.some(
          (each) =>
            each.id === id &&
            (id === 'shell-lost' || subjects.every((subject) => each.subjects.includes(subject))),
        ),
      ),
  );

function stepItem(view: Upgrade, step: UpgradeStep, at: number): ListItem {
  const [fresh, told] = splitBy(view.steps.slice(0, at), step.findings);
  const move = `etcd ${step.before ?? 'unknown'} → ${step.after ?? 'unknown'}`;
  // The step's heading already says from which etcd to which it goes.
  const shortened = fresh.map((each) => ({
    ...each,
    message: each.message.replace(` (${move})`, ''),
  }));
  const isToldByFindings = view.steps.length === 1 && step.verdict === 'known-bad';
  return {
    look: `step ${step.verdict}`,
    blocks: [
      paragraph(!isToldByFindings && [stepBadge(step), ' '], code(move)),
      findingsBesidePlan(view, shortened),
      asAbove(told),
    ],
  };
}

/** Stops on a line. A step's verdict colours its stretch of that line. */
function pathDrawing(view: Upgrade): Blocks {
  const stop = (name: string, etcd: string | null, minimum?: string | null): ListItem => ({
    look: 'stop',
    text: [
      view.between === 'etcd'
        ? etcdLink(name)
        : [releaseLink(view.project, name), ownLine('etcd ', etcdOrUnknown(etcd))],
      minimum && detail(`kubeadm refuses an external etcd below ${minimum}`),
    ],
  });
  return drawing('path', [
    stop(view.from, view.steps[0]?.before ?? null),
    ...view.steps.flatMap((step, at) => [
      stepItem(view, step, at),
      stop(step.to, step.after, step.externalMinimum),
    ]),
  ]);
}

const serverLinks = ({ arrival }: Upgrade): Inline =>
  joined(arrival.servers.map((server) => etcdOrUnknown(server)));

function arrivalSection(view: Upgrade): Block {
  const { arrival } = view;
  const [fresh, told] = splitBy(view.steps, arrival.findings);
  const [server = null] = arrival.servers;
  const clients = unique(arrival.apiserverClients.flatMap(({ version }) => version ?? []));
  const upstreamApiserver = arrival.apiserverClients.length > 0;
  const kubernetes = arrival.kubernetes.length === 1 ? (arrival.kubernetes[0] ?? null) : null;
  const versions = paragraph(
    [verdictBadge(arrival.verdict), ' · server ', serverLinks(view)],
    arrival.client && [', client ', etcdLink(arrival.client)],
    clients.length > 0 && [
      ', kube-apiserver’s client ',
      joined(
        clients.map((each) => etcdLink(each)),
        ' or ',
      ),
    ],
  );
  return section(
    `On arrival at ${view.to}`,
    [versions, asAbove(told), findings(fresh, { layout: 'groups' })],
    {
      aside:
        server &&
        link(
          'Check these versions',
          checkPath({ ...arrival, server, image: null, kubernetes, upstreamApiserver }),
        ),
    },
  );
}

/** The path and the arrival as one table. */
function moveTable(view: Upgrade): Blocks {
  const rows = [
    ...view.steps.map((step) => ({
      move: [code(step.from), ' → ', code(step.to)],
      etcd: [etcdOrUnknown(step.before), ' → ', etcdOrUnknown(step.after)],
      label: stepBadge(step),
    })),
    {
      move: 'On arrival',
      etcd: serverLinks(view),
      label: verdictBadge(view.arrival.verdict),
    },
  ];
  return table('Steps', rows, [
    ['Step you asked about', ({ move }) => move],
    ['etcd', ({ etcd }) => etcd],
    ['Verdict', ({ label }) => label],
  ]);
}

export function upgradeDocument(projectName: string, view: Upgrade): AnswerDocument {
  const everyFinding = uniqueBy(
    [...view.findings, ...view.arrival.findings],
    ({ message }) => message,
  );
  const hasDetour =
    view.plan.filter(({ action }) => action !== 'prepare').length > view.steps.length;
  const leavesCautions =
    view.arrival.verdict === 'caution' && view.plan.at(-1)?.etcd === view.arrival.servers[0];
  return {
    title: upgradeTitle(projectName, view),
    blocks: [
      verdict(view.overall, ...view.headline.map(withCode)),
      section('The plan', steps(view.plan), {
        aside: leavesCautions && 'for this move alone, which leaves the cautions on arrival open',
      }),
      onPage(
        section(
          hasDetour ? 'Risks without the plan' : 'Risks on the way',
          [pathDrawing(view), findingsBesidePlan(view, endToEnd(view))],
          {
            aside: view.steps.length > 1 && 'one line at a time, through the safest patches',
          },
        ),
        arrivalSection(view),
      ),
      inShort(moveTable(view), findingsBesidePlan(view, everyFinding)),
      view.bumps.map(({ summary }) => paragraph(summary)),
      view.between === 'releases' &&
        view.from !== view.to &&
        onPage(
          paragraph(
            link(
              `Compare ${view.from} and ${view.to} side by side`,
              paths.compare(view.project, view.from, view.to),
            ),
          ),
        ),
      gapsSection(view.gaps),
    ],
  };
}
