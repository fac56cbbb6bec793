// Importing this sets the clock of the process, and of those that it starts, to the day of the bundled data.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '@/lib/config/package-root';

const DAY_MS = 86_400_000;
const PRELOAD = join(PACKAGE_ROOT, 'test', 'support', 'shifted-date.cjs');
const baseline = readFileSync(join(PACKAGE_ROOT, 'data', 'baseline', 'kubernetes.json'), 'utf8');

const BUNDLE_DAY = (JSON.parse(baseline) as { date: string }).date;

export const CLOCK_OPTION = `--require=${JSON.stringify(PRELOAD)}`;

if (process.env.TEST_CLOCK_SHIFT === undefined) {
  // It starts in the morning, so that no run sees midnight.
  process.env.TEST_CLOCK_SHIFT = String(Date.parse(`${BUNDLE_DAY}T08:00:00Z`) - Date.now());
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} ${CLOCK_OPTION}`;
}
const SHIFT = Number(process.env.TEST_CLOCK_SHIFT);

const { shiftDate } = createRequire(PRELOAD)(PRELOAD) as { shiftDate: (shift: number) => void };

/** The same clock, for a browser to run before a page's own scripts. */
export const CLOCK_SCRIPT = `(${shiftDate.toString()})(${SHIFT})`;

/** Moves a browser's clock on from there. */
export const scriptForDaysLater = (days: number): string =>
  `(${shiftDate.toString()})(${days * DAY_MS})`;

/** The settings of a process that runs this many days after the bundled data was read. */
export const daysLater = (days: number): { TEST_CLOCK_SHIFT: string } => ({
  TEST_CLOCK_SHIFT: String(SHIFT + days * DAY_MS),
});
