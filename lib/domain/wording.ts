import type { Level, Verdict } from './finding';

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const DAY_MS = 86_400_000;

export const VERDICT_LABELS: Readonly<Record<Verdict, string>> = {
  'known-bad': 'Known bad',
  unknown: 'Unknown',
  caution: 'Caution',
  ok: 'No known issues',
};

export const LEVEL_LABELS: Readonly<Record<Level, string>> = {
  'known-bad': 'Known bad',
  caution: 'Caution',
  note: 'Note',
};

/** A value that the bundled data lacks was never tried, so it must not read as a failure to read. */
export const NOT_BUNDLED = 'not in the bundled data';

/** How to say that a release or an image lacks a value. `ifRead` is for one read from its source. */
export const missingText = (origin: 'ingest' | 'baseline', ifRead: string): string =>
  origin === 'baseline' ? NOT_BUNDLED : ifRead;

export const dayOf = (instant: Date): string => instant.toISOString().slice(0, 10);

export const daysBetween = (from: string, to: string): number =>
  Math.round((new Date(to).getTime() - new Date(from).getTime()) / DAY_MS);

/** Formats an ISO day or instant as `23 Aug 2026`, whatever the locale and time zone. */
export function formatDay(iso: string): string {
  const month = MONTHS[Number(iso.slice(5, 7)) - 1] ?? '';
  return `${Number(iso.slice(8, 10))} ${month} ${iso.slice(0, 4)}`;
}

export const formatInstant = (iso: string): string => `${formatDay(iso)}, ${iso.slice(11, 16)} UTC`;

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count} ${count === 1 ? one : many}`;

/** Follows the worst of several, such as ` (and 2 more hazards)`. Empty if there are no more. */
export const andMore = (count: number, noun: string): string =>
  count > 0 ? ` (and ${counted(count, `more ${noun}`)})` : '';

export function listed(items: readonly string[], conjunction = 'and'): string {
  const last = items.at(-1) ?? '';
  return items.length < 2 ? last : `${items.slice(0, -1).join(', ')} ${conjunction} ${last}`;
}

/** Joins the parts that are not empty into one paragraph. */
export const sentences = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(' ');

export const shortCommit = (commit: string): string => commit.slice(0, 10);

export const shortDigest = (digest: string): string => digest.slice(0, digest.indexOf(':') + 13);

export function formatBytes(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Makes outside text safe to store and print: one bounded line with no control characters. */
export function printable(text: string, maxLength = 300): string {
  const cut = text.length > maxLength ? `${text.slice(0, maxLength)}…` : text;
  return cut
    .replace(/\s+/g, ' ')
    .replace(/[\p{Cc}\p{Cf}]/gu, '\uFFFD')
    .toWellFormed();
}
