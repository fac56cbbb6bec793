import { unique } from '@/lib/domain/collections';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import { SITE_FOR, storedList } from '@/lib/domain/stored-codes';
import { compareVersions } from '@/lib/domain/version';
import { linkPin } from './pin-from';
import type { Probe } from './probe';
import type { Site } from './site';
import type { Located, Tree } from './tree';

/**
 * The versions that an installer lets a user set. A list with an entry that cannot be read gives no
 * pin, because the rest of it would pass for the whole.
 */
export function acceptedVersionsSite(
  probes: readonly Probe[],
  entriesOf: (tree: Tree) => Located[],
): Site {
  return {
    probes,
    secondary: true,
    pins(tree) {
      const entries = entriesOf(tree);
      const versions = entries.flatMap(({ text, problem }) =>
        problem ? [] : (parseEtcdVersion(text) ?? []),
      );
      const [first] = entries;
      if (!first || versions.length < entries.length) return [];
      const text = storedList(unique(versions).sort(compareVersions));
      return [linkPin({ ...first, text }, SITE_FOR['accepted-versions'])];
    },
  };
}
