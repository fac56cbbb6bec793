import type { Finding } from '@/lib/domain/finding';
import { pinLocation } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { finding } from '@/lib/rules/check';
import { openCheckout } from './checkout';
import { readRevisions, type LocalTarget } from './workspace';

const filePins = ({ pins }: Release): Pin[] =>
  pins.filter(({ audience, raw, upstream }) => audience === 'users' && raw !== null && !upstream);

/**
 * A pin that may be in several files is read from the first that has it. A change could so add a file
 * with a good version, while the one that users get stays where it was and is no longer looked at.
 */
export async function hiddenPins(
  target: LocalTarget,
  base: Release,
  head: Release,
): Promise<Finding[]> {
  const pathsIn = (release: Release, { site }: Pin): (string | null)[] =>
    filePins(release).flatMap((pin) => (pin.site === site ? [pin.path] : []));
  const moved = filePins(head).filter((pin) => {
    const before = pathsIn(base, pin);
    return before.length > 0 && !before.includes(pin.path);
  });
  if (moved.length === 0 || head.commit === null) return [];

  const { repository } = await openCheckout(target.directory);
  const without = moved.flatMap(({ path }) => path ?? []);
  const [rest] = await readRevisions(repository, target, [
    { ...head, commit: head.commit, without },
  ]);
  return moved.flatMap((pin) => {
    const isLeft = ({ site, path }: Pin): boolean =>
      site === pin.site && pathsIn(base, pin).includes(path) && !pathsIn(head, pin).includes(path);
    const hidden = rest && filePins(rest).find(isLeft);
    if (!hidden) return [];
    return finding({
      id: 'pin-hidden',
      level: 'caution',
      about: 'release',
      label: 'a new file hides a pin',
      message: `The ${pin.site} is now read from ${pinLocation(pin)}, but ${pinLocation(hidden)} still pins ${hidden.raw ?? ''}, which is no longer checked. Remove one of the two.`,
      subjects: [pin.site],
    });
  });
}
