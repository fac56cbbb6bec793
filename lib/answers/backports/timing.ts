import { z } from 'zod';
import { unique } from '@/lib/domain/collections';
import { counted, daysBetween, formatDay, sentences } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import { dayTaken } from '@/lib/answers/context';
import type { Asker } from '@/lib/answers/sharing';

/** Whether a bump can go in now. It holds no count of days, so it is the same on any day. */
export const timingSchema = z.object({
  patches: z
    .array(z.object({ version: z.string(), date: z.string().nullable() }))
    .describe('When etcd released each version that the plan takes'),
  freeze: z.string().nullable().describe('Why a code freeze may apply to the line'),
});
export type Timing = z.infer<typeof timingSchema>;

export const timingOf = (
  index: FactIndex,
  versions: readonly string[],
  freeze: string | null,
): Timing => ({
  patches: unique(versions).map((version) => ({
    version,
    date: index.etcdRelease(version)?.date ?? null,
  })),
  freeze,
});

/** The day is named, because a link or a pasted text is read later. */
export const daysOutText = ({ patches }: Timing, day: string): string =>
  sentences(
    ...patches.map(({ version, date }) =>
      date === null || day < date
        ? `How long etcd ${version} has been out is not known.`
        : `etcd ${version} has been out for ${counted(daysBetween(date, day), 'day')}, as of ${formatDay(day)}.`,
    ),
  );

/** A plan counts days, so its links carry the day, and show the same count later. */
export function onItsDay(asker: Asker): Asker {
  const { context, moment } = asker;
  const on = context.day === dayTaken(context.index) ? moment.on : context.day;
  return { ...asker, moment: { ...moment, on } };
}
