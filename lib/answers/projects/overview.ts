import { unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { isInherited } from '@/lib/domain/inheritance';
import { serverPinFor, serverPins } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { compareVersions, minorOf } from '@/lib/domain/version';
import { assess } from '@/lib/rules/verdict';
import { versionText } from '@/lib/answers/shared/cells';
import { riskOf, type Risk } from '@/lib/answers/shared/risk';
import type { ViewContext } from '@/lib/answers/context';
import { rowWithAge } from '@/lib/rules/age';

export interface OverviewCell extends Risk {
  ref: string;
  server: string;
  inherited: boolean;
}

export interface Overview {
  projects: (Project & { hasData: boolean })[];
  /** Newest Kubernetes minor first; one cell for each project. */
  rows: { minor: string; cells: (OverviewCell | null)[] }[];
}

const minorsRunBy = (release: Release): string[] =>
  [...release.kubernetes, ...serverPins(release).flatMap((pin) => pin.kubernetes)].map(minorOf);

function cellOf({ index }: ViewContext, release: Release, minor: string): OverviewCell | null {
  const pin = serverPinFor(release, minor);
  if (!pin) return null;
  // The servers that a release picks for other Kubernetes minors do not count in this row.
  const { verdict, findings } = index.assessment(release);
  const own = findings.filter(
    ({ about, version }) => about !== 'server' || version === null || version === pin.version,
  );
  return {
    ref: release.ref,
    server: versionText(pin),
    inherited: isInherited(pin),
    ...riskOf(
      index,
      rowWithAge(index, assess(index, own, verdict === 'unknown' || pin.version === null)),
    ),
  };
}

/** For each Kubernetes minor, each project's newest stable release that runs it. */
export function overviewOf(context: ViewContext): Overview {
  const { index, projects } = context;
  const newestByMinor = projects.map(({ id }) => {
    const stable = index.lines(id).flatMap((line) => line.stable);
    return new Map(
      stable.flatMap((release) => minorsRunBy(release).map((minor) => [minor, release] as const)),
    );
  });
  const minors = unique(newestByMinor.flatMap((newest) => [...newest.keys()])).sort((a, b) =>
    compareVersions(b, a),
  );
  return {
    projects: projects.map((project) => ({
      ...project,
      hasData: index.lines(project.id).length > 0,
    })),
    rows: minors.map((minor) => ({
      minor,
      cells: newestByMinor.map((newest) => {
        const release = newest.get(minor);
        return release ? cellOf(context, release, minor) : null;
      }),
    })),
  };
}
