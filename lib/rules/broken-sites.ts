import { unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { canonicalImage } from '@/lib/domain/image-reference';
import { fileLocation } from '@/lib/domain/pins';
import { platformFamily } from '@/lib/domain/platform';
import type { Pin, Release } from '@/lib/domain/release';
import { purposeOf, SHELL } from '@/lib/domain/stored-codes';
import { counted, listed } from '@/lib/domain/wording';
import type { ManualStep } from './bump';
import { finding } from './check';
import { imageLosses } from './checks/image-losses';
import type { FactIndex } from './fact-index';

type Pinned = Pick<Release, 'pins'>;

/** A line that stops working once its file pins the new image, and the loss that stops it. */
export interface BrokenSite {
  step: ManualStep;
  loss: Finding;
  site: string;
}

const imagePinBeside = ({ pins }: Pinned, { path }: Pin): Pin | undefined =>
  pins.find((pin) => pin.path === path && pin.role === 'server' && pin.image !== null);

const takesAway = ({ id, subjects }: Finding, need: string): boolean =>
  need === SHELL ? id === 'shell-lost' : subjects.map(platformFamily).includes(need);

const workOn = ({ site, raw }: Pin, image: string, need: string): string =>
  need === SHELL
    ? `This runs ${SHELL}, which ${image} lacks. Call etcd or etcdctl directly.`
    : `The ${site} is used on ${need}, which ${image} lacks. To leave it on the old image, take this file out of etcd's refPaths in build/dependencies.yaml, and set this line back to ${raw ?? ''} if it has moved.`;

/** Each need in the files, with the image that its file pinned and the other one that it pins now. */
export const movesWithNeeds = (
  before: Pinned,
  after: Pinned,
): { need: Pin; from: Pin; to: Pin }[] =>
  after.pins
    .filter((pin) => purposeOf(pin) === 'image-need')
    .flatMap((need) => {
      const [from, to] = [imagePinBeside(before, need), imagePinBeside(after, need)];
      return from && to && from.image !== to.image ? { need, from, to } : [];
    });

/** Each site is judged by its own image, so one that stays behind or is rewritten is not named. */
export const brokenSites = (index: FactIndex, before: Pinned, after: Pinned): BrokenSite[] =>
  movesWithNeeds(before, after).flatMap(({ need: { path, lineNumber, raw }, from, to }) => {
    if (path === null || raw === null || to.image === null) return [];
    const loss = imageLosses(index.knownImage(from.image), index.knownImage(to.image)).find(
      (each) => takesAway(each, raw),
    );
    const what = workOn(from, canonicalImage(to.image), raw);
    return loss ? { step: { path, lineNumber, what }, loss, site: to.site } : [];
  });

export const SITE_BROKEN = 'site-broken';

/** A loss may be accepted for users, but that must not also let through a file that it breaks. */
export function sitesBroken(broken: readonly BrokenSite[]): Finding[] {
  if (broken.length === 0) return [];
  return [
    finding({
      id: SITE_BROKEN,
      level: 'caution',
      about: 'release',
      label: `the new image breaks ${counted(broken.length, 'line')} of code`,
      message: `There is work to do first at ${listed(broken.map(({ step }) => fileLocation(step)))}.`,
      subjects: unique(broken.map(({ site }) => site)),
    }),
  ];
}
