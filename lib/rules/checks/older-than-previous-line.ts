import type { Finding } from '@/lib/domain/finding';
import { serverVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { isOlder } from '@/lib/domain/version';
import { finding } from '@/lib/rules/check';
import type { FactIndex } from '@/lib/rules/fact-index';

export function olderThanPreviousLine(release: Release, index: FactIndex): Finding[] {
  const line = index.line(release.project, release.line);
  if (line?.newest !== release || !line.previous) return [];
  const { name, newest } = line.previous;
  const [version, earlier] = [serverVersion(release), serverVersion(newest)];
  if (version === null || earlier === null || !isOlder(version, earlier)) return [];
  return [
    finding({
      id: 'older-than-previous-line',
      level: 'caution',
      about: 'server',
      label: `older etcd than ${name} has`,
      message: `The server, ${version}, is older than the ${earlier} that ${newest.ref} pins, so the pin goes down in an upgrade from ${name}.`,
      version,
    }),
  ];
}
