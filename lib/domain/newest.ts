// What a server or a published site offers to `--site`.
import { z } from 'zod';
import { snapshotHeaderSchema } from './facts';
import { sourceHealthSchema } from './source';

export const NEWEST_PATHS = {
  /** A small `Newest`, which is asked for every time. */
  index: '/api/v1/newest.json',
  /** The snapshot, packed and gzipped. Its name does not say so, because some hosts would then unzip it. */
  data: '/api/v1/snapshot.data',
} as const;

/** It rises when an earlier release would misread what a site offers. */
export const NEWEST_FORMAT = 1;

export const newestSchema = z.object({
  format: z.literal(NEWEST_FORMAT),
  /** What the site's permalinks start with. */
  url: z.string(),
  isPublished: z.boolean(),
  snapshot: snapshotHeaderSchema.shape.id,
  /** Of the data once it is unzipped. */
  sha256: z.hash('sha256'),
  /** The projects that the site lists. */
  projects: z.array(z.string()),
  sources: z.array(sourceHealthSchema),
});
export type Newest = z.infer<typeof newestSchema>;
