import type { Advisory, Range } from '@/lib/domain/advisory';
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
  if (advisory.effects.length === 0) return [];
  const effectOf = (minor: string): string | undefined =>
    advisory.effects.find(({ kubernetes }) => inRange(minor, kubernetes))?.effect;
  return [...groupBy(minors, effectOf)].flatMap(([effect, group]) =>
    effect === undefined ? [] : `Effect on Kubernetes ${listed(group)}: ${effect}`,
  );
}

function findingOf(
  advisory: Advisory,
  range: Range,
  { topic, version, kubernetes, name }: Component,
  etcdAuth: boolean,
): Finding {
  const fixedIn = lowestClearPatch(version, advisory.ranges);
  const isEarly = isOlder(version, range.introduced);
  const inferred = advisory.confidence === 'partial' ? '; one end of that range is inferred' : '';
  const message = [
    `${advisory.title}.`,
    `${name}, ${version}, is affected (${describeRange(range)}${inferred}).`,
    ...(isEarly ? ['A pre-release is assumed to have the same faults as its release.'] : []),
    ...effectsOn(advisory, kubernetes),
    fixedIn ? `Fixed in ${fixedIn}.` : `No ${minorOf(version)} release has the fix.`,
  ].join(' ');
  const [level, label] = [levelOf(advisory, etcdAuth), advisoryLabel(advisory)];
  return finding({
    id: advisory.id,
    level,
    ...storedTopic(topic),
    label,
    message,
    version,
    fixedIn,
  });
}

type Match = [Advisory, Range];

/** Hundreds of releases and the steps of plans share a few dozen versions, so each is matched only once. */
const matches = new WeakMap<FactIndex, Map<string, Match[]>>();
const findings = new WeakMap<FactIndex, Map<string, Finding[]>>();

const matchesOf = (index: FactIndex, { role, version }: Component): Match[] =>
  remembered(
    remembered(matches, index, () => new Map<string, Match[]>()),
    `${role} ${version}`,
    () =>
      index.advisories.flatMap((advisory): Match[] => {
        const range = advisory.appliesTo === role && rangeHolding(version, advisory.ranges);
        return range ? [[advisory, range]] : [];
      }),
  );

export const advisories: Check = (state, index) =>
  componentsOf(state).flatMap((component) =>
    remembered(
      remembered(findings, index, () => new Map<string, Finding[]>()),
      [component.name, component.version, state.etcdAuth, ...component.kubernetes].join(' '),
      () =>
        matchesOf(index, component).map(([advisory, range]) =>
          findingOf(advisory, range, component, state.etcdAuth),
        ),
    ),
  );
