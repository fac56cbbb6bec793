import { isPresent, unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import type { Verdict } from '@/lib/domain/finding';
import { clientVersion, serverVersion } from '@/lib/domain/pins';
import { compareVersions } from '@/lib/domain/version';
import { membersOf, type FactIndex, type Line } from '@/lib/rules/fact-index';
import { describeRange, inRange, knownBadRanges } from '@/lib/rules/ranges';
import type { ViewContext } from '@/lib/answers/context';
import { nextStepsOf, type NextStep } from '@/lib/answers/matrix/next-step';
import { pullsView, type Pulls } from '@/lib/answers/pulls/pulls';
import { riskOf, type Risk } from '@/lib/answers/shared/risk';
import { minorsText, shippedServers, type ShippedServer } from '@/lib/answers/shared/servers';
import { stepsOf, type LineSteps, type PinStep } from '@/lib/answers/shared/pin-changes';
import { supportOf, type Support } from '@/lib/answers/shared/support';
import { releaseHeadline } from '@/lib/answers/release/way-out';

export interface StepChart {
  /** The y axis, lowest first. */
  versions: string[];
  bands: { label: string; from: string; to: string }[];
  /** For each server besides the default, the Kubernetes minors that get it. */
  otherServers: string[];
  points: {
    date: string;
    client: string | null;
    server: string | null;
    others: (string | null)[];
    label: string;
  }[];
}

export interface LineView extends LineSteps {
  project: Project;
  name: string;
  support: Support;
  newest: { ref: string; verdict: Verdict; sentence: string; planPath: string | null };
  /** Those of its newest release. */
  servers: ShippedServer[];
  releases: { ref: string; risk: Risk }[];
  chart: StepChart;
  /** What its maintainers should do. */
  nextStep: NextStep | null;
  /** The project's open pull requests, on this line and on others. */
  inFlight: Pulls;
}

function chartOf(index: FactIndex, line: Line, { steps, otherServers }: LineSteps): StepChart {
  const startOf = (role: PinStep['role'], unchanged: string | null): string | null => {
    const first = steps.find((step) => step.role === role && step.other === null);
    return first ? first.fromVersion : unchanged;
  };
  const state = {
    client: startOf('client', clientVersion(line.newest)),
    server: startOf('server', serverVersion(line.newest)),
    others: otherServers.map((): string | null => null),
  };
  const days = [...steps, ...membersOf(line)]
    .map(({ date }) => date)
    .filter(isPresent)
    .sort();
  let date = days[0] ?? '';

  const points: StepChart['points'] =
    (state.client ?? state.server) && date ? [{ date, ...state, label: 'start of the line' }] : [];
  for (const step of steps) {
    if (step.other === null) state[step.role] = step.toVersion;
    else state.others = state.others.with(step.other, step.toVersion);
    if (step.date === null) continue;
    // Commit dates can run backwards; the order of the commits is what counts.
    if (step.date > date) date = step.date;
    const label =
      step.pullRequest === null
        ? (step.firstRelease ?? 'commit')
        : `pull request ${step.pullRequest}`;
    if (points.at(-1)?.date === date && points.at(-1)?.label === label) points.pop();
    points.push({ date, ...state, label });
  }
  const last = days.at(-1);
  if (last && last > date) points.push({ date: last, ...state, label: 'latest' });

  const versions = unique(
    points.flatMap(({ client, server, others }) => [client, server, ...others]).filter(isPresent),
  ).sort(compareVersions);
  const bands = knownBadRanges(index.advisories, 'server').flatMap((range) => {
    const inside = versions.filter((version) => inRange(version, range));
    const [from, to] = [inside.at(0), inside.at(-1)];
    return from && to ? { label: `known-bad server: ${describeRange(range)}`, from, to } : [];
  });
  return { versions, bands, otherServers: otherServers.map(minorsText), points };
}

export function lineView(context: ViewContext, project: Project, line: Line): LineView {
  const { index } = context;
  const steps = stepsOf(index, line);
  const assessment = index.assessment(line.newest);
  const nextStep = nextStepsOf(context, project).get(line.name) ?? null;
  return {
    project,
    name: line.name,
    support: supportOf(context, line),
    newest: {
      ref: line.newest.ref,
      verdict: assessment.verdict,
      ...releaseHeadline(context, line.newest),
    },
    servers: shippedServers(index, project, line.newest, line.stable.slice(0, -1)),
    releases: membersOf(line).map((release) => ({
      ref: release.ref,
      risk: riskOf(index, index.assessment(release)),
    })),
    ...steps,
    chart: chartOf(index, line, steps),
    // The headline already has an upgrade's plan.
    nextStep: nextStep?.action === 'upgrade' ? null : nextStep,
    inFlight: pullsView(context, project),
  };
}
