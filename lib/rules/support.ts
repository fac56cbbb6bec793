import type { SupportLine } from '@/lib/domain/facts';
import { compareVersions, isOlder } from '@/lib/domain/version';
import { daysBetween } from '@/lib/domain/wording';
import type { FactIndex, Line } from './fact-index';

export type SupportState = 'development' | 'supported' | 'maintenance' | 'ended' | 'unknown';

/** How many of the newest lines are never dormant. */
const RECENT_LINES = 3;

export const datesOf = (index: FactIndex, line: Line): SupportLine | undefined =>
  index.facts.supportLines.find((each) => each.project === line.project && each.line === line.name);

export const hasSchedule = (index: FactIndex, project: string): boolean =>
  index.facts.supportLines.some((each) => each.project === project);

export function supportState(index: FactIndex, line: Line, day: string): SupportState {
  const hasEnded = ({ endOfLife }: SupportLine): boolean => endOfLife !== null && endOfLife < day;
  const dates = datesOf(index, line);
  if (dates?.endOfLife) {
    if (hasEnded(dates)) return 'ended';
    if (dates.maintenanceFrom !== null && dates.maintenanceFrom <= day) return 'maintenance';
    if (line.stable.length > 0 || (dates.released !== null && dates.released <= day))
      return 'supported';
  }
  const isLater = (name: string): boolean => isOlder(line.name, name);
  if (
    index.facts.supportLines.some(
      (each) => each.project === line.project && isLater(each.line) && hasEnded(each),
    )
  ) {
    return 'ended';
  }
  const isOvertaken = index
    .lines(line.project)
    .some((each) => isLater(each.name) && each.stable.length > 0);
  return line.stable.length > 0 || isOvertaken ? 'unknown' : 'development';
}

export const recentLines = (index: FactIndex, project: string): Line[] =>
  index
    .lines(project)
    .filter(({ stable }) => stable.length > 0)
    .slice(-RECENT_LINES);

/** How long an older line may go without a release before it no longer counts as work. */
const DORMANT_AFTER_DAYS = 90;

/**
 * Whether a line seems abandoned, in a project that publishes no support dates. Its age is measured
 * against the project's newest release, so that old data does not make every line look dead.
 */
export function isDormant(index: FactIndex, line: Line): boolean {
  if (hasSchedule(index, line.project)) return false;
  const recent = recentLines(index, line.project);
  const isSilent = ({ newest: { date } }: Line): boolean =>
    date === null ||
    recent.some(({ newest }) => daysBetween(date, newest.date ?? date) > DORMANT_AFTER_DAYS);
  // Lines end in order, so one late release does not revive a line behind a dead one.
  return index
    .lines(line.project)
    .filter(({ name }) => !isOlder(name, line.name) && isOlder(name, recent[0]?.name ?? '0'))
    .some(isSilent);
}

/** Whether a line gets no more releases. */
export const isOver = (index: FactIndex, line: Line, day: string): boolean =>
  supportState(index, line, day) === 'ended' || isDormant(index, line);

/** The lines that the schedule has as supported on this day, and that are newer than every release in the data. */
export const unseenLines = (index: FactIndex, project: string, day: string): string[] =>
  index.facts.supportLines
    .filter((each) => each.project === project)
    .filter(
      ({ released, endOfLife }) => released && endOfLife && released <= day && day <= endOfLife,
    )
    .map(({ line }) => line)
    .filter((line) => recentLines(index, project).every(({ name }) => isOlder(name, line)))
    .sort(compareVersions);

/** Whether a line is released, and still takes patches. No advice can rest on one that is unseen. */
export const isMaintained = (index: FactIndex, line: Line, day: string): boolean =>
  !isOver(index, line, day) &&
  supportState(index, line, day) !== 'development' &&
  !unseenLines(index, line.project, day).includes(line.name);

/** Most projects release about once a month. */
const BEHIND_AFTER_DAYS = 30;

/** Whether a project's newest line is the bundled one, and later releases are likely by now. */
export const isBundleBehind = (index: FactIndex, project: string, day: string): boolean =>
  index.lines(project).at(-1)?.newest.origin === 'baseline' &&
  index.projects.every(
    ({ bundled }) => !bundled || daysBetween(bundled.date, day) > BEHIND_AFTER_DAYS,
  );

/** Oldest first. */
export const maintainedLines = (index: FactIndex, project: string, day: string): Line[] =>
  index.lines(project).filter((line) => isMaintained(index, line, day));

export const nextDeadline = (dates: SupportLine | undefined, day: string): string | null =>
  dates?.cherryPickDeadlines.find((deadline) => deadline >= day) ?? null;
