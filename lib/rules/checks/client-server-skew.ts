import { finding, type Check } from '@/lib/rules/check';
import { skewBetween } from '@/lib/rules/skew';

export const clientServerSkew: Check = ({ client, servers }) => {
  const server = servers[0]?.version;
  if (!client || !server || client === server) return [];
  const { size, ahead } = skewBetween(client, server);
  const direction = ahead === 'client' ? 'ahead of' : 'behind';
  return [
    finding({
      id: 'client-server-skew',
      level: 'note',
      about: 'release',
      label: `client ${size} ${direction} server`,
      message: `The client is ${client} and the server is ${server}.`,
    }),
  ];
};
