import { fileLocation, pinLocation } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { clientTarget, movesTo, workFor } from '@/lib/rules/bump';

/** What moving a release's server takes, as one line of text for each edit and each step by hand. */
export function workTo(
  release: Release,
  version: string,
): { edits: string[]; byHand: string[]; client?: string } {
  const servers = movesTo(release, { prefix: '', version, suffix: '' });
  const { edits, byHand } = workFor(release, { servers, client: null });
  const client = clientTarget(release, { servers, client: null });
  return {
    ...(client && { client }),
    edits: edits.map(({ pin, to }) => `${pinLocation(pin)} ${to}`),
    byHand: byHand.map((step) => `${fileLocation(step)} ${step.what}`),
  };
}
