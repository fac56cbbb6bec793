import { uniqueBy } from '@/lib/domain/collections';
import { explainsUnknown, type Finding } from '@/lib/domain/finding';
import { acceptedVersions } from '@/lib/domain/installer-pins';
import { INSTALLERS } from '@/lib/domain/installers';
import type { Release } from '@/lib/domain/release';
import { topicOf } from '@/lib/domain/stored-codes';
import { isOlder, minorOf, newestVersion } from '@/lib/domain/version';
import type { FactIndex } from '@/lib/rules/fact-index';
import { judgeMove } from '@/lib/rules/judge-move';
import type { Judged } from '@/lib/rules/judge-state';
import { isIncomplete } from '@/lib/rules/state';
import { assess, isKnownBad } from '@/lib/rules/verdict';
import { isApart, judgeCluster, pinOf, type Cluster } from './cluster';
import { isBefore } from './stops';

export interface Step {
  action: 'upgrade' | 'set-etcd' | 'downgrade-etcd';
  from: Cluster;
  to: Cluster;
}

/** Where a plan ends. With no `etcd`, any that is not known-bad will do. */
export type Goal = Pick<Cluster, 'release' | 'kubernetes' | 'etcd'>;

export const removesSetting = ({ from, to }: Step): boolean => from.isSet && !to.isSet;

export function isRollback(index: FactIndex, { from, to }: Step): boolean {
  if (!to.release) return isOlder(to.etcd ?? '0', from.etcd ?? '0');
  if (from.release && from.release !== to.release) return isBefore(index, to.release, from.release);
  return from.release !== null && isOlder(to.kubernetes ?? '0', from.kubernetes ?? '0');
}

/** The versions that can be set with no more ado: `any`, or a list that may be empty. */
export function settableIn({ installer, release }: Cluster): 'any' | string[] {
  const { setting } = INSTALLERS[installer];
  if (!setting || (setting.since && release && isOlder(release.line, setting.since))) return [];
  if (!setting.unlisted) return 'any';
  return (release && acceptedVersions(release)) ?? [];
}

/** The etcd that a release runs for a cluster that brings its setting along. Null if it refuses that. */
function etcdAsSet(from: Cluster, arrived: Cluster, etcd: string): string | null {
  const listed = settableIn(arrived);
  const unlisted = INSTALLERS[from.installer].setting?.unlisted;
  if (settableIn(from) === 'any' && listed !== 'any') return null;
  if (!unlisted || listed === 'any' || listed.includes(etcd)) return etcd;
  // kOps links each older patch to the one that it bundles.
  if (unlisted === 'refused')
    return listed.find((each) => minorOf(each) === minorOf(etcd) && isOlder(etcd, each)) ?? null;
  // Whoever runs a version that Kubespray did not list has given it a checksum already.
  return settableIn(from).includes(etcd) ? null : etcd;
}

/** A cluster after its installer has moved it. A setting that the release refuses has to come out. */
export function upgraded(from: Cluster, release: Release, kubernetes: string | null): Cluster {
  const arrived = { ...from, release, kubernetes };
  if (isApart(from) || from.etcd === null) return arrived;
  const kept = from.isSet ? etcdAsSet(from, arrived, from.etcd) : null;
  if (kept !== null) return { ...arrived, etcd: kept };
  const pin = pinOf(arrived)?.version;
  const isRaised = INSTALLERS[from.installer].upgrade === 'raises' && pin;
  const etcd = isRaised ? newestVersion([from.etcd, pin]) : null;
  return { ...arrived, etcd, image: null, isSet: false };
}

export const withEtcd = (cluster: Cluster, etcd: string): Cluster => ({
  ...cluster,
  etcd,
  image: null,
  isSet: !isApart(cluster),
});

/** The rule against going back a minor asks for the very procedure that a downgrade step follows. */
export const holdsFor = (index: FactIndex, { action }: Step, { id }: Finding): boolean =>
  action !== 'downgrade-etcd' || index.advisory(id)?.maxMinorsDown !== 0;

/** The move itself, and whatever is known-bad or unknown about where it arrives. */
export function judgeStep(index: FactIndex, step: Step): Judged {
  const [start, end] = [judgeCluster(index, step.from), judgeCluster(index, step.to)];
  const move = judgeMove(index, start.state, end.state);
  const findings = [
    ...move.findings.filter(
      (each) =>
        holdsFor(index, step, each) &&
        (step.action !== 'downgrade-etcd' || each.id !== 'pin-lowered'),
    ),
    ...end.findings.filter((each) => isKnownBad(each) || explainsUnknown(each)),
  ];
  return {
    ...assess(index, findings, move.verdict === 'unknown' || isIncomplete(end.state)),
    gaps: [...move.gaps, ...end.gaps],
  };
}

/** The findings and gaps of judged steps in a row, each told once. */
export function judgePath(index: FactIndex, steps: readonly (Step & Judged)[]): Judged {
  const [from, to] = [steps[0]?.from, steps.at(-1)?.to];
  // A stop whose image was not read would hide what is lost between the two ends.
  const whole = from && to ? judgeStep(index, { action: 'upgrade', from, to }).findings : [];
  const found = [
    ...steps.flatMap(({ findings }) => findings),
    ...whole.filter(({ about }) => about === 'image'),
  ];
  // Many stops can share an advisory. The last one to have it speaks for them all.
  const distinct = uniqueBy(found.reverse(), (finding) => {
    const { id, about, message } = finding;
    const isOwnMove = about === 'upgrade' || (about === 'image' && steps.length === 1);
    return isOwnMove ? message : `${id} ${topicOf(finding)}`;
  });
  return {
    ...assess(
      index,
      distinct.reverse(),
      steps.some(({ verdict }) => verdict === 'unknown'),
    ),
    gaps: steps.flatMap(({ gaps }) => gaps),
  };
}
