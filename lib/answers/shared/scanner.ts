import { z } from 'zod';
import { compareText, unique } from '@/lib/domain/collections';
import { minorOf, newestVersion } from '@/lib/domain/version';
import { STDLIB, type Vulnerability } from '@/lib/domain/vulnerability';
import { counted, formatDay, sentences } from '@/lib/domain/wording';
import {
  exposureOf,
  firstPatchWithout,
  isScanned,
  matchesOf,
  vulndbReading,
} from '@/lib/rules/dependencies';
import type { FactIndex } from '@/lib/rules/fact-index';

export const NO_VERDICT =
  'Dependency vulnerabilities never enter a verdict: a match by version does not show that etcd calls the faulty code. ' +
  'Quieting a scanner alone does not make a cherry-pick eligible.';

export const OWN_BUILD =
  "This is etcd's own build. An image that someone else compiled can have another Go and other modules.";

export const scannerRowSchema = z.object({
  id: z.string().describe('Its id in the Go vulnerability database'),
  aliases: z.array(z.string()),
  module: z.string().describe('`stdlib` is Go itself'),
  fixedIn: z.string().nullable().describe('The first etcd patch of that minor without it'),
  found: z.string().describe("The module's version in this etcd"),
  moduleFixedIn: z.string().nullable().describe("The module's own version with the fix"),
  summary: z.string().nullable().describe("The record's own words. Null in the bundled data"),
});
export type ScannerRow = z.infer<typeof scannerRowSchema>;

export const moduleName = (module: string): string => (module === STDLIB ? 'Go' : module);

/** A row for each module of a record that this etcd has in an affected version. Go comes first. */
export const scannerRows = (
  index: FactIndex,
  etcd: string,
  records: readonly Vulnerability[] = index.facts.vulnerabilities,
): ScannerRow[] =>
  records
    .flatMap((record) =>
      matchesOf(index, etcd, record).map((match) => {
        const { id, aliases, summary } = record;
        return { id, aliases, summary, ...match, fixedIn: firstPatchWithout(index, etcd, record) };
      }),
    )
    .sort(
      (a, b) => compareText(moduleName(a.module), moduleName(b.module)) || compareText(b.id, a.id),
    );

export const countRecords = (rows: readonly { id: string }[]): number =>
  unique(rows.map(({ id }) => id)).length;

export const vulnerabilityCount = (count: number): string =>
  counted(count, 'dependency vulnerability', 'dependency vulnerabilities');

/** Why a scanner might report more of this etcd than is listed. */
export function scanGaps(index: FactIndex, etcd: string): string[] {
  const build = index.etcdBuild(etcd);
  if (!build) return [`The files of etcd ${etcd} have not been read.`];
  if (!isScanned(index, etcd))
    return [`etcd ${etcd} has not been matched against the Go vulnerability database.`];
  const unreadable = vulndbReading(index)?.unreadableCount ?? 0;
  return [
    ...(unreadable > 0 ? [`${counted(unreadable, 'record')} could not be read or matched.`] : []),
    ...(build.go === null ? [`The Go of etcd ${etcd} is not known, so it was not checked.`] : []),
    ...(build.hasModules
      ? []
      : [`The modules of etcd ${etcd} are not known, so none was checked.`]),
  ];
}

/** Where the records come from, and how old and how whole they are. */
export function recordsCredit(index: FactIndex): string {
  const { bundledOn, unreadableCount = 0 } = vulndbReading(index) ?? {};
  return sentences(
    `From the Go vulnerability database (CC BY 4.0)${bundledOn ? `, as bundled on ${formatDay(bundledOn)}` : ''}.`,
    unreadableCount > 0 && `${counted(unreadableCount, 'record')} could not be read.`,
  );
}

export interface ScannerResult {
  rows: ScannerRow[];
  gaps: string[];
  summary: string;
}

/** What a scanner would report of one etcd's Go and modules. */
export function scanOf(index: FactIndex, etcd: string): ScannerResult {
  const [rows, gaps] = [scannerRows(index, etcd), scanGaps(index, etcd)];
  const total = countRecords(rows);
  const best = newestVersion(rows.flatMap(({ fixedIn }) => fixedIn ?? []));
  const gone = index.facts.vulnerabilities.filter(
    (record) =>
      best &&
      rows.some(({ id }) => id === record.id) &&
      exposureOf(index, best, record) === 'clear',
  ).length;
  const found =
    total > 0
      ? `A scanner would report ${gaps.length > 0 ? 'at least ' : ''}${vulnerabilityCount(total)}.`
      : gaps.length > 0
        ? 'What a scanner would report is not known.'
        : 'No record matches its Go or its modules.';
  const cleared = best
    ? `${best} clears ${gone < total ? gone : total > 1 ? 'them all' : 'it'}.`
    : `No ${minorOf(etcd)} release is known to clear ${total > 1 ? 'any' : 'it'}.`;
  return { rows, gaps, summary: sentences(found, total > 0 && cleared, ...gaps) };
}
