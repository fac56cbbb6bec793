import { groupBy } from '@/lib/domain/collections';
import { clientPin, serverPin } from '@/lib/domain/pins';
import type { Pin, PinChange, Release } from '@/lib/domain/release';
import { compareTags } from '@/lib/domain/release-tag';
import { isOlder } from '@/lib/domain/version';
import { pullRequestsOf } from '@/lib/projects/extract/pull-request';
import type { BlobIds, Repository } from '@/lib/sources/git/repository';
import type { History, Touch } from './history';

const ROLES = [
  ['client', clientPin],
  ['server', serverPin],
] as const;

export type FoundChange = Omit<PinChange, 'project' | 'date' | 'pullRequest' | 'cherryPickOf'>;

/** A commit that changed one pin. */
type PinEdit = Touch & Record<'from' | 'to', Pin | undefined>;

type PinAt = (blobs: BlobIds, line: string) => Pin | undefined;

const isSame = (a: Pin | undefined, b: Pin | undefined): boolean =>
  (a?.raw ?? null) === (b?.raw ?? null);

const stepsAmong = (touches: readonly Touch[], pinAt: PinAt): PinEdit[] =>
  touches.flatMap((touch) => {
    const [from, to] = [pinAt(touch.before, touch.line), pinAt(touch.after, touch.line)];
    return isSame(from, to) ? [] : { ...touch, from, to };
  });

/**
 * The commits of a later line that a merge brought in to change the pin, placed where the merge is.
 * They are read as the older line's, because kubeadm's map gives each line its own answer.
 */
function broughtBy(merge: PinEdit, touches: readonly Touch[], pinAt: PinAt): PinEdit[] {
  const { merged, line, position } = merge;
  if (!merged || !isOlder(line, merged.line)) return [];
  const brought = touches
    .filter((each) => each.line === merged.line && each.position <= merged.position)
    .map((each) => ({ ...each, line, position }));
  const steps = stepsAmong(brought, pinAt);
  // A conflict may have been settled with another value, which is then the merge's own change.
  if (!isSame(steps.at(-1)?.to, merge.to)) return [];
  const start = steps.findIndex(({ from }) => isSame(from, merge.from));
  return steps.slice(start).map((step, at) => (at === 0 ? { ...step, from: merge.from } : step));
}

/**
 * Until a release's `.0`, master is merged into its branch. A change that arrives so is listed once,
 * under the older line, as the commit that made it and not as the merge.
 */
function stepsOf(touches: readonly Touch[], pinAt: PinAt): PinEdit[] {
  const taken = new Set<string>();
  return stepsAmong(touches, pinAt).flatMap((step) => {
    if (taken.has(step.commit)) return [];
    const free = step.merged ? touches.filter(({ commit }) => !taken.has(commit)) : [];
    const brought = broughtBy(step, free, pinAt);
    for (const { commit } of brought) taken.add(commit);
    return brought.length > 0 ? brought : step;
  });
}

/** The commits that changed a pin, each with the first release that shipped the new value. */
export function movesIn(
  { touches, anchors }: History,
  releases: readonly Release[],
  pinsAt: (blobs: BlobIds, line: string) => Pin[],
): FoundChange[] {
  const tags = releases
    .filter(({ kind }) => kind === 'tag')
    .sort((a, b) => compareTags(a.ref, b.ref));

  return ROLES.flatMap(([role, pinOf]) => {
    const steps = stepsOf(touches, (blobs, line) => pinOf({ pins: pinsAt(blobs, line) }));
    return [...groupBy(steps, ({ line }) => line).values()].flatMap((onLine) => {
      let order = 0;
      return onLine.map(({ line, commit, position, from, to }, at): FoundChange => {
        const end = onLine[at + 1]?.position ?? Infinity;
        const shipped = tags.find((tag) => {
          const anchor = anchors.get(tag.ref);
          return (
            anchor?.line === line &&
            anchor.position >= position &&
            anchor.position < end &&
            isSame(pinOf(tag), to)
          );
        });
        // Steps that one merge brought share its position, but must keep their order.
        order = Math.max(position, order + 1);
        return {
          line,
          commit,
          position: order,
          role,
          fromRaw: from?.raw ?? null,
          fromVersion: from?.version ?? null,
          toRaw: to?.raw ?? null,
          toVersion: to?.version ?? null,
          firstRelease: shipped?.ref ?? null,
        };
      });
    });
  });
}

/** Adds each move's date and pull requests. The message itself is not kept. */
export async function describeMoves(
  repository: Repository,
  project: string,
  moves: readonly FoundChange[],
): Promise<PinChange[]> {
  const details = await repository.commitDetails(moves.map(({ commit }) => commit));
  return moves.flatMap((move) => {
    const detail = details.get(move.commit);
    return detail ? { project, ...move, date: detail.date, ...pullRequestsOf(detail.message) } : [];
  });
}
