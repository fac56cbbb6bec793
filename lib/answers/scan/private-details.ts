import type { SeenCluster } from '@/lib/domain/cluster';
import { UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { withQuery } from '@/lib/domain/links';
import { fitsInAddress, writeClusters } from './address';

/** What stays in the browser of a cluster, while its versions go into the address. */
export interface PrivateDetails {
  name: string;
  /** By the names that the address gives the members. */
  members: Record<string, string>;
  caveats: string[];
}

/** Room for the host, a snapshot's prefix and the other parameters. */
const ADDRESS_ROOM = 600;

/** Splits what the browser has read into the versions that it sends and the names that it keeps. */
export function splitPrivate(seen: readonly SeenCluster[]): {
  clusters: string;
  names: PrivateDetails[];
} {
  const clusters = writeClusters(seen);
  const { length } = withQuery('', { clusters });
  if (!fitsInAddress(seen) || length > LIMITS.urlLength - ADDRESS_ROOM)
    throw new UserError(
      `The versions of these ${seen.length} clusters do not fit in an address. Give fewer at a time, or run "etcd-skew scan" on the files.`,
    );
  const names = seen.map(({ name, members, problem, caveats }) => ({
    name,
    members: Object.fromEntries(members.map((member, at) => [`member ${at + 1}`, member.name])),
    caveats: problem === null ? caveats : [problem, ...caveats],
  }));
  return { clusters, names };
}
