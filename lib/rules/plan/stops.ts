import { isPresent, remembered, unique, uniqueBy } from '@/lib/domain/collections';
import { serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { compareVersions, isOlder, minorOf } from '@/lib/domain/version';
import { membersOf, type FactIndex, type Line } from '@/lib/rules/fact-index';

/** Whether one release of a project comes before another. */
export function isBefore(index: FactIndex, a: Release, b: Release): boolean {
  const line = index.line(a.project, a.line);
  if (!line || a.line !== b.line) return isOlder(a.line, b.line);
  const members = membersOf(line);
  return members.indexOf(a) < members.indexOf(b);
}

const etcdIn = (release: Release): string => serverVersion(release) ?? '0.0';

const stops = new WeakMap<Line, Map<Release, Release[]>>();

/**
 * The releases of a line that are worth a stop, newest first: `last`, the one with the highest pin on each
 * etcd minor, and the newest from which the next line does not lower etcd.
 */
function stopsUpTo(line: Line, last: Release, next: Line | undefined): Release[] {
  return remembered(
    remembered(stops, line, () => new Map<Release, Release[]>()),
    last,
    () => {
      const members = membersOf(line);
      const earlier = members
        .slice(0, members.indexOf(last))
        .filter((each) => line.stable.includes(each));
      const all = [last, ...earlier.reverse()];
      const byEtcd = all.toSorted((a, b) => compareVersions(etcdIn(b), etcdIn(a)));
      const highest = uniqueBy(byEtcd, (each) => minorOf(etcdIn(each)));
      const level = next && all.find((each) => !isOlder(etcdIn(next.newest), etcdIn(each)));
      const useful = unique([last, ...highest, level].filter(isPresent));
      return all.filter((each) => useful.includes(each));
    },
  );
}

/** The releases that can come next on the way to a goal, the farthest first. No line is skipped. */
export function stopsAfter(index: FactIndex, release: Release, goal: Release): Release[] {
  if (release === goal) return [];
  const lines = index.lines(release.project);
  const at = lines.findIndex(({ name }) => name === release.line);
  const stopsOn = (line: Line | undefined): Release[] =>
    line
      ? stopsUpTo(
          line,
          line.name === goal.line ? goal : line.newest,
          lines[lines.indexOf(line) + 1],
        )
      : [];
  if (isBefore(index, goal, release))
    return [release.line, lines[at - 1]?.name].includes(goal.line)
      ? [goal]
      : stopsOn(lines[at - 1]);
  const later = stopsOn(lines[at]).filter((each) => isBefore(index, release, each));
  return release.line === goal.line ? later : [...stopsOn(lines[at + 1]), ...later];
}
