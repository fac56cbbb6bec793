import type { SnapshotIndex } from '@/lib/answers/context';
import type { RequestContext } from '@/lib/answers/request-context';
import { remembered } from '@/lib/domain/collections';
import { NEWEST_FORMAT, type Newest } from '@/lib/domain/newest';
import { IS_PUBLISHED } from '@/lib/domain/published';

const jsonOf = ({ facts }: SnapshotIndex): Blob => new Blob([JSON.stringify(facts)]);

export const snapshotData = (index: SnapshotIndex): ReadableStream =>
  jsonOf(index).stream().pipeThrough(new CompressionStream('gzip'));

async function digestOf(index: SnapshotIndex): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', await jsonOf(index).arrayBuffer());
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

const digests = new WeakMap<SnapshotIndex, Promise<string>>();

export const newestOf = async ({ context, origin, health }: RequestContext): Promise<Newest> => ({
  format: NEWEST_FORMAT,
  url: origin,
  isPublished: IS_PUBLISHED,
  snapshot: context.index.facts.id,
  sha256: await remembered(digests, context.index, () => digestOf(context.index)),
  projects: context.projects.map(({ id }) => id),
  sources: health.map((source) => ({ ...source, error: null })),
});
