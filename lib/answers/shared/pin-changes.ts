import { z } from 'zod';
import { groupBy, unique } from '@/lib/domain/collections';
import { clientPin, isStableTag, serverPin, serverPinFor, serverPins } from '@/lib/domain/pins';
import { pinChangeSchema, type Pin, type PinChange, type Release } from '@/lib/domain/release';
import { compareTags } from '@/lib/domain/release-tag';
import { compareVersions } from '@/lib/domain/version';
import type { FactIndex, Line } from '@/lib/rules/fact-index';

export const PINS = { client: clientPin, server: serverPin };

export const shippedChangeSchema = pinChangeSchema.extend({
  firstStableRelease: z
    .string()
    .nullable()
    .describe(
      'The first stable release with the new value. Null if there is none yet, or it was replaced first',
    ),
});
type ShippedChange = z.infer<typeof shippedChangeSchema>;

/** A commit that moved a pin. If no commit was read for it, it is the first release with the new value. */
export interface PinStep extends Omit<
  ShippedChange,
  'project' | 'line' | 'position' | 'commit' | 'date'
> {
  commit: string | null;
  date: string | null;
  /** The first stable release after it, where that already pins something else. */
  replacedIn: string | null;
  /** The Kubernetes minors that get this server, on a line that has several. */
  kubernetes: string[];
  /** For a server other than the default, its place among the line's `otherServers`. */
  other: number | null;
}

/**
 * The first tag and the first stable release that contain a change. Its own `firstRelease` is null if
 * its value was replaced before any tag, but the tag that shipped a later change contains it too.
 */
export function releasesWith(
  index: FactIndex,
  { project, line: name, position, firstRelease }: PinChange,
): Record<'first' | 'stable', Release | undefined> {
  const refs = firstRelease
    ? [firstRelease]
    : index.facts.changes
        .filter((each) => each.project === project && each.line === name)
        .filter((each) => each.position >= position)
        .flatMap((each) => each.firstRelease ?? []);
  const first = index.release(project, refs.sort(compareTags)[0] ?? '');
  if (!first || isStableTag(first)) return { first, stable: first };
  const stable = index
    .line(project, name)
    ?.stable.find(({ ref }) => compareTags(ref, first.ref) > 0);
  return { first, stable };
}

/** A line's changes mostly land before its first stable release, so their first tag is a pre-release. */
function stableFate(
  index: FactIndex,
  change: PinChange,
): Pick<PinStep, 'firstStableRelease' | 'replacedIn'> {
  const { role, toRaw } = change;
  const { stable } = releasesWith(index, change);
  const isKept =
    stable && change.firstRelease !== null && (PINS[role](stable)?.raw ?? null) === toRaw;
  return {
    firstStableRelease: isKept ? stable.ref : null,
    replacedIn: stable && !isKept ? stable.ref : null,
  };
}

const inOrder = (changes: PinChange[]): PinChange[] =>
  changes.sort((a, b) => compareVersions(a.line, b.line) || a.position - b.position);

export const changesOf = (index: FactIndex, project: string): ShippedChange[] =>
  inOrder(index.facts.changes.filter((change) => change.project === project)).map((change) => ({
    ...change,
    firstStableRelease: stableFate(index, change).firstStableRelease,
  }));

/** The releases that a line's steps are read from where there are no commits. Oldest first. */
const milestonesOf = ({ stable, tags, branch }: Line): Release[] => [
  ...(stable.length > 0 ? stable : tags),
  ...(branch ? [branch] : []),
];

function stepsByRelease(
  line: Line,
  role: PinStep['role'],
  pinOf: (release: Release) => Pin | undefined,
): PinStep[] {
  let from: Pin | undefined;
  return milestonesOf(line).flatMap((release): PinStep[] => {
    const [before, to] = [from, pinOf(release)];
    // An unreadable value may be the old one, so it is no step.
    if ((to && !to.raw) || before?.raw === to?.raw) return [];
    from = to;
    return [
      {
        ...{ commit: null, pullRequest: null, cherryPickOf: null, replacedIn: null },
        ...{ role, date: release.date, kubernetes: [], other: null },
        fromRaw: before?.raw ?? null,
        fromVersion: before?.version ?? null,
        toRaw: to?.raw ?? null,
        toVersion: to?.version ?? null,
        firstRelease: release.kind === 'tag' ? release.ref : null,
        firstStableRelease: line.stable.includes(release) ? release.ref : null,
      },
    ];
  });
}

/** Groups the Kubernetes minors that have always had the same server, and not always the default. */
export function otherServersOf(line: Line): string[][] {
  const releases = milestonesOf(line);
  const minors = unique(
    releases.flatMap((release) => serverPins(release).slice(1)).flatMap((pin) => pin.kubernetes),
  ).sort((a, b) => compareVersions(b, a));
  const historyOf = (minor: string): string =>
    releases.map((release) => serverPinFor(release, minor)?.raw).join();
  return [...groupBy(minors, historyOf).values()];
}

/** Commit dates can run backwards, so the commits keep their order and the rest go in between. */
function mergedByDate(ordered: readonly PinStep[], others: readonly PinStep[]): PinStep[] {
  const steps = [...ordered];
  for (const step of others) {
    const at = steps.findIndex(
      ({ date }) => date !== null && step.date !== null && date > step.date,
    );
    steps.splice(at === -1 ? steps.length : at, 0, step);
  }
  return steps;
}

export interface LineSteps {
  basis: 'commits' | 'releases';
  /** For each server besides the default, the Kubernetes minors that get it. */
  otherServers: string[][];
  /** Oldest first. */
  steps: PinStep[];
}

/** Commits are read for the client and the default server only. Other servers move by release. */
export function stepsOf(index: FactIndex, line: Line): LineSteps {
  const changes = inOrder(
    index.facts.changes.filter((each) => each.project === line.project && each.line === line.name),
  );
  const basis = changes.length > 0 || line.branch ? 'commits' : 'releases';
  const otherServers = otherServersOf(line);
  const main =
    basis === 'commits'
      ? changes.map((change): PinStep => ({
          ...change,
          ...stableFate(index, change),
          kubernetes: [],
          other: null,
        }))
      : mergedByDate(
          stepsByRelease(line, 'client', clientPin),
          stepsByRelease(line, 'server', serverPin),
        );

  const withMinors = (step: PinStep): PinStep => {
    if (step.role !== 'server' || otherServers.length === 0) return step;
    const release = index.release(line.project, step.firstRelease ?? '') ?? line.branch;
    const pin = release && serverPin(release);
    return { ...step, kubernetes: pin?.raw === step.toRaw ? pin.kubernetes : [] };
  };
  const others = otherServers.flatMap((kubernetes, other) =>
    stepsByRelease(line, 'server', (release) => serverPinFor(release, kubernetes[0] ?? '')).map(
      (step) => ({ ...step, kubernetes, other }),
    ),
  );
  return { basis, otherServers, steps: mergedByDate(main.map(withMinors), others) };
}
