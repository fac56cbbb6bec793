import { unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import type { SourceHealth } from '@/lib/domain/source';
import { counted, daysBetween, formatDay, formatInstant, listed } from '@/lib/domain/wording';
import { dayRead, lastReadOf, lastReadText } from '@/lib/rules/age';
import { dayTaken, type ViewContext } from './context';
import { cachedBySnapshot } from './snapshot-cache';
import { sourcesBehind } from './sources';

/** A page remarks on a source that no run has confirmed for longer than this. */
const OVERDUE_AFTER_DAYS = 1;

/** Every source in use, whether or not a run has tried it yet. */
export function sourceStates(
  context: ViewContext,
  health: readonly SourceHealth[],
): SourceHealth[] {
  const lastRun =
    health
      .map(({ lastAttempt }) => lastAttempt ?? '')
      .sort()
      .at(-1) ?? '';
  // A registry that only the config names is in use if the latest run tried it.
  const extra = health.filter(
    ({ id, lastAttempt }) =>
      !id.includes('/') && lastAttempt?.slice(0, 10) === lastRun.slice(0, 10),
  );
  return unique([...sourcesBehind(context, context.projects), ...extra.map(({ id }) => id)]).map(
    (id) =>
      health.find((source) => source.id === id) ?? {
        id,
        state: 'never-read',
        lastSuccess: null,
        lastAttempt: null,
        error: null,
      },
  );
}

export interface Freshness {
  tone: 'fresh' | 'bundled' | 'stale';
  text: string;
}

interface Bundled {
  /** Whether no release has been read from its source. */
  isAll: boolean;
  date: string;
  /** What is still bundled, for a page where the rest has been read. */
  notes: string[];
}

const bundledPart = cachedBySnapshot(
  ({ index }: ViewContext, projects: readonly Project[]): Bundled => {
    const releases = index.facts.releases.filter(({ project }) =>
      projects.some(({ id }) => id === project),
    );
    const bundled = releases.filter(({ origin }) => origin === 'baseline');
    const images = unique(releases.map((release) => index.shippedImage(release))).filter(
      (image) => image?.origin === 'baseline',
    );
    const [oldest] = projects
      .flatMap((project) =>
        bundled.some((release) => release.project === project.id)
          ? (project.bundled?.date ?? [])
          : [],
      )
      .sort();
    const date = oldest ? formatDay(oldest) : '';
    const parts = [
      ...(bundled.length > 0 ? [counted(bundled.length, 'release')] : []),
      ...(images.length > 0 ? [counted(images.length, 'image')] : []),
    ];
    const when = date && ` of ${date}`;
    const notes =
      parts.length > 0 ? [`${listed(parts)} known only from this tool’s built-in copy${when}`] : [];
    return { isAll: bundled.length > 0 && bundled.length === releases.length, date, notes };
  },
);

export const bundledText = (date: string): string => `Data bundled with etcd-skew on ${date}`;

/** Says when etcd's releases were read, unless that is the day already shown. */
const readNote = ({ lastRead }: ViewContext, shownDay: string): string[] =>
  lastRead.isAssumed || dayRead(lastRead) === shownDay ? [] : [lastReadText(lastRead)];

/** How old a snapshot's data is, from the snapshot and the link to it alone. */
export function snapshotFreshness(
  context: ViewContext,
  projects: readonly Project[],
  images: readonly string[] = [],
): Freshness {
  const { index } = context;
  const { isAll, notes, date } = bundledPart(context, projects);
  const failing = sourcesBehind(context, projects, images).filter((id) =>
    context.failingSources.includes(id),
  );
  const age = isAll
    ? [bundledText(date), ...readNote(context, dayRead(lastReadOf(index.facts)))]
    : [
        `Data as of ${formatInstant(index.facts.takenAt)}`,
        ...readNote(context, dayTaken(index)),
        ...notes,
      ];
  if (failing.length === 0)
    return { tone: index.stale ? 'stale' : isAll ? 'bundled' : 'fresh', text: age.join('; ') };
  const warning = `${listed(failing)} ${failing.length > 1 ? 'were' : 'was'} failing`;
  return { tone: 'stale', text: [...age, warning].join('; ') };
}

/** What a published site says of itself once it is no longer being published. */
export function overdueNote(publishedAt: string, day: string): string | null {
  const age = daysBetween(publishedAt.slice(0, 10), day);
  return age > OVERDUE_AFTER_DAYS ? `this site was last published ${age} days ago` : null;
}

export const areFailing = (sources: readonly string[]): string =>
  `${listed(sources)} ${sources.length > 1 ? 'are' : 'is'} failing`;

/** Why no release has been read. A failure is named first, since it is what someone can mend. */
function whyUnread(repositories: readonly SourceHealth[], failing: readonly string[]): string {
  if (repositories.some(({ state }) => state === 'failing'))
    return `the sources could not be reached: ${areFailing(failing)}`;
  if (failing.length > 0) return areFailing(failing);
  return repositories.some(({ state }) => state === 'skipped')
    ? 'the sources are skipped (offline)'
    : 'the sources have not been read yet';
}

/** Says in one line how old the data on a live page is, and names each of its sources that is failing. */
export function liveFreshness(
  context: ViewContext,
  projects: readonly Project[],
  health: readonly SourceHealth[],
  images: readonly string[] = [],
): Freshness {
  const sources = sourcesBehind(context, projects, images).flatMap(
    (id) => health.find((source) => source.id === id) ?? [],
  );
  const failing = sources.filter(({ state }) => state === 'failing').map(({ id }) => id);
  const repositories = sources.filter(({ id }) =>
    projects.some(({ repository }) => repository === id),
  );
  const { isAll, notes, date } = bundledPart(context, projects);
  if (isAll || projects.every(({ id }) => context.index.lines(id).length === 0))
    return {
      tone: failing.length > 0 ? 'stale' : 'bundled',
      text: `${isAll ? bundledText(date) : 'No data yet'}; ${whyUnread(repositories, failing)}`,
    };

  const oldest =
    repositories.flatMap(({ lastSuccess }) => lastSuccess ?? []).sort()[0] ??
    context.index.facts.takenAt;
  const age = daysBetween(oldest.slice(0, 10), context.day);
  const stale = sources.filter(
    ({ id, lastSuccess }) =>
      !failing.includes(id) &&
      lastSuccess !== null &&
      daysBetween(lastSuccess.slice(0, 10), context.day) > OVERDUE_AFTER_DAYS,
  );
  const staleNote =
    age > OVERDUE_AFTER_DAYS
      ? `stale: ${age} days old`
      : `stale: ${listed(stale.map(({ id }) => id))}`;
  const isOverdue = age > OVERDUE_AFTER_DAYS || stale.length > 0;
  // The page has a notice of its own for data that is too old to pass.
  const parts = [
    `Data as of ${formatInstant(oldest)}`,
    ...(isOverdue && !context.index.stale ? [staleNote] : []),
    ...(failing.length > 0 ? [areFailing(failing)] : []),
  ];

  const isEtcdOlder =
    daysBetween(dayRead(context.lastRead), oldest.slice(0, 10)) > OVERDUE_AFTER_DAYS;
  const etcdNote = isEtcdOlder && !context.index.stale ? [lastReadText(context.lastRead)] : [];
  return {
    tone: parts.length > 1 || context.index.stale ? 'stale' : 'fresh',
    text: [...parts, ...etcdNote, ...notes].join('; '),
  };
}
