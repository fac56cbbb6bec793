import { advisorySchema, type Advisory } from '@/lib/domain/advisory';
import { insertRows } from './database';
import { childRows, IN_ORDER, type Table } from './table';

export const advisoryTable: Table<Advisory> = {
  model: 'Advisory',
  async read(queries, where) {
    const rows = await queries.advisory.findMany({ where, include: { ranges: IN_ORDER } });
    return rows.map(({ validFrom, key, ranges, ...row }) => {
      const rangesFor = (purpose: string): typeof ranges =>
        ranges.filter((range) => range.purpose === purpose);
      const item = advisorySchema.parse({
        ...row,
        id: key,
        ranges: rangesFor('affected'),
        targetRanges: rangesFor('target'),
        effects: rangesFor('effect').map((range) => ({ kubernetes: range, effect: range.effect })),
      });
      return { validFrom, item };
    });
  },
  async insert(queries, entries) {
    const rows = entries.map(
      ({ version, item: { ranges, targetRanges, effects, ...advisory } }) => ({
        advisory: { ...advisory, ...version },
        ranges: childRows(version.id, [
          ...ranges.map((range) => ({ ...range, purpose: 'affected', effect: null })),
          ...targetRanges.map((range) => ({ ...range, purpose: 'target', effect: null })),
          ...effects.map(({ kubernetes, effect }) => ({
            ...kubernetes,
            purpose: 'effect',
            effect,
          })),
        ]),
      }),
    );
    await insertRows(queries, {
      Advisory: rows.map(({ advisory }) => advisory),
      AdvisoryRange: rows.flatMap(({ ranges }) => ranges),
    });
  },
};
