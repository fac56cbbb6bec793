import type { Advisory } from '@/lib/domain/advisory';
import { groupBy, remembered, unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { isShippedServer } from '@/lib/domain/pins';
import { minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { finding, type Check } from '@/lib/rules/check';
import type { FactIndex } from '@/lib/rules/fact-index';
import { describeRange, inRange, lowestClearPatch, rangeHolding } from '@/lib/rules/ranges';

type Role = 'client' | 'server';

export const advisoryLabel = ({ aliases, title }: Advisory): string =>
  aliases.find((alias) => alias.startsWith('CVE-')) ?? title;

function effectsOn(advisory: Advisory, minors: readonly string[]): string[] {
  const effectOf = (minor: string): string | undefined =>
    advisory.effects.find(({ kubernetes }) => inRange(minor, kubernetes))?.effect;
  return [...groupBy(minors, effectOf)].flatMap(([effect, group]) =>
    effect === undefined ? [] : `Effect on Kubernetes ${listed(group)}: ${effect}`,
  );
}

function match(
  advisory: Advisory,
  role: Role,
  version: string,
  minors: readonly string[],
): Finding[] {
  const range = advisory.appliesTo === role ? rangeHolding(version, advisory.ranges) : undefined;
  if (!range) return [];
  const fixedIn = lowestClearPatch(version, advisory.ranges);
  const inferred = advisory.confidence === 'partial' ? ', a range with an inferred bound' : '';
  const message = [
    `${advisory.title}.`,
    `The ${role}, ${version}, is affected (${describeRange(range)}${inferred}).`,
    ...effectsOn(advisory, minors),
    fixedIn ? `Fixed in ${fixedIn}.` : `No ${minorOf(version)} release has the fix.`,
  ].join(' ');
  const { id, level } = advisory;
  return [
    finding({ id, level, about: role, label: advisoryLabel(advisory), message, version, fixedIn }),
  ];
}

/** Hundreds of releases share a few dozen versions. */
const matches = new WeakMap<FactIndex, Map<string, Finding[]>>();

export function advisoryFindings(
  index: FactIndex,
  role: Role,
  version: string,
  kubernetes: readonly string[],
): Finding[] {
  const minors = unique(kubernetes.map(minorOf));
  return remembered(
    remembered(matches, index, () => new Map<string, Finding[]>()),
    [role, version, ...minors].join(' '),
    () => index.advisories.flatMap((advisory) => match(advisory, role, version, minors)),
  );
}

export const advisories: Check = ({ release, index }) =>
  release.pins.flatMap((pin) => {
    if (pin.version === null || !(pin.role === 'client' || isShippedServer(pin))) return [];
    const kubernetes = pin.kubernetes.length > 0 ? pin.kubernetes : release.kubernetes;
    return advisoryFindings(
      index,
      pin.role === 'client' ? 'client' : 'server',
      pin.version,
      kubernetes,
    );
  });
