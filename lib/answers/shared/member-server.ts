import { imageVersion } from '@/lib/answers/arguments/image';
import { imagesNamed } from '@/lib/answers/arguments/words';
import type { Member } from '@/lib/domain/cluster';
import { knownImageFaults } from '@/lib/rules/checks/image-faults';
import type { FactIndex } from '@/lib/rules/fact-index';
import type { Server } from '@/lib/rules/state';
import { publicImage } from './public-image';

/** An image that is named by digest alone has the version of a tag that the data knows for it. */
export function serverOf(index: FactIndex, member: Member): Server {
  const name = publicImage(member);
  const [stored] = name === null ? [] : imagesNamed(index, name);
  return {
    version: member.version ?? (stored ? imageVersion(index, stored) : null),
    image: stored?.reference ?? (knownImageFaults(name).length > 0 ? name : null),
    kubernetes: [],
    flags: member.flags,
  };
}
