import type { Facts } from '@/lib/domain/facts';
import { DATA_STALE, type Assessment, type Finding } from '@/lib/domain/finding';
import { RUN_COMMAND, IS_PUBLISHED } from '@/lib/domain/published';
import { ETCD_REPOSITORY, type SourceHealth } from '@/lib/domain/source';
import { counted, daysBetween, formatDay } from '@/lib/domain/wording';
import { finding } from './check';
import type { FactIndex } from './fact-index';
import { affectsVerdict } from './verdict';

const STALE_AFTER_DAYS = 180;

/** When etcd's releases were last read. The age of every answer is counted from it. */
export interface LastRead {
  /** An ISO instant in UTC, so the later of two is the greater text. */
  at: string;
  /** The address of the site that the data came from, if it is not this installation's. */
  site: string | null;
  /** Why that site's data is taken from a copy here. */
  whyCopy?: string;
  /** The advisories that this release has and that site lacks, because its catalogue is older. */
  lacks?: string[];
  /** It is told from a snapshot alone, as for a permalink that does not give it. */
  isAssumed?: true;
}

/**
 * The latest time at which etcd's releases are known to have been read, by the bundle or by a run.
 * A snapshot's own time shows nothing: an edited catalogue or a run that missed etcd makes one too.
 */
export function lastReadOf(
  facts: Pick<Facts, 'projects' | 'etcdReleases'> & { takenAt?: string },
  health: readonly SourceHealth[] = [],
): LastRead {
  // An export has no health, but no release was read before it was made.
  const released = facts.etcdReleases.flatMap(({ date }) =>
    date <= (facts.takenAt ?? date) ? date : [],
  );
  const days = [...facts.projects.flatMap(({ bundled }) => bundled?.date ?? []), ...released];
  const times = [
    ...days.map((day) => `${day}T00:00:00.000Z`),
    ...health.flatMap(({ id, lastSuccess }) => (id === ETCD_REPOSITORY && lastSuccess) || []),
  ];
  return { at: times.sort().at(-1) ?? new Date(0).toISOString(), site: null };
}

export const dayRead = ({ at }: LastRead): string => at.slice(0, 10);

export const lastReadText = (lastRead: LastRead): string =>
  `etcd's releases were last read on ${formatDay(dayRead(lastRead))}${lastRead.whyCopy ? ` (a copy, as ${lastRead.whyCopy})` : ''}`;

const REFRESH = `Run "${RUN_COMMAND}" where they can be reached${IS_PUBLISHED ? '' : ', or use --site URL on the command line'}.`;

function whyStale(lastRead: LastRead, day: string, advice: string): string | null {
  const { site, lacks = [] } = lastRead;
  const days = daysBetween(dayRead(lastRead), day);
  const refresh = site
    ? `The site ${site} must be published again, or run "etcd-skew ingest" if it is a server.`
    : advice;
  if (days > STALE_AFTER_DAYS)
    return `The data is ${days} days old, so it may miss newer faults: ${lastReadText(lastRead)}. ${refresh}`;
  if (lacks.length === 0) return null;
  return `The catalogue of ${site ?? ''} is older than this etcd-skew's, and lacks ${counted(lacks.length, 'advisory', 'advisories')}, such as ${lacks[0] ?? ''}. Upgrade that site, or ask without it.`;
}

/** The one rule of when data is too old. `advice` says how to refresh data that is not a site's. */
export function staleFinding(lastRead: LastRead, day: string, advice = REFRESH): Finding | null {
  const message = whyStale(lastRead, day, advice);
  if (message === null) return null;
  return finding({
    id: DATA_STALE,
    level: 'caution',
    about: 'release',
    label: 'old data',
    message,
  });
}

/** What a headline says in place of "clear". The reason and the remedy are told once, elsewhere. */
export const TOO_OLD = 'The data is too old to call it clear.';

/** An answer on old data has the caution. Plans are made without it, so that age changes no advice. */
export function withAge<T extends Assessment>({ stale }: FactIndex, judged: T): T {
  if (!stale) return judged;
  const { verdict, findings } = judged;
  const at = findings.findLastIndex(affectsVerdict) + 1;
  return {
    ...judged,
    verdict: verdict === 'ok' ? 'caution' : verdict,
    findings: findings.toSpliced(at, 0, stale),
  };
}

/** Of an answer's rows, only those that would be clear change. */
export const rowWithAge = <T extends Assessment>(index: FactIndex, judged: T): T =>
  judged.verdict === 'ok' ? withAge(index, judged) : judged;
