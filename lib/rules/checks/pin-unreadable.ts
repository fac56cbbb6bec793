import { isShippedServer, pinLocation } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { whyUnknown } from '@/lib/domain/stored-codes';
import { finding, type Check } from '@/lib/rules/check';

function wordsFor(pin: Pin, problem: string): { label: string; message: string } {
  if (whyUnknown(pin) === 'kubernetes-missing')
    return {
      label: problem,
      message: `${problem}, so its etcd is not known. To have it read, list kubernetes in "projects" for an ingest, or put a clone of it in "mirrors".`,
    };
  const place = pin.path === null ? '' : ` at ${pinLocation(pin)}`;
  return {
    label: `could not read ${pin.site}`,
    message: `Could not read the ${pin.site}${place}: ${problem}.`,
  };
}

export const pinUnreadable: Check = ({ pins }) =>
  pins.flatMap((pin) => {
    if (pin.problem === null || whyUnknown(pin) === 'not-bundled') return [];
    const server = isShippedServer(pin) ? 'server' : 'release';
    return finding({
      id: 'pin-unreadable',
      level: 'caution',
      about: pin.role === 'client' ? 'client' : server,
      ...wordsFor(pin, pin.problem),
      subjects: [`${pin.site} ${pin.raw ?? ''}`],
    });
  });
