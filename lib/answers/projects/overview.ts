import { unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import type { Finding } from '@/lib/domain/finding';
import { isInherited } from '@/lib/domain/inheritance';
import { serverPinFor, serverPins } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { roleName } from '@/lib/domain/stored-codes';
import { compareVersions, minorOf } from '@/lib/domain/version';
import { assess, isKnownBad } from '@/lib/rules/verdict';
import { HARM_LABELS } from '@/lib/answers/matrix/wording';
import { versionText } from '@/lib/answers/shared/cells';
import { riskOf, type Risk } from '@/lib/answers/shared/risk';
import type { ViewContext } from '@/lib/answers/context';
import { rowWithAge } from '@/lib/rules/age';

export interface OverviewCell extends Risk {
  ref: string;
  server: string;
  inherited: boolean;
  /** Why it is known-bad, such as `server: data loss`. */
  fault: string | null;
}

export interface Overview {
  projects: (Project & { hasData: boolean })[];
  /** Newest Kubernetes minor first; one cell for each project. */
  rows: { minor: string; cells: (OverviewCell | null)[] }[];
}

const minorsRunBy = (release: Release): string[] =>
  [...release.kubernetes, ...serverPins(release).flatMap((pin) => pin.kubernetes)].map(minorOf);

/** The cell shows only the server, so any other part that is at fault is named with its version. */
function faultText({ index }: ViewContext, finding: Finding): string {
  const harm = index.advisory(finding.id)?.harm;
  const part =
    finding.about === 'server' ? 'server' : `${roleName(finding)} ${finding.version ?? ''}`;
  return harm ? `${part}: ${HARM_LABELS[harm]}` : finding.label;
}

function cellOf(context: ViewContext, release: Release, minor: string): OverviewCell | null {
  const { index } = context;
  const pin = serverPinFor(release, minor);
  if (!pin) return null;
  // The servers that a release picks for other Kubernetes minors do not count in this row.
  const { verdict, findings } = index.assessment(release);
  const own = findings.filter(
    ({ about, version }) => about !== 'server' || version === null || version === pin.version,
  );
  const assessment = assess(index, own, verdict === 'unknown' || pin.version === null);
  const bad = assessment.findings.find(isKnownBad);
  return {
    ref: release.ref,
    server: versionText(pin),
    inherited: isInherited(pin),
    fault: bad ? faultText(context, bad) : null,
    ...riskOf(index, rowWithAge(index, assessment)),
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
