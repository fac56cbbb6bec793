import type { Advisory } from '@/lib/domain/advisory';
import type { Finding } from '@/lib/domain/finding';
import { externalMinimumPin, serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { isOlder, minorsBetween, withoutPrerelease } from '@/lib/domain/version';
import { finding } from './check';
import type { FactIndex } from './fact-index';
import { affects, lowestClearPatch, rangeHolding } from './ranges';
import { counts, sortFindings } from './verdict';

function fires(rule: Advisory, before: string, after: string): boolean {
  const step = minorsBetween(before, after);
  if (rule.maxMinorsUp !== null || rule.maxMinorsDown !== null)
    return step > (rule.maxMinorsUp ?? Infinity) || -step > (rule.maxMinorsDown ?? Infinity);
  // A pre-release already has its minor's storage format, so that minor's rules hold for it.
  const [source, target] = [withoutPrerelease(before), withoutPrerelease(after)];
  return affects(rule, source) && rangeHolding(target, rule.targetRanges) !== undefined;
}

/** The catalogue's upgrade rules that fire when etcd goes from one version to another. */
export function upgradeRuleFindings(index: FactIndex, before: string, after: string): Finding[] {
  return index.advisories
    .filter((rule) => rule.appliesTo === 'upgrade' && fires(rule, before, after))
    .map(({ id, level, title, summary, ranges }) => {
      const fixedIn =
        ranges.length > 0 ? lowestClearPatch(withoutPrerelease(before), ranges) : null;
      const remedy = fixedIn ? ` Start from ${fixedIn} or later.` : '';
      const message = `${title} (etcd ${before} → ${after}). ${summary}${remedy}`;
      return finding({
        id,
        level,
        about: 'upgrade',
        label: title,
        message,
        version: before,
        fixedIn,
      });
    });
}

export function loweredPin(project: string, before: string, after: string): Finding[] {
  if (!isOlder(after, before)) return [];
  const kubeadm =
    project === 'kubernetes'
      ? ' kubeadm keeps the newer etcd in such a step; other installers downgrade it.'
      : '';
  const message = `The pinned etcd goes down, from ${before} to ${after}.${kubeadm}`;
  return [
    finding({
      id: 'pin-lowered',
      level: 'caution',
      about: 'upgrade',
      label: `etcd goes down to ${after}`,
      message,
      version: after,
    }),
  ];
}

export function externalMinimumUnmet(release: Release, own: string): Finding[] {
  const minimum = externalMinimumPin(release)?.version;
  if (!minimum || !isOlder(own, minimum)) return [];
  return [
    finding({
      id: 'external-minimum',
      level: 'known-bad',
      about: 'server',
      label: `below kubeadm's minimum, ${minimum}`,
      message: `kubeadm ${release.ref} refuses an external etcd older than ${minimum} (MinExternalEtcdVersion); yours is ${own}.`,
      version: own,
    }),
  ];
}

/** What makes going straight from one release to another hazardous; empty if nothing does. */
export function hazardsBetween(index: FactIndex, from: Release, to: Release): Finding[] {
  const [before, after] = [serverVersion(from), serverVersion(to)];
  if (before === null || after === null) return [];
  const findings = [
    ...upgradeRuleFindings(index, before, after),
    ...loweredPin(to.project, before, after),
  ];
  return sortFindings(index, findings.filter(counts));
}
