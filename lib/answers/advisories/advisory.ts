import type { Advisory } from '@/lib/domain/advisory';
import { runsOf, unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { serverVersion } from '@/lib/domain/pins';
import {
  advisoryGoal,
  goalVersions,
  standingOf,
  type BackportState,
  type Standing,
} from '@/lib/rules/backport';
import type { Line } from '@/lib/rules/fact-index';
import { upgradeRules } from '@/lib/rules/checks/upgrade-rules';
import { describeRange } from '@/lib/rules/ranges';
import { isMaintained, isOver, maintainedLines, supportState } from '@/lib/rules/support';
import type { ViewContext } from '@/lib/answers/context';
import { unknownSince } from '@/lib/answers/shared/support';

export type { BackportState };
export { outstandingRecords } from '@/lib/rules/reported';

export function describeStanding(
  { state, releasedIn, notBundled }: Pick<Standing, 'state' | 'releasedIn' | 'notBundled'>,
  needed = 'Affected',
): string {
  return {
    'not-affected': 'Not affected',
    needed,
    merged: 'Fix merged, not yet released',
    released: `Fixed in ${releasedIn ?? 'a release'}`,
    ended: 'Ended without the fix',
    unknown: notBundled ? 'Unknown (not in the bundled data)' : 'Unknown (could not be read)',
  }[state];
}

export function describeScope({
  ranges,
  targetRanges,
  maxMinorsUp,
  maxMinorsDown,
}: Advisory): string {
  if (maxMinorsUp !== null) return `more than ${maxMinorsUp} minor up`;
  if (maxMinorsDown === 0) return 'any move to an earlier minor';
  if (maxMinorsDown !== null) return `more than ${maxMinorsDown} minor down`;
  const from = ranges.map(describeRange).join(', ');
  return targetRanges.length > 0 ? `${from} → ${targetRanges.map(describeRange).join(', ')}` : from;
}

export interface AdvisoryRow {
  advisory: Advisory;
  scope: string;
  /** The maintained lines of the chosen project whose newest release is affected. */
  affectedLines: string[];
  /** Those whose newest release has a version that is not known, and so may be. */
  unknownLines: string[];
}

export const currentLineNames = ({ index, day }: ViewContext, project: Project): string[] =>
  maintainedLines(index, project.id, day)
    .map(({ name }) => name)
    .reverse();

export function advisoryRows({ index, day }: ViewContext, project: Project): AdvisoryRow[] {
  const lines = maintainedLines(index, project.id, day).toReversed();
  return index.advisories.map((advisory) => {
    const goal = advisoryGoal(advisory);
    const standings = (advisory.ranges.length > 0 ? lines : [])
      .filter(({ newest }) => goalVersions(index, newest, goal).length > 0)
      .map((line) => ({ name: line.name, state: standingOf(index, line, goal, false).state }));
    const linesIn = (...states: BackportState[]): string[] =>
      standings.filter(({ state }) => states.includes(state)).map(({ name }) => name);
    return {
      advisory,
      scope: describeScope(advisory),
      affectedLines: linesIn('needed', 'merged'),
      unknownLines: linesIn('unknown'),
    };
  });
}

export interface LineStanding extends Standing {
  line: string;
  ref: string;
  /** Only a `current` line counts. An `unreleased` one has no stable release in the data yet. */
  stage: 'current' | 'unreleased' | 'over';
}

/** Each line of a project that pins what the advisory is about, newest first. */
export function standingsIn(
  { index, day }: ViewContext,
  project: Project,
  advisory: Advisory,
): LineStanding[] {
  const goal = advisoryGoal(advisory);
  return index
    .lines(project.id)
    .toReversed()
    .filter(({ newest }) => goalVersions(index, newest, goal).length > 0)
    .map((line) => ({
      ...standingOf(index, line, goal, supportState(index, line, day) === 'ended'),
      line: line.name,
      ref: line.newest.ref,
      stage: isOver(index, line, day)
        ? 'over'
        : isMaintained(index, line, day)
          ? 'current'
          : 'unreleased',
    }));
}

/** Whether the line's newest release is affected, even if its branch has the fix. */
export const lacksFix = ({ state }: Pick<Standing, 'state'>): boolean =>
  state === 'needed' || state === 'merged' || state === 'ended';

export interface AdvisoryView {
  advisory: Advisory;
  scope: string;
  ranges: { text: string; fixed: string | null; fixedOn: string | null }[];
  effects: { kubernetes: string; effect: string }[];
  /** `gap` says which of a project's releases the data lacks. */
  projects: { project: Project; lines: LineStanding[]; gap: string }[];
  /** For an upgrade rule: the moves that break it. */
  steps: Firing[];
}

/** Moving straight to `to` from any release between `first` and `from` breaks the rule. */
export interface Firing {
  project: Project;
  first: string;
  from: string;
  to: string;
  before: string;
  after: string;
}

/** The moves to a line's newest release, from its own earlier ones and from those of the line before. */
function firingsInto(
  { index }: ViewContext,
  project: Project,
  line: Line,
  { id }: Advisory,
): Firing[] {
  const after = serverVersion(line.newest);
  if (!after) return [];
  const fires = (before: string | null): boolean =>
    before !== null && upgradeRules(index, before, after, false).some((rule) => rule.id === id);
  const starts = [...(line.previous?.stable ?? []), ...line.stable];
  return runsOf(starts, (release) => `${release.line} ${String(fires(serverVersion(release)))}`)
    .filter(([first]) => fires(serverVersion(first)))
    .reverse()
    .map((run) => {
      const [first, last = first] = [run[0], run.at(-1)];
      const before = unique([first, last].map(serverVersion)).join(' to ');
      return { project, first: first.ref, from: last.ref, to: line.newest.ref, before, after };
    });
}

export const startsText = ({ first, from }: Firing): string => unique([first, from]).join(' to ');

const stepsFiring = (context: ViewContext, advisory: Advisory): Firing[] =>
  context.projects.flatMap((project) =>
    context.index
      .lines(project.id)
      .toReversed()
      .flatMap((line) => firingsInto(context, project, line, advisory)),
  );

/** It covers every project, with the one that was asked about first. */
export function advisoryView(
  context: ViewContext,
  advisory: Advisory,
  first?: Project,
): AdvisoryView {
  const { index } = context;
  const projects = unique([...(first ? [first] : []), ...context.projects]);
  const isRule = advisory.appliesTo === 'upgrade';
  return {
    advisory,
    scope: describeScope(advisory),
    ranges: advisory.ranges.map((range) => ({
      text: describeRange(range),
      fixed: range.fixed,
      fixedOn: index.etcdRelease(range.fixed ?? '')?.date ?? null,
    })),
    effects: advisory.effects.map(({ kubernetes, effect }) => ({
      kubernetes: describeRange(kubernetes).replace(/^(1\.\d+)\.0–\1\.x$/, '$1'),
      effect,
    })),
    projects: isRule
      ? []
      : projects.map((project) => ({
          project,
          lines: standingsIn(context, project, advisory),
          gap: unknownSince(context, project),
        })),
    steps: isRule ? stepsFiring({ ...context, projects }, advisory) : [],
  };
}
