import { groupBy, unique } from '@/lib/domain/collections';
import { minorRefusing } from '@/lib/domain/etcd-flags';
import { isOlder, minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { finding, type Check } from '@/lib/rules/check';

export const FLAGS_REFUSED = 'flags-refused';
export const FLAGS_REFUSED_LATER = 'flags-refused-later';

/** The flags of running members that their own etcd refuses, or that a later minor will. */
export const memberFlags: Check = ({ servers }) => {
  const uses = servers.flatMap(({ version, flags }) =>
    (flags ?? []).flatMap((flag) => {
      const minor = minorRefusing(flag);
      const isRefused = minor !== null && version !== null && !isOlder(minorOf(version), minor);
      return minor ? { flag, refuser: isRefused ? version : minor, isRefused } : [];
    }),
  );
  return [...groupBy(uses, ({ refuser }) => refuser)].map(([refuser, group]) => {
    const subjects = unique(group.map(({ flag }) => flag));
    const isRefused = group.some((each) => each.isRefused);
    return finding({
      id: isRefused ? FLAGS_REFUSED : FLAGS_REFUSED_LATER,
      level: isRefused ? 'known-bad' : 'note',
      about: 'server',
      label: `flags that etcd ${refuser} refuses`,
      message: `etcd ${refuser} does not start with ${listed(subjects, 'or')}.`,
      version: isRefused ? refuser : null,
      subjects,
    });
  });
};
