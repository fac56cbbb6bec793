import { serverPins } from '@/lib/domain/pins';
import { counted, formatDay } from '@/lib/domain/wording';
import { finding, type Check } from '@/lib/rules/check';

export const behindLatest: Check = ({ release, index }) =>
  serverPins(release).flatMap(({ version }) => {
    const newer = version === null ? [] : index.newerPatches(version);
    const [next, latest] = [newer.at(0), newer.at(-1)];
    if (!version || !next || !latest) return [];
    const gap = counted(newer.length, 'patch', 'patches');
    return finding({
      id: 'behind-latest',
      level: 'note',
      about: 'server',
      label: `${gap} behind ${latest.version}`,
      message: `The server, ${version}, is ${gap} behind ${latest.version}. A newer one has existed since ${formatDay(next.date)}.`,
      version,
    });
  });
