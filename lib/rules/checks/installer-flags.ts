import { isOlder, minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { finding, type Check } from '@/lib/rules/check';
import type { Gap } from '@/lib/rules/gaps';
import { versionsRun, type Launcher, type State } from '@/lib/rules/state';

/** The flags that an etcd would be given and refuse. Null if they were not read. */
function refusedBy(version: string, launcher: Launcher, { servers }: State): string[] | null {
  const minor = minorOf(version);
  if (isOlder(minor, '3.6')) return launcher.newFlags;
  // A member whose own flags were seen is judged by those.
  return isOlder(minor, '3.7') || servers.every(({ flags }) => flags) ? [] : launcher.oldFlags;
}

/** etcd 3.6 brought new flags, and 3.7 removed the old ones. etcd does not start with one that it lacks. */
export const installerFlags: Check = (state) => {
  const { launcher, installer } = state;
  if (!launcher) return [];
  const { program, release } = launcher;
  const condition = installer === null ? ` This matters only if ${program} starts your etcd.` : '';
  return versionsRun(state).flatMap((version) => {
    const flags = refusedBy(version, launcher, state);
    if (!flags?.length) return [];
    return finding({
      id: program === 'kubeadm' ? 'kubeadm-flags' : 'installer-flags',
      level: installer === null ? 'caution' : 'known-bad',
      about: 'server',
      label: `does not start with ${program}'s flags`,
      message: `${program} ${release} starts etcd with ${listed(flags)}, which etcd ${minorOf(version)} does not have, so ${version} would not start.${condition}`,
      version,
      subjects: flags,
    });
  });
};

/** An installer works with the etcd minors that it pins, so only another minor needs its flags read. */
export function flagGaps(state: State): Gap[] {
  const { launcher, installer } = state;
  if (!launcher) return [];
  const isOpen = versionsRun(state).some(
    (version) =>
      !launcher.pinnedMinors.includes(minorOf(version)) &&
      refusedBy(version, launcher, state) === null,
  );
  const subject = `${launcher.program} ${launcher.release}`;
  return isOpen ? [{ kind: 'flags', subject, decides: installer !== null }] : [];
}
