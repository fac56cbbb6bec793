import { z } from 'zod';
import { groupBy, unique } from '@/lib/domain/collections';
import type { ChangelogEntry } from '@/lib/domain/etcd-build';
import type { EtcdRelease } from '@/lib/domain/facts';
import { changelogUrl } from '@/lib/domain/links';
import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import { counted, listed } from '@/lib/domain/wording';
import { exposureOf } from '@/lib/rules/dependencies';
import type { FactIndex } from '@/lib/rules/fact-index';
import { movesOf, type Trees } from '@/lib/rules/pulls/moves';
import {
  countRecords,
  scanGaps,
  scannerRows,
  vulnerabilityCount,
  type ScannerRow,
} from './scanner';

/** A move between two etcd versions, and one line on what it brings. */
export const bumpSchema = z.object({
  role: z.enum(['server', 'client', 'both']),
  from: z.string(),
  to: z.string(),
  summary: z.string(),
});
export type BumpSummary = z.infer<typeof bumpSchema>;

export interface ReleaseNotes {
  version: string;
  date: string;
  url: string;
  /** Null if the changelog has no section for it, or was not read. */
  entries: ChangelogEntry[] | null;
  clientFiles: string[];
}

export interface BumpContents extends BumpSummary {
  /** Those after the older version, up to the newer one. Newest first. */
  releases: ReleaseNotes[];
  clientChanged: boolean | null;
  cleared: ScannerRow[];
  added: ScannerRow[];
}

/** The releases after `low`, up to `high`. If the minor changes, the older minor's are left out. */
const releasesBetween = (index: FactIndex, low: string, high: string): EtcdRelease[] =>
  index.etcdReleases.filter(
    ({ version }) =>
      isOlder(low, version) &&
      !isOlder(high, version) &&
      (minorOf(low) === minorOf(high) || minorOf(version) !== minorOf(low)),
  );

export function releaseNotes(index: FactIndex, { version, date }: EtcdRelease): ReleaseNotes {
  const { changelog: entries = null, clientFiles = [] } = index.etcdBuild(version) ?? {};
  return { version, date, url: changelogUrl(version, date), entries, clientFiles };
}

export const countEntries = (releases: readonly ReleaseNotes[]): number =>
  releases.reduce((sum, { entries }) => sum + (entries?.length ?? 0), 0);

function changelogPhrase(releases: readonly ReleaseNotes[]): string {
  const lacking = releases.filter(({ entries }) => entries === null).map(({ version }) => version);
  if (lacking.length > 0 && lacking.length === releases.length) return 'changelog not known';
  const entries = counted(countEntries(releases), 'changelog entry', 'changelog entries');
  if (lacking.length === 0) return entries;
  return `${entries} (not known for ${lacking.length > 3 ? `${lacking.length} releases` : listed(lacking)})`;
}

function buildPhrase(index: FactIndex, bump: Omit<BumpContents, 'summary'>): string {
  const [before, after] = [bump.from, bump.to].map((each) => index.etcdBuild(each)?.go);
  const go =
    before && before === after
      ? `stays on Go ${before}`
      : (before ?? after)
        ? `goes from Go ${before ?? 'unknown'} to ${after ?? 'unknown'}`
        : 'uses an unknown Go version';
  const isWhole = [bump.from, bump.to].every((each) => scanGaps(index, each).length === 0);
  const [cleared, added] = [countRecords(bump.cleared), countRecords(bump.added)];
  const least = isWhole ? '' : 'at least ';
  if (!isWhole && cleared === 0) {
    const adds = added > 0 ? ` and adds at least ${vulnerabilityCount(added)}` : '';
    return `etcd's own build ${go}${adds}, and the vulnerabilities that it clears are not known`;
  }
  return `etcd's own build ${listed([
    go,
    `clears ${least}${vulnerabilityCount(cleared)}`,
    ...(added > 0 ? [`adds ${least}${added}`] : []),
  ])}`;
}

function summaryOf(index: FactIndex, bump: Omit<BumpContents, 'summary'>): string {
  const { role, from, to, releases, clientChanged } = bump;
  const name = `etcd ${role === 'client' ? 'client ' : ''}${from} → ${to}`;
  const unlisted = [from, to].filter((version) => !index.etcdRelease(version));
  if (unlisted.length > 0)
    return `${name}: what changes is not known, as the data has no release ${listed(unlisted, 'or')}.`;
  const parts = [
    `${isOlder(to, from) ? 'goes back past ' : ''}${changelogPhrase(releases)}`,
    clientChanged === null
      ? 'client code not compared'
      : clientChanged
        ? `client code changed${role === 'server' ? ' too, but the client is pinned separately' : ''}`
        : 'no client code changed',
    // A program that imports the client has its own Go, and chooses its own modules.
    ...(role === 'client' ? [] : [buildPhrase(index, bump)]),
  ];
  return `${name}: ${parts.join('; ')}.`;
}

export function bumpContents(
  index: FactIndex,
  { role, from, to }: Omit<BumpSummary, 'summary'>,
): BumpContents {
  const [low, high] = isOlder(to, from) ? [to, from] : [from, to];
  const releases = releasesBetween(index, low, high)
    .map((release) => releaseNotes(index, release))
    // Most pre-releases have no section of their own.
    .filter(
      ({ version, entries }) => entries !== null || version === high || !isPrerelease(version),
    )
    .reverse();
  const onlyIn = (one: string, other: string): ScannerRow[] =>
    role === 'client'
      ? []
      : scannerRows(
          index,
          one,
          index.facts.vulnerabilities.filter(
            (record) => exposureOf(index, other, record) === 'clear',
          ),
        );
  const contents = {
    ...{ role, from, to, releases },
    clientChanged: index.clientCodeChanged(from, to),
    cleared: onlyIn(from, to),
    added: onlyIn(to, from),
  };
  return { ...contents, summary: summaryOf(index, contents) };
}

export interface VersionChange {
  role: 'server' | 'client';
  from: string | null | undefined;
  to: string | null | undefined;
}

/** One bump for each distinct pair of known versions. */
export function bumpsOf(index: FactIndex, moves: readonly VersionChange[]): BumpSummary[] {
  const real = moves.flatMap(({ role, from, to }) =>
    from && to && from !== to ? { role, from, to } : [],
  );
  return [...groupBy(real, ({ from, to }) => `${from} ${to}`).values()].flatMap(
    ([first, ...rest]) => {
      if (!first) return [];
      const role =
        unique([first, ...rest].map((move) => move.role)).length > 1 ? 'both' : first.role;
      const bump = { ...first, role } as const;
      return { ...bump, summary: bumpContents(index, bump).summary };
    },
  );
}

/** The bumps that a pull request, or any other change to a project's files, makes. */
export const bumpsOfEdit = (index: FactIndex, trees: Trees): BumpSummary[] =>
  bumpsOf(
    index,
    movesOf(trees).map(({ role, from, to }) => ({ role, from: from?.version, to: to?.version })),
  );
