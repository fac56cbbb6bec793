import { blankCluster, type SeenCluster } from '@/lib/domain/cluster';
import { parseKubernetesBuild } from '@/lib/domain/kubernetes-build';
import { withQuery } from '@/lib/domain/links';
import type { ViewContext } from '@/lib/answers/context';
import { fitsInAddress, writeClusters } from '@/lib/answers/scan/address';
import { scanView } from '@/lib/answers/scan/scan';
import { MANAGED_BUILD } from '@/lib/answers/arguments/release';
import { isAboutOneThing, toolOutputIn } from '@/lib/answers/arguments/tool-output';
import type { Hit } from './hit';

/**
 * The clusters that a search is about: those in a tool's output, or one that runs a vendor's build of
 * Kubernetes, whose etcd is not the one that the release pins.
 */
function clustersSought(text: string, words: readonly string[]): SeenCluster[] {
  const clusters = toolOutputIn(text)?.clusters;
  if (clusters) return isAboutOneThing(text) ? [] : clusters;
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
