import { z } from 'zod';
import type { Project } from '@/lib/domain/facts';
import { formatDay, listed, NOT_BUNDLED, sentences } from '@/lib/domain/wording';
import type { Line } from '@/lib/rules/fact-index';
import {
  datesOf,
  hasSchedule,
  isBundleBehind,
  unseenLines,
  nextDeadline,
  supportState,
} from '@/lib/rules/support';
import type { ViewContext } from '@/lib/answers/context';

export const supportSchema = z.object({
  state: z.enum(['development', 'supported', 'maintenance', 'ended', 'unknown']),
  text: z.string().describe('Empty where the project publishes no dates'),
  released: z.string().nullable(),
  maintenanceFrom: z.string().nullable(),
  endOfLife: z.string().nullable(),
  nextDeadline: z.string().nullable().describe('The next cherry-pick deadline'),
});
export type Support = z.infer<typeof supportSchema>;

export function supportOf({ index, day }: ViewContext, line: Line): Support {
  const state = supportState(index, line, day);
  const dates = datesOf(index, line);
  const end = dates?.endOfLife ? ` ${formatDay(dates.endOfLife)}` : '';
  const bundled =
    line.newest.origin === 'baseline'
      ? index.projects.find(({ id }) => id === line.project)?.bundled
      : null;
  const texts = {
    development: bundled ? `in development as of ${formatDay(bundled.date)}` : 'in development',
    supported: `supported until${end}`,
    maintenance: `maintenance until${end}`,
    ended: `ended${end}`,
    unknown: hasSchedule(index, line.project) ? 'support dates not read' : '',
  };
  return {
    state,
    text: texts[state],
    released: dates?.released ?? null,
    maintenanceFrom: dates?.maintenanceFrom ?? null,
    endOfLife: dates?.endOfLife ?? null,
    nextDeadline: state === 'ended' ? null : nextDeadline(dates, day),
  };
}

/** Says which releases are too new to be in the data. Empty if it is up to date. */
export function unknownSince({ index, day }: ViewContext, project: Project): string {
  const unseen = index.lines(project.id).length > 0 ? unseenLines(index, project.id, day) : [];
  return sentences(
    unseen.length > 0 &&
      `${listed(unseen)} ${unseen.length === 1 ? 'has' : 'have'} come out, but the data has no stable release of ${unseen.length === 1 ? 'it' : 'them'}.`,
    project.bundled &&
      isBundleBehind(index, project.id, day) &&
      `Releases after ${formatDay(project.bundled.date)} are ${NOT_BUNDLED}.`,
  );
}
