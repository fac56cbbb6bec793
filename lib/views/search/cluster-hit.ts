import { blankCluster, type SeenCluster } from '@/lib/domain/cluster';
import { unique } from '@/lib/domain/collections';
import { parseKubernetesBuild } from '@/lib/domain/kubernetes-build';
import { withQuery } from '@/lib/domain/links';
import { isAccountedFor } from '@/lib/domain/membership';
import type { ViewContext } from '@/lib/views/context';
import { fitsInAddress, writeClusters } from '@/lib/views/scan/address';
import { scanView } from '@/lib/views/scan/scan';
import { MANAGED_BUILD } from './pasted';
import type { Hit } from './search';
import { toolOutputIn } from './tool-output';

/** Whether the page of one etcd version or of one vulnerability says all that is known of a cluster. */
function isPlain(cluster: SeenCluster): boolean {
  const { kubernetes, members, vulnerabilities } = cluster;
  if (!isAccountedFor(cluster)) return false;
  const versions = unique(members.map(({ version }) => version));
  if (kubernetes !== null || members.some(({ flags }) => flags?.length)) return false;
  return versions.length === 0
    ? vulnerabilities.length > 0
    : versions.length === 1 && !!versions[0];
}

/**
 * The clusters that a search is about: those in a tool's output, or one that runs a vendor's build of
 * Kubernetes, whose etcd is not the one that the release pins.
 */
function clustersSought(text: string, words: readonly string[]): SeenCluster[] {
  const clusters = toolOutputIn(text)?.clusters;
  if (clusters) return clusters.length === 1 && clusters.every(isPlain) ? [] : clusters;
  const build = parseKubernetesBuild(words.find((word) => MANAGED_BUILD.test(word)) ?? '');
  return build ? [{ ...blankCluster(''), kubernetes: build.version, manager: 'vendor' }] : [];
}

/** The Check page's answer on those clusters. */
export function clusterHits(context: ViewContext, text: string, words: readonly string[]): Hit[] {
  const seen = clustersSought(text, words);
  if (seen.length === 0 || !fitsInAddress(seen)) return [];
  const { verdict, summary } = scanView(context, seen, false);
  const url = withQuery('/check', { clusters: writeClusters(seen) });
  return [
    { kind: 'cluster', value: 'What it runs', url, project: null, description: summary, verdict },
  ];
}
