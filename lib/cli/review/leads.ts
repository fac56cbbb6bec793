import { namesOf } from '@/lib/domain/advisory';
import { groupBy, unique } from '@/lib/domain/collections';
import type { ChangelogEntry } from '@/lib/domain/etcd-build';
import { etcdPullsIn } from '@/lib/domain/etcd-reference';
import { pullRequestUrl } from '@/lib/domain/links';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { compareVersions, isPrerelease, minorOf } from '@/lib/domain/version';
import { recordUrl, vulnerabilityName, type Vulnerability } from '@/lib/domain/vulnerability';
import { gapInReview } from '@/lib/rules/checks/not-reviewed';
import type { FactIndex } from '@/lib/rules/fact-index';
import { claimedRanges } from '@/lib/rules/reported';
import { releaseNotes, type ReleaseNotes } from '@/lib/answers/shared/bump-contents';
import type { History, Landing } from './history';

/** Something that may deserve an advisory: a record, or a fix in a changelog. */
export interface Lead {
  /** The id that its advisory would have. */
  id: string;
  record: Vulnerability | null;
  /** What its source calls it. */
  quote: string | null;
  aliases: string[];
  references: string[];
  /** The first release with the fix on each minor that git shows it on. */
  landings: Landing[];
  /** The fixed versions that its source states. */
  claimed: string[];
}

type Entry = ChangelogEntry & { version: string };

export const unreviewedReleases = (index: FactIndex): ReleaseNotes[] =>
  index.etcdReleases
    .filter(({ version }) => !isPrerelease(version) && gapInReview(version, index.facts.reviews))
    .map((release) => releaseNotes(index, release));

const pullLinks = (numbers: readonly number[]): string[] =>
  numbers.map((number) => pullRequestUrl(ETCD_REPOSITORY, number));

/** A fix in several pull requests has landed with the last of them. */
function trace(history: History | null, links: readonly string[]): Landing[] {
  const changes = history?.linkedBy(links) ?? [];
  return (history?.minors ?? []).flatMap((minor) =>
    changes
      .flatMap((change) => history?.landingOfChange(change, minor) ?? [])
      .sort((a, b) => compareVersions(a.version, b.version))
      .slice(-1),
  );
}

export function recordLead(index: FactIndex, history: History | null, record: Vulnerability): Lead {
  const names = namesOf(record);
  const entries = index.facts.etcdBuilds.flatMap(({ version, changelog }) =>
    (changelog ?? [])
      .filter(({ ids }) => ids.some((id) => names.includes(id.toLowerCase())))
      .map((entry) => ({ version, ...entry })),
  );
  const stated = claimedRanges(record).flatMap(({ fixed }) => fixed ?? []);
  return {
    id: vulnerabilityName(record)
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-')
      .slice(0, 80),
    record,
    quote: record.summary,
    aliases: [...record.aliases, record.id],
    references: [recordUrl(record.id)],
    landings: trace(history, [
      ...record.fixes,
      ...pullLinks(entries.flatMap(({ pulls }) => pulls)),
    ]),
    claimed: unique(stated.length > 0 ? stated : entries.map(({ version }) => version)),
  };
}

/** Fixes to etcd's tools, and bumps of its dependencies, are no matter for the catalogue. */
const isFix = ({ section, text, pulls }: Entry): boolean =>
  pulls.length > 0 &&
  /\b(?:bug)?fix/i.test(text ?? '') &&
  !/dependenc|^go$|etcdctl|etcdutl|tools|proxy/i.test(section ?? '');

/** Each minor's changelog gives a backport in the same words, with its own pull requests. */
const wordingOf = ({ text, pulls }: Entry): string =>
  (text ?? '')
    .toLowerCase()
    .split(/\W+/)
    .filter((word) => !pulls.includes(Number(word)))
    .join('');

/** The fixes in these releases that no advisory cites and no record's lead has. */
export function changelogLeads(
  index: FactIndex,
  history: History | null,
  releases: readonly ReleaseNotes[],
  others: readonly Lead[],
): Lead[] {
  const knownPulls = new Set([
    ...index.advisories.flatMap(({ references }) => etcdPullsIn(references.join(' '))),
    ...others.flatMap(({ landings }) => landings.map(({ pull }) => pull)),
  ]);
  const knownIds = new Set([...index.advisories, ...others].flatMap(namesOf));
  const isKnown = ({ pulls, ids }: Entry): boolean =>
    pulls.some((pull) => knownPulls.has(pull)) || ids.some((id) => knownIds.has(id.toLowerCase()));
  const fixes = releases
    .flatMap(({ version, entries }) => (entries ?? []).map((entry) => ({ version, ...entry })))
    .filter(isFix);
  return [...groupBy(fixes, wordingOf).values()]
    .filter((same) => !same.some(isKnown))
    .map((same) => {
      const pulls = unique(same.flatMap((entry) => entry.pulls));
      const firsts = [...groupBy(same, ({ version }) => minorOf(version)).values()];
      return {
        id: `pull-${Math.min(...pulls)}`,
        record: null,
        quote: same[0]?.text ?? null,
        aliases: unique(same.flatMap(({ ids }) => ids)),
        references: pullLinks(pulls),
        landings: trace(history, pullLinks(pulls)),
        claimed: firsts.flatMap(([first]) => first?.version ?? []),
      };
    });
}
