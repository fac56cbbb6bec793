import { AUDIENCE_LABELS } from '@/lib/domain/pins';
import { finding, type Check } from '@/lib/rules/check';
import { imagesInUse } from './images-in-use';

export const imageMissing: Check = (state, index) =>
  imagesInUse(state, index)
    .filter(({ image }) => image.state === 'missing')
    .map(({ image, version, sidePin }) => {
      const use = sidePin
        ? `the ${sidePin.site} names (${AUDIENCE_LABELS[sidePin.audience]})`
        : 'users pull';
      return finding({
        id: 'image-missing',
        level: sidePin ? 'caution' : 'known-bad',
        about: sidePin ? 'image' : 'server',
        label: 'image not in the registry',
        message: `The registry answered 404 (not found) for ${image.reference}, which ${use}.`,
        version,
        subjects: [image.reference],
      });
    });
