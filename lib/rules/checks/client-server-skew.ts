import { clientVersion, serverVersion } from '@/lib/domain/pins';
import { finding, type Check } from '@/lib/rules/check';
import { skewBetween } from '@/lib/rules/skew';

export const clientServerSkew: Check = ({ release }) => {
  const [client, server] = [clientVersion(release), serverVersion(release)];
  if (client === null || server === null || client === server) return [];
  const { size, ahead } = skewBetween(client, server);
  const direction = ahead === 'client' ? 'ahead of' : 'behind';
  return [
    finding({
      id: 'client-server-skew',
      level: 'note',
      about: 'release',
      label: `client ${size} ${direction} server`,
      message: `The client, ${client}, is ${size} ${direction} the server, ${server}.`,
    }),
  ];
};
