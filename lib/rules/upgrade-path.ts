import { remembered } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { clientPin, clientVersion, serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { compareRanks, isOlder } from '@/lib/domain/version';
import { advisoryFindings } from './checks/advisories';
import { membersOf, type FactIndex, type Line } from './fact-index';
import { externalMinimumUnmet, loweredPin, upgradeRuleFindings } from './upgrade-step';
import { sortFindings } from './verdict';

export interface Journey {
  index: FactIndex;
  from: Release;
  to: Release;
  /** The etcd that the cluster runs now, if it is not the one that `from` pins. */
  ownEtcd: string | null;
  /** The cluster's etcd is managed apart, so no step changes it. */
  external: boolean;
}

export interface Step {
  from: Release;
  to: Release;
  before: string | null;
  after: string | null;
  findings: Finding[];
}

function etcdAt({ from, ownEtcd, external }: Journey, release: Release): string | null {
  const pinned = serverVersion(release);
  if (ownEtcd === null) return pinned;
  const isKept = external || release === from || (pinned !== null && isOlder(pinned, ownEtcd));
  return isKept ? ownEtcd : pinned;
}

function arrivalFindings(journey: Journey, release: Release): Finding[] {
  const { index, ownEtcd } = journey;
  const versions = [
    ['server', etcdAt(journey, release)],
    ['client', clientVersion(release)],
  ] as const;
  return [
    ...versions.flatMap(([role, version]) =>
      version ? advisoryFindings(index, role, version, release.kubernetes) : [],
    ),
    ...(ownEtcd === null ? [] : externalMinimumUnmet(release, ownEtcd)),
  ].filter(({ level }) => level === 'known-bad');
}

export function stepOf(journey: Journey, from: Release, to: Release): Step {
  const [before, after] = [etcdAt(journey, from), etcdAt(journey, to)];
  const moves =
    before && after
      ? [
          ...upgradeRuleFindings(journey.index, before, after),
          ...loweredPin(to.project, before, after),
        ]
      : [];
  return {
    from,
    to,
    before,
    after,
    findings: sortFindings(journey.index, [...moves, ...arrivalFindings(journey, to)]),
  };
}

/** A pin that could not be read may hide anything. */
export const isUnchecked = ({ to, before, after }: Step): boolean =>
  before === null || after === null || clientPin(to)?.version === null;

/** Lower is safer; earlier parts outweigh later ones. */
function riskOf(step: Step): number[] {
  const { findings } = step;
  const rules = findings.filter(({ about, id }) => about === 'upgrade' && id !== 'pin-lowered');
  return [
    Number(isUnchecked(step)),
    rules.filter(({ level }) => level === 'known-bad').length,
    rules.filter(({ level }) => level === 'caution').length,
    findings.filter(({ about }) => about !== 'upgrade').length,
    findings.filter(({ id }) => id === 'pin-lowered').length,
  ];
}

/** The stable releases of a release's line from that release on. */
export function releasesFrom(index: FactIndex, release: Release): Release[] {
  const line = index.line(release.project, release.line);
  const members = line ? membersOf(line) : [];
  return [
    release,
    ...members.slice(members.indexOf(release) + 1).filter((each) => line?.stable.includes(each)),
  ];
}

export function linesBetween({ index, from, to }: Journey): Line[] {
  return index
    .lines(from.project)
    .filter(({ name }) => isOlder(from.line, name) && isOlder(name, to.line));
}

/** The least risky way through one release of each stage. Ties go to what was asked for, then to the newest. */
function safestRoute(journey: Journey, stages: readonly Release[][]): Step[] {
  const risks = new Map<string, number[]>();
  const riskBetween = (from: Release, to: Release): number[] => {
    if (from === to) return [0, 0, 0, 0, 0];
    const key = [etcdAt(journey, from), to.ref].join();
    return remembered(risks, key, () => riskOf(stepOf(journey, from, to)));
  };

  let routes = [{ stops: [journey.from], risk: [0, 0, 0, 0, 0, 0] }];
  for (const stage of stages) {
    routes = stage.map((release, position) => {
      const distaste =
        release === journey.from || release === journey.to ? 0 : stage.length - position;
      return routes
        .map(({ stops, risk }) => {
          const added = [...riskBetween(stops.at(-1) ?? journey.from, release), distaste];
          return {
            stops: [...stops, release],
            risk: risk.map((part, at) => part + (added[at] ?? 0)),
          };
        })
        .reduce((best, route) => (compareRanks(route.risk, best.risk) < 0 ? route : best));
    });
  }
  const { stops } = routes.reduce((best, route) =>
    compareRanks(route.risk, best.risk) < 0 ? route : best,
  );
  return stops.flatMap((stop, at) => {
    const previous = stops[at - 1];
    return previous && previous !== stop ? stepOf(journey, previous, stop) : [];
  });
}

/** The way that was asked for, and the safest one if either end may move to a later patch. */
export function planUpgrade(journey: Journey): { asked: Step[]; safest: Step[] } {
  const { index, from, to } = journey;
  const middle = linesBetween(journey).map((line) =>
    line.stable.length > 0 ? line.stable : [line.newest],
  );
  const start = from.line === to.line ? [] : [releasesFrom(index, from)];
  return {
    asked: safestRoute(journey, [...middle, [to]]),
    safest: safestRoute(journey, [...start, ...middle, releasesFrom(index, to)]),
  };
}
