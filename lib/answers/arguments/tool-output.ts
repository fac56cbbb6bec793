import type { SeenCluster } from '@/lib/domain/cluster';
import { isPresent, unique } from '@/lib/domain/collections';
import { orNull } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { isAccountedFor } from '@/lib/domain/membership';
import { clustersIn } from '@/lib/outputs/clusters';
import { readOutput } from '@/lib/outputs/read-output';

export interface ToolOutput {
  clusters: SeenCluster[];
  /** The versions, images and ids that it shows, spelled as someone would type them. */
  words: string[];
}

function read(text: string): ToolOutput | null {
  const sightings = readOutput(text);
  // A typed line that names an image is a search, whose other words count too.
  const isTyped =
    !text.trim().includes('\n') &&
    sightings.every((each) => each.kind === 'member' && each.source === 'mention');
  if (sightings.length === 0 || isTyped) return null;
  const clusters = clustersIn('pasted text', sightings);
  const words = clusters.flatMap(({ kubernetes, manager, release, members, vulnerabilities }) => [
    ...vulnerabilities,
    ...members.flatMap(({ image, version }) => [image, version].filter(isPresent)),
    ...(kubernetes ? (release && manager !== 'talos' ? [release] : ['k8s', `v${kubernetes}`]) : []),
  ]);
  const configured = sightings.flatMap((each) => (each.kind === 'configured' ? each.image : []));
  return { clusters, words: [...configured, ...words].map((word) => word.toLowerCase()) };
}

let last: { text: string; output: ToolOutput | null } | undefined;

/** What a field or a search holds, if that is a tool's output. One question asks this many times. */
export function toolOutputIn(text: string): ToolOutput | null {
  if (!/[\s{]/.test(text.trim()) || text.length > LIMITS.objectBytes) return null;
  if (last?.text !== text) last = { text, output: orNull(() => read(text)) };
  return last.output;
}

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

/** Whether a tool's output says no more than one etcd version, or some vulnerabilities' ids. */
export function isAboutOneThing(text: string): boolean {
  const clusters = toolOutputIn(text)?.clusters ?? [];
  return clusters.length === 1 && clusters.every(isPlain);
}
