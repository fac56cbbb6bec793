import { z } from 'zod';
import type { Advisory } from '@/lib/domain/advisory';
import { groupBy, runsOf } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import type { Project } from '@/lib/domain/facts';
import { serverVersion } from '@/lib/domain/pins';
import { daysBetween } from '@/lib/domain/wording';
import { advisoryGoal, fixesOn } from '@/lib/rules/backport';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import type { FactIndex, Line } from '@/lib/rules/fact-index';
import { affectsVerdict } from '@/lib/rules/verdict';
import { lacksFix, standingsIn, type LineStanding } from '@/lib/answers/advisories/advisory';
import { advisoryIn } from '@/lib/answers/advisories/lookup';
import type { ViewContext } from '@/lib/answers/context';
import { parseQuery } from '@/lib/answers/query';
import { cachedBySnapshot } from '@/lib/answers/snapshot-cache';
import { riskOf, type Risk } from '@/lib/answers/shared/risk';
import { riskText } from '@/lib/answers/matrix/wording';
import { pack, type Packed } from '@/lib/domain/packed';

export interface DatedRelease {
  ref: string;
  date: string;
  server: string | null;
}

/** Consecutive releases of a line that have one verdict, worst harm and number of open findings. */
export interface RiskStretch {
  line: string;
  risk: Risk;
  /** Oldest first. */
  releases: [DatedRelease, ...DatedRelease[]];
}

export interface FixDelay {
  line: string;
  fix: string;
  fixedOn: string;
  release: string;
  releasedOn: string;
  days: number;
  advisories: { id: string; label: string }[];
}

export interface HistoryView {
  project: Pick<Project, 'id' | 'name'>;
  /** Newest first. */
  lines: string[];
  /** By line, and oldest first within a line. */
  stretches: RiskStretch[];
  delays: FixDelay[];
  undated: string[];
}

/** The advisories that count towards a release's verdict. */
export const trackedAdvisories = (index: FactIndex): Advisory[] =>
  index.advisories.filter((each) => each.appliesTo !== 'upgrade' && affectsVerdict(each));

export const historyQuerySchema = z.object({ advisory: z.string().optional() });

/** The advisory that a query narrows History to, if any. */
export function fixAsked(index: FactIndex, query: URLSearchParams): Advisory | null {
  const { advisory: name } = parseQuery(historyQuerySchema, query);
  const advisory = name ? advisoryIn(index, name) : null;
  if (advisory?.appliesTo === 'upgrade')
    throw new UserError(`${advisory.id} is an upgrade rule, so it has no fix to follow.`);
  return advisory;
}

export interface FixOnLine extends LineStanding {
  advisory: Advisory;
  /** When etcd released the fix for the line's etcd minor. */
  fixedOn: string | null;
  releasedOn: string | null;
}

/** How one fix stands on each line that needed it or may have, newest first. */
export const fixOnLines = (
  context: ViewContext,
  project: Project,
  advisory: Advisory,
): FixOnLine[] =>
  standingsIn(context, project, advisory)
    .filter(({ state }) => state !== 'not-affected')
    .map((line) => ({
      ...line,
      advisory,
      fixedOn: context.index.etcdRelease(line.target ?? '')?.date ?? null,
      releasedOn: context.index.release(project.id, line.releasedIn ?? '')?.date ?? null,
    }));

/** Each fix that the newest release of a current line is known to lack. */
export const missingFixes = cachedBySnapshot(
  (context: ViewContext, project: Project): FixOnLine[] =>
    trackedAdvisories(context.index)
      .flatMap((advisory) => fixOnLines(context, project, advisory))
      .filter((each) => each.stage === 'current' && lacksFix(each)),
);

function delaysOn({ index }: ViewContext, line: Line): FixDelay[] {
  const fixes = trackedAdvisories(index).flatMap((advisory) =>
    fixesOn(index, line, advisoryGoal(advisory)).map((fix) => ({ advisory, ...fix })),
  );
  const groups = groupBy(fixes, ({ patch, release }) => `${patch ?? ''} ${release.ref}`);
  return [...groups.values()].flatMap((group) => {
    const { patch, release } = group[0] ?? {};
    const fixedOn = index.etcdRelease(patch ?? '')?.date;
    if (!patch || !fixedOn || !release?.date) return [];
    return {
      line: line.name,
      fix: patch,
      fixedOn,
      release: release.ref,
      releasedOn: release.date,
      days: daysBetween(fixedOn, release.date),
      advisories: group.map(({ advisory }) => ({
        id: advisory.id,
        label: advisoryLabel(advisory),
      })),
    };
  });
}

function stretchesOn({ index }: ViewContext, line: Line): RiskStretch[] {
  const dated = line.stable.flatMap((release) => {
    const { ref, date } = release;
    const risk = riskOf(index, index.assessment(release));
    return date ? { risk, release: { ref, date, server: serverVersion(release) } } : [];
  });
  return runsOf(dated, ({ risk }) => riskText(risk)).map(([{ risk, release }, ...rest]) => ({
    line: line.name,
    risk,
    releases: [release, ...rest.map((each) => each.release)],
  }));
}

export const historyView = cachedBySnapshot(
  (context: ViewContext, { id, name }: Project): HistoryView => {
    const lines = context.index
      .lines(id)
      .toReversed()
      .filter(({ stable }) => stable.length > 0);
    return {
      project: { id, name },
      lines: lines.map((line) => line.name),
      stretches: lines.flatMap((line) => stretchesOn(context, line)),
      delays: lines.flatMap((line) => delaysOn(context, line).sort((a, b) => b.days - a.days)),
      undated: lines.flatMap(({ stable }) =>
        stable.filter(({ date }) => date === null).map(({ ref }) => ref),
      ),
    };
  },
);

export const packedHistoryOf = cachedBySnapshot(
  (context: ViewContext, project: Project): Packed<HistoryView> =>
    pack(historyView(context, project)),
);
