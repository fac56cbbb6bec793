import { isPresent, unique } from '@/lib/domain/collections';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import { isAccountedFor } from '@/lib/domain/membership';
import { compareVersions } from '@/lib/domain/version';
import type { FactIndex } from '@/lib/rules/fact-index';
import type { Server } from '@/lib/rules/state';
import { serverOf } from '@/lib/answers/shared/member-server';
import { toolOutputIn } from '@/lib/answers/arguments/tool-output';

/** How a list of versions writes a member that did not show its own. */
export const UNSEEN = 'unknown';

function listedIn(text: string): (string | null)[] {
  const parts = text.split(',').map((part) => part.trim());
  return parts.every((part) => part === UNSEEN || parseEtcdVersion(part))
    ? parts.map(parseEtcdVersion)
    : [];
}

/** The servers of a cluster whose members differ, oldest first. Empty for any other text. */
export function membersIn(index: FactIndex, text: string): Server[] {
  const shown = toolOutputIn(text)?.clusters.flatMap((cluster) => [
    ...cluster.members.map((each) => serverOf(index, each).version),
    ...(isAccountedFor(cluster) ? [] : [null]),
  ]);
  const versions = unique(shown ?? listedIn(text));
  if (versions.length < 2) return [];
  const known = versions.filter(isPresent).sort(compareVersions);
  return [...known, ...(versions.includes(null) ? [null] : [])].map((version) => ({
    version,
    image: null,
    kubernetes: [],
  }));
}
