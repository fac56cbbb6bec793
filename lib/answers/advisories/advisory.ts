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
import { maintainedLines, supportState } from '@/lib/rules/support';
import type { ViewContext } from '@/lib/answers/context';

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
    unknown: notBundled ? 'Not in the bundled data' : 'Could not read',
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

export interface AdvisoryView {
  advisory: Advisory;
  scope: string;
  ranges: { text: string; fixed: string | null; fixedOn: string | null }[];
  effects: { kubernetes: string; effect: string }[];
  projects: { project: Project; lines: (Standing & { line: string; ref: string })[] }[];
  /** For an upgrade rule: where it fires. */
  steps: Firing[];
}

/** A stretch of releases, `first` to `from`, from each of which a move straight to `to` fires a rule. */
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
  const { index, day } = context;
  const projects = unique([...(first ? [first] : []), ...context.projects]);
  const goal = advisoryGoal(advisory);
  const isRule = advisory.appliesTo === 'upgrade';
  const linesOf = (project: Project): AdvisoryView['projects'][number]['lines'] =>
    index
      .lines(project.id)
      .toReversed()
      .filter(({ newest }) => goalVersions(index, newest, goal).length > 0)
      .map((line) => ({
        ...standingOf(index, line, goal, supportState(index, line, day) === 'ended'),
        line: line.name,
        ref: line.newest.ref,
      }));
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
    projects: isRule ? [] : projects.map((project) => ({ project, lines: linesOf(project) })),
    steps: isRule ? stepsFiring({ ...context, projects }, advisory) : [],
  };
}
