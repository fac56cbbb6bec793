import { IMAGE_NEED_SITE, SHELL } from '@/lib/domain/image-needs';
import type { Finding } from '@/lib/domain/finding';
import { canonicalImage } from '@/lib/domain/image-reference';
import { platformFamily } from '@/lib/domain/platform';
import type { Pin, Release } from '@/lib/domain/release';
import type { ManualStep } from './bump';
import { imageLosses } from './checks/image-losses';
import type { FactIndex } from './fact-index';

type Pinned = Pick<Release, 'pins'>;

/** A line that stops working once its file pins the new image, and the loss that stops it. */
export interface BrokenSite {
  step: ManualStep;
  loss: Finding;
}

const imagePinIn = ({ pins }: Pinned, path: string): Pin | undefined =>
  pins.find((pin) => pin.path === path && pin.role === 'server' && pin.image !== null);

const takesAway = ({ id, subjects }: Finding, need: string): boolean =>
  need === SHELL ? id === 'shell-lost' : subjects.map(platformFamily).includes(need);

const workOn = (site: string, image: string, need: string): string =>
  need === SHELL
    ? `This runs ${SHELL}, which ${image} lacks. Call etcd or etcdctl directly.`
    : `The ${site} is used on ${need}, which ${image} lacks. To leave it on the old image, take this file out of etcd's refPaths in build/dependencies.yaml.`;

/** Each site is judged by its own image, so one that stays behind or is rewritten is not named. */
export const brokenSites = (index: FactIndex, before: Pinned, after: Pinned): BrokenSite[] =>
  after.pins.flatMap(({ site, path, lineNumber, raw: need }) => {
    if (site !== IMAGE_NEED_SITE || path === null || need === null) return [];
    const [had, has] = [imagePinIn(before, path), imagePinIn(after, path)];
    const loss = imageLosses(index.image(had?.image), index.image(has?.image)).find((each) =>
      takesAway(each, need),
    );
    if (!loss || !has?.image) return [];
    const what = workOn(has.site, canonicalImage(has.image), need);
    return { step: { path, lineNumber, what }, loss };
  });
