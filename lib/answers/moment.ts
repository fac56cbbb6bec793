import { compareText, unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import type { Project } from '@/lib/domain/facts';
import type { Moment } from '@/lib/domain/links';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { printable } from '@/lib/domain/wording';
import { dayRead, lastReadOf, staleFinding, type LastRead } from '@/lib/rules/age';
import {
  datesOf,
  isBundleBehind,
  nextDeadline,
  supportState,
  unseenLines,
} from '@/lib/rules/support';
import { SnapshotIndex, type ViewContext, dayTaken } from './context';
import { cachedBySnapshot } from './snapshot-cache';
import { type Shown, sourcesBehind, storedImages } from './sources';

const everySource = cachedBySnapshot(
  ({ index }: Pick<Shown, 'index'>, projects: Project[]): string[] =>
    sourcesBehind({ index, projects }, projects, storedImages(index)),
);

const CODE_LENGTH = 4;
const NONE = 'none';

/**
 * A dozen sources can fail together, and a pasted table has a link in each row, so links name a
 * source by a short hash (FNV-1a). Links that were shared depend on it, so it can never change.
 */
function codeOf(source: string): string {
  const hash = new TextEncoder()
    .encode(source)
    .reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193) >>> 0, 0x811c9dc5);
  return hash.toString(36).padStart(CODE_LENGTH, '0').slice(-CODE_LENGTH);
}

/** The `failing` of a link to this context, or null if its snapshot already has the same failures. */
function failingCodes(context: ViewContext): string | null {
  const { index, failingSources } = context;
  if (failingSources.length + index.facts.failingSources.length === 0) return null;
  const sources = everySource({ index }, context.projects);
  const codesOf = (failing: readonly string[]): string =>
    sources
      .filter((source) => failing.includes(source))
      .map(codeOf)
      .sort(compareText)
      .join('.') || NONE;
  const codes = codesOf(failingSources);
  return codes === codesOf(index.facts.failingSources) ? null : codes;
}

/** The sources that a link's `failing` names. */
function failingIn(index: SnapshotIndex, codes: string): string[] {
  if (codes === NONE) return [];
  const sources = everySource({ index }, index.projects);
  return unique(codes.split('.')).map((code) => {
    const source = sources.find((each) => codeOf(each) === code);
    if (source) return source;
    throw new UserError(
      `failing: "${printable(code, 20)}" names no source of this snapshot. The link may be cut short.`,
    );
  });
}

/** A snapshot is mostly made by a run that read etcd's releases, unless it shows otherwise. */
function assumedRead({ facts }: SnapshotIndex): LastRead {
  const wasRead =
    facts.readings.some(({ source }) => source === ETCD_REPOSITORY) &&
    !facts.failingSources.includes(ETCD_REPOSITORY);
  return { ...lastReadOf(facts), ...(wasRead && { at: facts.takenAt }), isAssumed: true };
}

/** A context that depends on nothing but the snapshot and the link to it. Only `read` can make it stale. */
export function frozenContext(
  index: SnapshotIndex,
  on: string | null = null,
  failing: string | null = null,
  read: string | null = null,
): ViewContext {
  const day = on ?? dayTaken(index);
  const lastRead = read ? { at: `${read}T00:00:00.000Z`, site: null } : assumedRead(index);
  return {
    index: index.aged(read ? staleFinding(lastRead, day) : null),
    day,
    projects: index.projects,
    failingSources: failing ? failingIn(index, failing) : index.facts.failingSources,
    lastRead,
  };
}

/** Everything that views take from the day. Two days with one calendar give the same answers. */
export const calendarOf = (index: SnapshotIndex, day: string): string =>
  index.projects
    .flatMap(({ id }) =>
      index.facts.supportLines.some(({ project }) => project === id) ? index.lines(id) : [],
    )
    .map(
      (line) =>
        `${supportState(index, line, day)} ${nextDeadline(datesOf(index, line), day) ?? ''}`,
    )
    .concat(
      index.projects.map(
        ({ id }) => `${unseenLines(index, id, day).join()} ${isBundleBehind(index, id, day)}`,
      ),
    )
    .join();

/**
 * What a link must carry to show this context again. A run that changes no fact makes no snapshot,
 * so the link itself says if a support date has passed since, a source has failed or recovered,
 * or the data is older than the snapshot shows.
 */
export function momentOf(context: ViewContext): Moment {
  const { index, day, lastRead } = context;
  const isSameDay = !index.stale && calendarOf(index, day) === calendarOf(index, dayTaken(index));
  const isOlder = !lastRead.isAssumed && dayRead(lastRead) < dayTaken(index);
  return {
    snapshot: index.facts.id,
    on: isSameDay ? null : day,
    failing: failingCodes(context),
    read: index.stale || isOlder ? dayRead(lastRead) : null,
  };
}
