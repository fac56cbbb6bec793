// The matrix loads this in the browser, so it imports no schema.
import type { PlatformCells } from './cells';

export const PLATFORM_STATE_LABELS: Readonly<
  Record<Exclude<PlatformCells['state'], 'read'>, string>
> = {
  'not-read': 'image not read',
  'not-an-image': 'not an image',
  'no-image': 'no etcd image named',
  missing: 'image missing',
};
