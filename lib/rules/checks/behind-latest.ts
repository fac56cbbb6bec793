import { counted, formatDay } from '@/lib/domain/wording';
import { finding, type Check } from '@/lib/rules/check';
import { componentsOf } from '@/lib/rules/state';

export const behindLatest: Check = (state, index) =>
  componentsOf(state).flatMap(({ role, version }) => {
    const newer = role === 'server' ? index.newerPatches(version) : [];
    const [next, latest] = [newer.at(0), newer.at(-1)];
    if (!next || !latest) return [];
    const gap = counted(newer.length, 'patch', 'patches');
    return finding({
      id: 'behind-latest',
      level: 'note',
      about: 'server',
      label: `${gap} behind ${latest.version}`,
      message: `The server, ${version}, has been behind since ${next.version} came out on ${formatDay(next.date)}.`,
      version,
    });
  });
