import { unique } from '@/lib/domain/collections';
import { isShippedServer, pinLocation } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { listed } from '@/lib/domain/wording';
import { openCheckout } from './checkout';
import { editedSince } from './work-tree';
import type { LocalTarget } from './workspace';

/** Commits are what is read, so a pass must not seem to cover edits that are not in one. */
export async function uncommittedEdits(
  { directory, project }: LocalTarget,
  ref: string,
  read: Release,
): Promise<string[]> {
  if (ref !== 'HEAD') return [];
  const paths = editedSince((await openCheckout(directory)).root, project, read);
  return paths.length > 0
    ? [`the uncommitted changes to ${listed(paths)} were not read; commit them first`]
    : [];
}

const unreadablePins = ({ pins }: Release): Pin[] =>
  pins.filter(
    (pin) =>
      (isShippedServer(pin) || pin.role === 'client') && pin.problem !== null && !pin.upstream,
  );

/** A pin that was unreadable already is no new finding, but the change may have moved it anywhere. */
export async function unreadableEdits(
  { directory }: LocalTarget,
  base: Release,
  head: Release,
): Promise<string[]> {
  const pins = unreadablePins(head).filter(({ site }) =>
    unreadablePins(base).some((old) => old.site === site),
  );
  const paths = unique(pins.flatMap(({ path }) => path ?? []));
  if (paths.length === 0 || base.commit === null || head.commit === null) return [];
  const { repository } = await openCheckout(directory);
  const blobs = await repository.blobIds([base.commit, head.commit], paths);
  const [before, after] = [blobs.get(base.commit), blobs.get(head.commit)];
  return pins
    .filter(({ path }) => path !== null && before?.get(path) !== after?.get(path))
    .map((pin) => `the change edits the file of a pin that cannot be read, at ${pinLocation(pin)}`);
}
