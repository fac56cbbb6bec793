import { inheritedFrom } from '@/lib/domain/inheritance';
import { isShippedServer, pinLocation } from '@/lib/domain/pins';
import { isNearestEntry } from '@/lib/domain/stored-codes';
import { finding, type Check } from '@/lib/rules/check';

/** Notes that the server is known although the release does not state it outright. */
export const pinIndirect: Check = ({ pins }) =>
  pins.filter(isShippedServer).flatMap((pin) => {
    const { version } = pin;
    const base = { level: 'note', about: 'server', version } as const;
    if (isNearestEntry(pin))
      return finding({
        ...base,
        id: 'pin-inferred',
        label: 'etcd taken from the nearest Kubernetes minor',
        message: pin.note,
      });
    const owner = inheritedFrom({ pins }, pin);
    if (!owner || version === null) return [];
    const source = pin.path === null ? owner : `${owner} (${pinLocation(pin)})`;
    const message = `The release pins no etcd of its own. It inherits ${version}, the default of ${source}.`;
    return finding({
      ...base,
      id: 'pin-inherited',
      label: 'etcd inherited from upstream',
      message,
    });
  });
