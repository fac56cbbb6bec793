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
  verdict,
  type AnswerDocument,
  type Blocks,
} from '@/lib/document/blocks';
import { inShort, onPage, slot } from '@/lib/document/content';
import { gapLines } from '@/lib/document/findings';
import {
  code,
  detail,
  link,
  stacked,
  unknown,
  verdictBadge,
  withCode,
  type Inline,
  type Span,
} from '@/lib/document/inline';
import { codeOrUnknown } from '@/lib/document/values';
import { groupBy } from '@/lib/domain/collections';
import { counted, listed, VERDICT_LABELS } from '@/lib/domain/wording';
import { upgradeSentence, type Scan, type ScannedCluster } from './scan';

interface MemberGroup {
  /** Such as `3.5.21 by tag`, or `unknown`. */
  text: string;
  names: string[];
}

/** A cluster's members by what they run. */
export function memberGroups({ members, unseen }: ScannedCluster): MemberGroup[] {
  const byText = groupBy(members, ({ version, basis }) =>
    basis === 'tag' ? `${version} by tag` : version,
  );
  return [
    ...[...byText].map(([text, group]) => ({ text, names: group.map(({ name }) => name) })),
    ...(unseen.length > 0 || members.length === 0 ? [{ text: 'unknown', names: unseen }] : []),
  ];
}

/** Only the browser knows the real names, so the page fills them in. */
export const SCAN_SLOTS = {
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
      const { text, names } = group;
      const who =
        groups.length > 1 ? names.join(', ') : names.length > 1 && counted(names.length, 'member');
      return [
        text === 'unknown' ? unknown(text) : code(text),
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

function upgradeLink(upgrade: ScannedCluster['upgrades'][number]): Span {
  const label = upgrade.verdict === 'ok' ? CLEAR_STEP : VERDICT_LABELS[upgrade.verdict];
  return link(`${upgrade.to}: ${label.toLowerCase()}`, upgrade.path);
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
    ['Move to', targetText],
    ['Upgrade', ({ upgrades }) => stacked(upgrades.map(upgradeLink))],
  ]);
}

function advice(cluster: ScannedCluster): Blocks {
  const count = cluster.commands.length;
  const parts = [
    steps(cluster.plan),
    list([
      ...cluster.vulnerabilities.map(({ id, answer, path }) => [
        link(code(id), path),
        `: ${answer}`,
      ]),
      ...cluster.upgrades.map((upgrade) => withCode(upgradeSentence(upgrade))),
    ]),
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

const evidence = (cluster: ScannedCluster, isOpen: boolean): Blocks => [
  slot(SCAN_SLOTS.caveats(cluster)),
  gapLines(cluster.gaps),
  cluster.findings.length > 0 && fold('Findings', findings(cluster.findings), { isOpen }),
];

function pageSections(clusters: readonly ScannedCluster[]): Blocks {
  const [only] = clusters.length === 1 ? clusters : [];
  if (only) return [section('What to do', advice(only)), evidence(only, true)];
  return clusters.map((cluster) =>
    section(
      nameOf(cluster),
      [verdict(cluster.verdict, cluster.summary), advice(cluster), evidence(cluster, false)],
      { anchor: anchorOf(cluster) },
    ),
  );
}

/** What to do, told once for clusters that need the same, under their names. */
function shortSections(clusters: readonly ScannedCluster[]): Blocks {
  const told = (cluster: ScannedCluster): Blocks => [
    paragraph(cluster.summary),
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
  const overall = verdict(scan.verdict, scan.summary);
  return {
    title: 'What the clusters run',
    blocks: [
      clusters.length > 1 ? overall : onPage(overall),
      clustersTable(clusters),
      onPage(pageSections(clusters)),
      inShort(shortSections(clusters)),
    ],
  };
}
