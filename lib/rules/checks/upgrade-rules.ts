import type { Advisory } from '@/lib/domain/advisory';
import type { Finding } from '@/lib/domain/finding';
import { isOlder, minorsBetween, withoutPrerelease } from '@/lib/domain/version';
import { finding } from '@/lib/rules/check';
import type { FactIndex } from '@/lib/rules/fact-index';
import { affects, lowestClearPatch, rangeHolding } from '@/lib/rules/ranges';
import type { InstallerKind } from '@/lib/rules/state';
import { levelOf } from './advisories';

export const limitsStepSize = (rule: Advisory | undefined): boolean =>
  rule !== undefined && (rule.maxMinorsUp !== null || rule.maxMinorsDown !== null);

function fires(rule: Advisory, before: string, after: string): boolean {
  const step = minorsBetween(before, after);
  if (limitsStepSize(rule))
    return step > (rule.maxMinorsUp ?? Infinity) || -step > (rule.maxMinorsDown ?? Infinity);
  // A pre-release already has its minor's storage format, so that minor's rules hold for it.
  const [source, target] = [withoutPrerelease(before), withoutPrerelease(after)];
  return affects(rule, source) && rangeHolding(target, rule.targetRanges) !== undefined;
}

/** The catalogue's rules that fire when etcd goes from one version to another. */
export const upgradeRules = (
  index: FactIndex,
  before: string,
  after: string,
  etcdAuth: boolean,
): Finding[] =>
  index.advisories
    .filter((rule) => rule.appliesTo === 'upgrade' && fires(rule, before, after))
    .map((rule) => {
      const { id, title, summary, ranges } = rule;
      const fixedIn =
        ranges.length > 0 ? lowestClearPatch(withoutPrerelease(before), ranges) : null;
      const fix = fixedIn ? ` It does not apply from ${fixedIn} on.` : '';
      return finding({
        id,
        level: levelOf(rule, etcdAuth),
        about: 'upgrade',
        label: title,
        message: `${title} (etcd ${before} → ${after}). ${summary}${fix}`,
        version: before,
        fixedIn,
      });
    });

export function loweredPin(
  before: string,
  after: string,
  installer: InstallerKind | null,
): Finding[] {
  if (!isOlder(after, before)) return [];
  const kubeadm =
    installer === 'kubeadm'
      ? ' kubeadm keeps the newer etcd in such a step; other installers downgrade it.'
      : '';
  const subject = installer === 'kubeadm' || installer === 'other' ? 'The pinned etcd' : 'etcd';
  return [
    finding({
      id: 'pin-lowered',
      level: 'caution',
      about: 'upgrade',
      label: `etcd goes down to ${after}`,
      message: `${subject} goes down, from ${before} to ${after}.${kubeadm}`,
      version: after,
    }),
  ];
}
