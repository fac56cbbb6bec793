import { uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import type { Image } from '@/lib/domain/image';
import { serverPins } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import type { FactIndex } from './fact-index';

export interface Subject {
  release: Release;
  previous: Release | undefined;
  index: FactIndex;
}

export type Check = (subject: Subject) => Finding[];

type Essentials = Pick<Finding, 'id' | 'level' | 'about' | 'label' | 'message'>;

export const finding = ({
  id,
  level,
  about,
  label,
  message,
  ...rest
}: Essentials & Partial<Finding>): Finding => ({
  id,
  level,
  about,
  label,
  message,
  version: rest.version ?? null,
  fixedIn: rest.fixedIn ?? null,
  subjects: rest.subjects ?? [],
});

/** The images of the pins that follow the server, each once, with the pin that matters most. */
export function pinnedImages({ release, index }: Subject): { pin: Pin; image: Image }[] {
  const named = [...serverPins(release), ...release.pins].flatMap((pin) => {
    const image = pin.followsServer ? index.image(pin.image) : undefined;
    return image ? { pin, image } : [];
  });
  return uniqueBy(named, ({ image }) => image.reference);
}
