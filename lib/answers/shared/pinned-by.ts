import { runsOf, unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import type { Verdict } from '@/lib/domain/finding';
import { AUDIENCE_LABELS, isStableTag } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { membersOf } from '@/lib/rules/fact-index';
import type { ViewContext } from '@/lib/answers/context';

/** Consecutive releases of one line that pin something in the same way. */
export interface PinnedBy {
  project: Project;
  line: string;
  /** How they pin it, such as `server`, `client` or `server (CI)`. */
  uses: string[];
  releases: { ref: string; verdict: Verdict }[];
  /** Whether the line's newest release is among them. */
  isCurrent: boolean;
}

function usesIn(release: Release, matches: (pin: Pin) => boolean): string[] {
  const pins = release.pins.filter(matches);
  const shipped = pins.filter(({ audience }) => audience === 'users');
  return unique(
    shipped.length > 0
      ? shipped.map(({ role }) => role)
      : pins.map(({ role, audience }) => `${role} (${AUDIENCE_LABELS[audience]})`),
  );
}

/** Every release of every project with a matching pin, newest line first. */
export function pinnedBy(
  { index, projects }: ViewContext,
  matches: (pin: Pin) => boolean,
): PinnedBy[] {
  return projects.flatMap((project) =>
    index
      .lines(project.id)
      .toReversed()
      .flatMap((line) => {
        const users = membersOf(line)
          .map((release) => ({ release, uses: usesIn(release, matches) }))
          .filter(({ uses }) => uses.length > 0);
        // Pre-releases are listed only where nothing else on the line pins it.
        const notable = users.filter(
          ({ release }) => release.kind === 'branch' || isStableTag(release),
        );
        return runsOf(notable.length > 0 ? notable : users, ({ uses }) => uses.join())
          .reverse()
          .map((run) => ({
            project,
            line: line.name,
            uses: run[0].uses,
            releases: run.map(({ release }) => ({
              ref: release.ref,
              verdict: index.assessment(release).verdict,
            })),
            isCurrent: run.some(({ release }) => release === line.newest),
          }));
      }),
  );
}
