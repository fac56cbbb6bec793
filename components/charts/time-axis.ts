import { formatDay } from '@/lib/domain/wording';

const DAY_MS = 86_400_000;
const MONTH_STEPS = [1, 2, 3, 6, 12, 24];
const MOST_TICKS = 9;

interface TimeAxis {
  dataKey: 'time';
  type: 'number';
  domain: [number, number];
  ticks: number[];
  tickFormatter: (time: number) => string;
}

/** A UTC axis around these days, with ticks on the first of a month. */
export function timeAxis(days: readonly string[]): TimeAxis {
  const times = days.map((day) => Date.parse(day)).sort((a, b) => a - b);
  const [first = 0, last = 0] = [times.at(0), times.at(-1)];
  const margin = Math.max((last - first) / 50, 16 * DAY_MS);
  const [start, end] = [first - margin, last + margin];
  const step =
    MONTH_STEPS.find((months) => (end - start) / (months * 30 * DAY_MS) <= MOST_TICKS) ?? 48;

  const year = new Date(start).getUTCFullYear();
  const ticks: number[] = [];
  for (let month = 0; Date.UTC(year, month) <= end; month += step) {
    if (Date.UTC(year, month) >= start) ticks.push(Date.UTC(year, month));
  }
  const tickFormatter = (time: number): string =>
    formatDay(new Date(time).toISOString())
      .split(' ')
      .slice(step >= 12 ? 2 : 1)
      .join(' ');
  return { dataKey: 'time', type: 'number', domain: [start, end], ticks, tickFormatter };
}
