/** Up to this many can go at once whatever the source's size. */
const ORDINARY_LOSSES = 3;

/** A mirror that is half synced looks just like a source that deleted its releases. */
export function doubtAboutLoss(gone: number, known: number, things: string): string | null {
  return gone > Math.max(ORDINARY_LOSSES, known / 2)
    ? `it lacks ${gone} of the ${known} ${things} read before; if they are really gone, run "etcd-skew ingest --accept-withdrawals"`
    : null;
}
