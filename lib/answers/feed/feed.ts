import { compareText } from '@/lib/domain/collections';
import type { DatedEvent } from '@/lib/domain/facts';
import type { PinChange, Release } from '@/lib/domain/release';
import { movedTo } from '@/lib/domain/stored-codes';
import type { FactIndex } from '@/lib/rules/fact-index';

export interface FeedEntry extends DatedEvent {
  /** When it happened. That can be long before the snapshot that first had it. */
  happenedAt: string;
}

/** The last commit before an event that moved this pin on its line. */
const lastChange = (
  index: FactIndex,
  { project, line, takenAt }: DatedEvent,
  role: PinChange['role'],
): PinChange | undefined =>
  index.facts.changes
    .filter((each) => each.project === project && each.line === line && each.role === role)
    .filter(({ date }) => date <= takenAt)
    .sort((a, b) => a.position - b.position)
    .at(-1);

/** Commits are read for the client and the default server only, so one may not be the event's. */
function dayMerged(index: FactIndex, event: DatedEvent): string | undefined {
  const values = movedTo(event);
  return (['client', 'server'] as const)
    .flatMap((role) => lastChange(index, event, role) ?? [])
    .filter(({ toRaw }) => toRaw && values.includes(toRaw))
    .map(({ date }) => date)
    .sort(compareText)
    .at(-1);
}

/** A platform is lost when the image is pinned, or later if its tag is pushed again. */
function lostAt(index: FactIndex, event: DatedEvent, release: Release): string | undefined {
  const pinned = release.kind === 'tag' ? release.date : lastChange(index, event, 'server')?.date;
  const pushes = (index.shippedImage(release)?.sightings ?? [])
    .slice(1)
    .map(({ firstSeen }) => firstSeen)
    .filter((seen) => seen <= event.takenAt);
  return [...(pinned ? [pinned] : []), ...pushes].sort(compareText).at(-1);
}

/** An ISO day or instant, or undefined if the event may be of any age. */
function dateOf(index: FactIndex, event: DatedEvent): string | undefined {
  const { kind, project, ref, takenAt } = event;
  const release = index.release(project, ref);
  switch (kind) {
    case 'release':
      return release?.date ?? takenAt;
    case 'pin-changed':
      return (release?.kind === 'tag' ? undefined : dayMerged(index, event)) ?? takenAt;
    case 'platform-lost':
      return release && lostAt(index, event, release);
    case 'turned-bad':
    case 'pull-request':
      return takenAt;
  }
}

/** Newest first. Events are stored with the time of their run, so their dates come from the facts. */
export const feedEntries = (index: FactIndex, events: readonly DatedEvent[]): FeedEntry[] =>
  events
    .flatMap((event) => {
      const date = dateOf(index, event);
      if (!date) return [];
      // On the day itself, the run's time is nearer than midnight.
      const isEarlier = date.slice(0, 10) < event.takenAt.slice(0, 10);
      return { ...event, happenedAt: isEarlier ? new Date(date).toISOString() : event.takenAt };
    })
    .sort((a, b) => compareText(b.happenedAt, a.happenedAt));
