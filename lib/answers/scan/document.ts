import { groupBy, unique } from '@/lib/domain/collections';
import { counted, listed, sentences, VERDICT_LABELS } from '@/lib/domain/wording';
import { toCsv } from '@/lib/document/csv';
import { verdictPhrase } from '@/lib/answers/shared/phrases';
import { withCode } from '@/lib/answers/shared/plan/rows';
import { toTerminal, wrapped } from '@/lib/document/terminal';
import {
  code,
  joined,
  plainText,
  strong,
  type Phrase,
  type ReportBody,
} from '@/lib/document/report';
import { CLEAR_STEP } from '@/lib/answers/upgrade/document';
import { TO_SEE, upgradeSentence, type Scan, type ScannedCluster } from './scan';

export const SCAN_COLUMNS = ['Cluster', 'Kubernetes', 'etcd', 'Verdict', 'Move to', 'Upgrade'];

export interface MemberGroup {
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

/** Members that all run the same are counted, and members that differ are named. */
function membersText(cluster: ScannedCluster): string {
  const groups = memberGroups(cluster);
  return groups
    .map(({ text, names }) => {
      if (groups.length > 1) return `${text} (${names.join(', ')})`;
      return names.length > 1 ? `${text} (${counted(names.length, 'member')})` : text;
    })
    .join('; ');
}

export function targetText({ target: { etcd, release }, plan }: ScannedCluster): string {
  const end = [release, etcd && `etcd ${etcd}`].filter(Boolean).join(' with ');
  const steps = plan.filter(({ action }) => action !== 'prepare').length;
  return end && steps > 1 ? `${end}, in ${steps} steps` : end;
}

export const upgradeText = ({ to, verdict }: ScannedCluster['upgrades'][number]): string =>
  `${to}: ${(verdict === 'ok' ? CLEAR_STEP : VERDICT_LABELS[verdict]).toLowerCase()}`;

function detailsOf({
  summary,
  plan,
  upgrades,
  commands,
  vulnerabilities,
  gaps,
}: ScannedCluster): Phrase[] {
  const show = joined(
    commands.map((command) => code(command)),
    ', or of: ',
  );
  return [
    [summary],
    ...vulnerabilities.map(({ id, answer }) => [code(id), `: ${answer}`]),
    ...plan.map(({ text }, at) => withCode(`${at + 1}. ${text}`)),
    ...upgrades.map((upgrade) => withCode(upgradeSentence(upgrade))),
    ...(commands.length > 0 ? [[TO_SEE, ...show]] : []),
    ...gaps.map((gap) => [gap]),
  ];
}

/** What to do, told once for clusters that need the same, under their names. */
const adviceOf = (clusters: readonly ScannedCluster[]): Phrase[][] =>
  [...groupBy(clusters, (cluster) => JSON.stringify(detailsOf(cluster))).values()].map((group) => [
    [strong(listed(group.map(({ name }) => name)))],
    ...(group[0] ? detailsOf(group[0]) : []),
  ]);

/** One row for each cluster, and the advice below them. */
export function scanReport({ verdict, summary, clusters }: Scan): ReportBody {
  return {
    title: 'What the clusters run',
    lead: clusters.length > 1 ? [[verdictPhrase(verdict), `. ${summary}`]] : [],
    columns: SCAN_COLUMNS,
    rows: clusters.map((cluster) => ({
      id: String(cluster.position),
      cells: [
        [cluster.name],
        [cluster.kubernetes ?? 'unknown'],
        [membersText(cluster)],
        [verdictPhrase(cluster.verdict)],
        [targetText(cluster)],
        [cluster.upgrades.map(upgradeText).join('; ')],
      ],
    })),
    notes: adviceOf(clusters).flat(),
  };
}

const WIDTH = 120;

/** The report in 120 columns, with each cluster's advice set apart. A command stays on one line. */
export function scanText(scan: Scan, provenance: string): string {
  const table = { ...scanReport(scan), notes: [], provenance: '', permalink: null };
  const linesOf = (detail: Phrase): string[] =>
    detail[0] === TO_SEE ? [plainText(detail)] : wrapped(plainText(detail), WIDTH - 4);
  const advice = adviceOf(scan.clusters).map(([names = [], ...details]) =>
    [
      ...wrapped(plainText(names), WIDTH),
      ...details.flatMap((detail) =>
        linesOf(detail).map((line, at) => (at ? '    ' : '  - ') + line),
      ),
    ].join('\n'),
  );
  return `${[toTerminal(table, WIDTH).trimEnd(), ...advice, provenance].join('\n\n')}\n`;
}

export const scanCsv = ({ clusters }: Scan): string =>
  toCsv(clusters, {
    cluster: ({ name }) => name,
    kubernetes: ({ kubernetes }) => kubernetes ?? 'unknown',
    installer: ({ installer }) => installer,
    etcd: (cluster) =>
      memberGroups(cluster)
        .map(({ text }) => text)
        .join('; '),
    members: ({ members, unseen }) =>
      [
        ...members.map(({ name, version }) => `${name}=${version}`),
        ...unseen.map((name) => `${name}=unknown`),
      ].join(' '),
    verdict: ({ verdict }) => verdict,
    findings: ({ findings }) =>
      unique(findings.flatMap(({ id, level }) => (level === 'note' ? [] : id))).join(' '),
    summary: ({ summary, vulnerabilities }) =>
      sentences(summary, ...vulnerabilities.map(({ id, answer }) => `${id}: ${answer}`)),
    target_etcd: ({ target }) => target.etcd,
    target_release: ({ target }) => target.release,
    upgrades: ({ upgrades }) => upgrades.map(({ to, verdict }) => `${to}=${verdict}`).join(' '),
    fix: ({ fix }) => fix,
  });
