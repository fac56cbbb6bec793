import type { Advisory } from '@/lib/domain/advisory';
import { groupBy, remembered } from '@/lib/domain/collections';
import type { Finding, Level } from '@/lib/domain/finding';
import { storedTopic } from '@/lib/domain/stored-codes';
import { isOlder, minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { finding, type Check } from '@/lib/rules/check';
import type { FactIndex } from '@/lib/rules/fact-index';
import { describeRange, inRange, lowestClearPatch, rangeHolding } from '@/lib/rules/ranges';
import { componentsOf, type Component } from '@/lib/rules/state';

export const advisoryLabel = ({ aliases, title }: Advisory): string =>
  aliases.find((alias) => alias.startsWith('CVE-')) ?? title;

/** An advisory about etcd's own auth is a note, except in a cluster that turns that auth on. */
export const levelOf = ({ level, needsEtcdAuth }: Advisory, etcdAuth: boolean): Level =>
  needsEtcdAuth && etcdAuth ? 'caution' : level;

function effectsOn(advisory: Advisory, minors: readonly string[]): string[] {
  const effectOf = (minor: string): string | undefined =>
    advisory.effects.find(({ kubernetes }) => inRange(minor, kubernetes))?.effect;
  return [...groupBy(minors, effectOf)].flatMap(([effect, group]) =>
    effect === undefined ? [] : `Effect on Kubernetes ${listed(group)}: ${effect}`,
  );
}

function match(
  advisory: Advisory,
  { role, topic, version, kubernetes, name }: Component,
  etcdAuth: boolean,
): Finding[] {
  const range = advisory.appliesTo === role ? rangeHolding(version, advisory.ranges) : undefined;
  if (!range) return [];
  const fixedIn = lowestClearPatch(version, advisory.ranges);
  const isEarly = isOlder(version, range.introduced);
  const inferred = advisory.confidence === 'partial' ? ', a range with an inferred bound' : '';
  const message = [
    `${advisory.title}.`,
    `${name}, ${version}, is affected (${describeRange(range)}${inferred}).`,
    ...(isEarly ? ['A pre-release is taken to have the faults of its release.'] : []),
    ...effectsOn(advisory, kubernetes),
    fixedIn ? `Fixed in ${fixedIn}.` : `No ${minorOf(version)} release has the fix.`,
  ].join(' ');
  const [level, label] = [levelOf(advisory, etcdAuth), advisoryLabel(advisory)];
  return [
    finding({ id: advisory.id, level, ...storedTopic(topic), label, message, version, fixedIn }),
  ];
}

/** Hundreds of releases share a few dozen versions, so each is matched only once. */
const matches = new WeakMap<FactIndex, Map<string, Finding[]>>();

export const advisories: Check = (state, index) =>
  componentsOf(state).flatMap((component) =>
    remembered(
      remembered(matches, index, () => new Map<string, Finding[]>()),
      [component.name, component.version, state.etcdAuth, ...component.kubernetes].join(' '),
      () => index.advisories.flatMap((advisory) => match(advisory, component, state.etcdAuth)),
    ),
  );
