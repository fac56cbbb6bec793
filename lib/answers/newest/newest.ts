import type { SnapshotIndex } from '@/lib/answers/context';
import type { RequestContext } from '@/lib/answers/request-context';
import { remembered } from '@/lib/domain/collections';
import { NEWEST_FORMAT, type Newest } from '@/lib/domain/newest';
import { pack } from '@/lib/domain/packed';
import { IS_PUBLISHED } from '@/lib/domain/published';

const packed = new WeakMap<SnapshotIndex, Blob>();

const packedOf = (index: SnapshotIndex): Blob =>
  remembered(packed, index, () => new Blob([pack(index.facts)]));

export const snapshotData = (index: SnapshotIndex): ReadableStream =>
  packedOf(index).stream().pipeThrough(new CompressionStream('gzip'));

async function digestOf(index: SnapshotIndex): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', await packedOf(index).arrayBuffer());
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export const newestOf = async ({ context, origin, health }: RequestContext): Promise<Newest> => ({
  format: NEWEST_FORMAT,
  url: origin,
  isPublished: IS_PUBLISHED,
  snapshot: context.index.facts.id,
  sha256: await digestOf(context.index),
  projects: context.projects.map(({ id }) => id),
  sources: health.map((source) => ({ ...source, error: null })),
});
