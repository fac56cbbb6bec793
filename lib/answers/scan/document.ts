import { headlineOf, oncePerFault, verdictBlocks } from '@/lib/answers/verdict/presentation';
import { CLEAR_STEP } from '@/lib/answers/upgrade/document';
import {
  commands,
  findings,
  fold,
  list,
  paragraph,
  section,
  steps,
  table,
  type AnswerDocument,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage, slot } from '@/lib/document/content';
import { gapLines } from '@/lib/document/findings';
import {
  code,
  detail,
  joined,
  link,
  stacked,
  strong,
  unknown,
  verdictBadge,
  withCode,
  type Inline,
} from '@/lib/document/inline';
import { codeOrUnknown } from '@/lib/document/values';
import { groupBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { counted, listed, VERDICT_LABELS } from '@/lib/domain/wording';
import { isKnownBad } from '@/lib/rules/verdict';
import { upgradeSentence, type Scan, type ScannedCluster } from './scan';
import type { ClusterUpgrade } from './upgrades';

interface MemberGroup {
  /** Such as `3.5.21 by tag`, or `unknown`. CSV has it in this form. */
  text: string;
  version: string | null;
  isByTag: boolean;
  names: string[];
}

/** A cluster's members by what they run. */
export function memberGroups({ members, unseen }: ScannedCluster): MemberGroup[] {
  const byText = groupBy(members, ({ version, basis }) =>
    basis === 'tag' ? `${version} by tag` : version,
  );
  return [
    ...[...byText].map(([text, group]) => ({
      text,
      version: group[0]?.version ?? null,
      isByTag: group[0]?.basis === 'tag',
      names: group.map(({ name }) => name),
    })),
    ...(unseen.length > 0 || members.length === 0
      ? [{ text: 'unknown', version: null, isByTag: false, names: unseen }]
      : []),
  ];
}

/** Only the browser knows the real names, so the page fills them in. */
export const SCAN_SLOTS = {
  inputs: 'inputs',
  more: 'more',
  name: ({ position }: ScannedCluster): string => `name ${position}`,
  members: ({ position }: ScannedCluster, { text }: MemberGroup): string =>
    `${text} in ${position}`,
  caveats: ({ position }: ScannedCluster): string => `caveats ${position}`,
};

const nameOf = (cluster: ScannedCluster): Inline => slot(SCAN_SLOTS.name(cluster), cluster.name);

const anchorOf = ({ position }: ScannedCluster): string => `cluster-${position + 1}`;

/** The short forms count members that all run the same, and name those that differ. */
function membersCell(cluster: ScannedCluster): Inline {
  const groups = memberGroups(cluster);
  return stacked(
    groups.map((group) => {
      const { version, isByTag, names } = group;
      const who =
        groups.length > 1 ? names.join(', ') : names.length > 1 && counted(names.length, 'member');
      return [
        version ? code(version) : unknown('unknown'),
        isByTag && ' by image tag',
        onPage(' '),
        detail(slot(SCAN_SLOTS.members(cluster, group), who && ` (${who})`)),
      ];
    }),
  );
}

function targetText({ target: { etcd, release }, plan }: ScannedCluster): string {
  const end = [release, etcd && `etcd ${etcd}`].filter(Boolean).join(' with ');
  return end && plan.length > 1 ? `${end}, in ${plan.length} steps` : end;
}

/** A known-bad upgrade that the cluster's plan makes too, after steps that keep it from breaking a rule. */
const isMadeSafe = ({ plan }: ScannedCluster, { to, verdict, findings }: ClusterUpgrade): boolean =>
  verdict === 'known-bad' &&
  findings.filter(isKnownBad).every(({ about }) => about === 'upgrade') &&
  plan.some(({ action, release }) => action === 'upgrade' && release === to);

function upgradeLink(cluster: ScannedCluster, upgrade: ClusterUpgrade): Inline {
  const label = upgrade.verdict === 'ok' ? CLEAR_STEP : VERDICT_LABELS[upgrade.verdict];
  const how = isMadeSafe(cluster, upgrade) ? ' without the steps' : '';
  return link(`${upgrade.to}${how}: ${label.toLowerCase()}`, upgrade.path);
}

function clustersTable(clusters: readonly ScannedCluster[]): Blocks {
  const linked = (cluster: ScannedCluster): Inline => ({
    text: nameOf(cluster),
    anchor: anchorOf(cluster),
  });
  return table('Clusters', clusters, [
    ['Cluster', clusters.length > 1 ? linked : nameOf],
    ['Kubernetes', ({ kubernetes }) => codeOrUnknown(kubernetes, 'unknown')],
    ['etcd', membersCell],
    ['Verdict', (cluster) => verdictBadge(cluster.verdict)],
    clusters.some(targetText) && ['Move to', targetText],
    clusters.some(({ upgrades }) => upgrades.length > 0) && [
      'Next Kubernetes upgrade',
      (cluster) => stacked(cluster.upgrades.map((each) => upgradeLink(cluster, each))),
    ],
  ]);
}

function advice(cluster: ScannedCluster): Blocks {
  const count = cluster.commands.length;
  const untold = cluster.upgrades.filter((each) => each.planned || !isMadeSafe(cluster, each));
  const parts = [
    steps(cluster.plan),
    list(untold.map((upgrade) => withCode(upgradeSentence(upgrade)))),
    count > 0 && [
      paragraph(
        ['To see its etcd, ', onPage('paste'), inShort('scan')],
        ` the output of ${count > 1 ? 'one of these' : 'this'}:`,
      ),
      commands(cluster.commands),
    ],
  ];
  return parts.some(Boolean) && parts;
}

const STATUS_WORDS = {
  affected: 'Affects this cluster.',
  clear: 'Does not affect this cluster.',
  unknown: 'Unknown for this cluster.',
};

const scannerAnswers = ({ vulnerabilities }: ScannedCluster): Blocks =>
  list(
    vulnerabilities.map(({ id, status, answer, path }) => [
      link(code(id), path),
      ': ',
      strong(STATUS_WORDS[status]),
      ` ${answer}`,
    ]),
  );

function findingsWithMembers(cluster: ScannedCluster): Blocks {
  const faults = oncePerFault(cluster.findings);
  const groups = memberGroups(cluster);
  const remarkOn = (finding: Finding): Inline => {
    if (groups.length === 1) return null;
    // A finding with subjects is about some flags or an image, which a version does not pick out.
    if (finding.about === 'client' || finding.subjects.length > 0) return null;
    const having = groups.filter(
      ({ version }) => version && faults.get(finding)?.includes(version),
    );
    const names = having.map((group) => [
      slot(SCAN_SLOTS.members(cluster, group)),
      ` (${group.version ?? ''})`,
    ]);
    return having.length > 0 && ['Members: ', joined(names, '; ')];
  };
  return findings([...faults.keys()], { remarkOn });
}

const evidence = (cluster: ScannedCluster, isOpen: boolean): Blocks => [
  gapLines(cluster.gaps),
  cluster.findings.length > 0 && fold('Findings', findingsWithMembers(cluster), { isOpen }),
];

function pageSections(clusters: readonly ScannedCluster[]): Blocks {
  const [only] = clusters.length === 1 ? clusters : [];
  if (only)
    return [
      slot(SCAN_SLOTS.caveats(only)),
      section('From your scanner', scannerAnswers(only)),
      section('What to do', advice(only)),
      slot(SCAN_SLOTS.more),
      evidence(only, true),
    ];
  const sections = clusters.map((cluster) =>
    section(
      nameOf(cluster),
      [
        verdictBlocks(cluster),
        slot(SCAN_SLOTS.caveats(cluster)),
        scannerAnswers(cluster),
        advice(cluster),
        evidence(cluster, false),
      ],
      { anchor: anchorOf(cluster) },
    ),
  );
  return [sections, slot(SCAN_SLOTS.more)];
}

/** What to do, said once for clusters that need the same, under their names. */
function shortSections(clusters: readonly ScannedCluster[]): Blocks {
  const told = (cluster: ScannedCluster): Blocks => [
    headlineOf(cluster.summary).map((part) => paragraph(part)),
    scannerAnswers(cluster),
    advice(cluster),
    gapLines(cluster.gaps),
  ];
  return [...groupBy(clusters, (cluster) => JSON.stringify(told(cluster))).values()].map((group) =>
    section(listed(group.map(({ name }) => name)), group.slice(0, 1).map(told), {
      short: 'titled',
    }),
  );
}

/** One row for each cluster, and the advice below them. */
export function scanDocument(scan: Scan): AnswerDocument {
  const { clusters } = scan;
  const overall = verdictBlocks(scan);
  return {
    title: 'What the clusters run',
    blocks: [
      clusters.length > 1 ? overall : onPage(overall),
      clustersTable(clusters),
      slot(SCAN_SLOTS.inputs),
      onPage(pageSections(clusters)),
      inShort(shortSections(clusters)),
    ],
  };
}
