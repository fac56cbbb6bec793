import { groupBy, runsOf } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { serverVersion } from '@/lib/domain/pins';
import { daysBetween } from '@/lib/domain/wording';
import { advisoryGoal, fixesOn } from '@/lib/rules/backport';
import { advisoryLabel } from '@/lib/rules/checks/advisories';
import type { Line } from '@/lib/rules/fact-index';
import { affectsVerdict } from '@/lib/rules/verdict';
import type { ViewContext } from '@/lib/answers/context';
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

function delaysOn({ index }: ViewContext, line: Line): FixDelay[] {
  const fixes = index.advisories
    .filter((advisory) => advisory.appliesTo !== 'upgrade' && affectsVerdict(advisory))
    .flatMap((advisory) =>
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
