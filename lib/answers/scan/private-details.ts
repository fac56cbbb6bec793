import type { SeenCluster } from '@/lib/domain/cluster';
import { UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { withQuery } from '@/lib/domain/links';
import { printable } from '@/lib/domain/wording';
import { checkOutputSize, readOutput } from '@/lib/outputs/read-output';
import {
  checkAnyRead,
  clustersInFile,
  clustersInFiles,
  readSaved,
  type SavedFile,
} from '@/lib/outputs/saved-files';
import { fitsInAddress, writeClusters } from './address';

/** A dropped file, or pasted text in a `File` of its own. */
export type OutputFile = Pick<File, 'name' | 'size' | 'arrayBuffer'>;

/** What stays in the browser of a cluster, while its versions go into the address. */
export interface PrivateDetails {
  name: string;
  /** By the names that the address gives the members. */
  members: Record<string, string>;
  caveats: string[];
}

async function readFile(file: OutputFile): Promise<SavedFile> {
  const name = printable(file.name);
  try {
    checkOutputSize(file.size);
    const bytes = await file.arrayBuffer().catch(() => {
      throw new UserError('It could not be opened. If it is a folder, give the files in it.');
    });
    return readSaved(name, new Uint8Array(bytes));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { name, kind: 'unreadable', reason: error.message };
  }
}

/** Throws if it is output, but too large or damaged. */
export function isOutput(text: string): boolean {
  checkOutputSize(text.length);
  return readOutput(text).length > 0;
}

/** Each file is one Kubernetes cluster, unless they are given as `together`. */
export async function readFiles(
  files: readonly OutputFile[],
  together: boolean,
): Promise<SeenCluster[]> {
  const read: SavedFile[] = [];
  for (const file of files) read.push(await readFile(file));
  const clusters =
    together && read.length > 1
      ? clustersInFiles(`${read.length} files`, read)
      : read.flatMap(clustersInFile);
  checkAnyRead(clusters);
  return clusters;
}

/** Room for the host, a snapshot's prefix and the other parameters. */
const ADDRESS_ROOM = 600;

/** Parts what the browser has read into what is sent, and what it keeps. */
export function partClusters(seen: readonly SeenCluster[]): {
  clusters: string;
  kept: PrivateDetails[];
} {
  const clusters = writeClusters(seen);
  const { length } = withQuery('', { clusters });
  if (!fitsInAddress(seen) || length > LIMITS.urlLength - ADDRESS_ROOM)
    throw new UserError(
      `The versions of these ${seen.length} clusters do not fit in an address. Give fewer at a time, or run "etcd-skew scan" on the files.`,
    );
  const kept = seen.map(({ name, members, problem, caveats }) => ({
    name,
    members: Object.fromEntries(members.map((member, at) => [`member ${at + 1}`, member.name])),
    caveats: problem === null ? caveats : [problem, ...caveats],
  }));
  return { clusters, kept };
}
