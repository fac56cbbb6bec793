import { AUDIENCE_LABELS, isShippedServer } from '@/lib/domain/pins';
import { finding, pinnedImages, type Check } from '@/lib/rules/check';

export const imageMissing: Check = (subject) =>
  pinnedImages(subject)
    .filter(({ image }) => image.state === 'missing')
    .map(({ pin, image }) =>
      finding({
        id: 'image-missing',
        level: isShippedServer(pin) ? 'known-bad' : 'caution',
        about: isShippedServer(pin) ? 'server' : 'image',
        label: 'image missing',
        message: `The registry answered 404 for ${image.reference}, which the ${pin.site} names (${AUDIENCE_LABELS[pin.audience]}).`,
        version: pin.version,
        subjects: [image.reference],
      }),
    );
