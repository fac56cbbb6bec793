import { createReadStream, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { SeenCluster } from '@/lib/domain/cluster';
import { compareText } from '@/lib/domain/collections';
import { errorCode, UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { printable } from '@/lib/domain/wording';
import { say } from '@/lib/cli/output';
import { hasSilentNode, isFleet, type Entry } from '@/lib/outputs/fleet';
import { checkOutputSize } from '@/lib/outputs/read-output';
import {
  clustersInFile,
  clustersInFiles,
  readSaved,
  type SavedFile,
} from '@/lib/outputs/saved-files';

const SYSTEM_ERRORS: Readonly<Record<string, string>> = {
  ENOENT: 'There is no such file or folder.',
  ENOTDIR: 'There is no such file or folder.',
  EACCES: 'Permission to read it is denied.',
};

/** What the user can mend, in words. Any other error is a fault here, and is thrown on. */
function unreadable(name: string, error: unknown): SavedFile {
  if (error instanceof UserError) return { name, kind: 'unreadable', reason: error.message };
  const code = errorCode(error);
  if (code === null) throw error;
  const reason = SYSTEM_ERRORS[code] ?? `It could not be read (${code}).`;
  return { name, kind: 'unreadable', reason };
}

/** A pipe has no size to check beforehand, so it is counted as it comes. */
async function readStream(name: string, stream: AsyncIterable<Buffer>): Promise<SavedFile> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    checkOutputSize((size += chunk.length));
    chunks.push(chunk);
  }
  return readSaved(name, Buffer.concat(chunks));
}

function readFile(path: string): SavedFile {
  try {
    checkOutputSize(statSync(path).size);
    return readSaved(printable(path), readFileSync(path));
  } catch (error) {
    return unreadable(printable(path), error);
  }
}

/** A file is a path until all is listed, so that a folder past the limit is refused before any is read. */
interface Folder<File = SavedFile> {
  name: string;
  files: File[];
  folders: Folder<File>[];
}
type Listing = Folder<string | SavedFile>;

const skip = (name: string, reason: string): void => say(`etcd-skew: skipped ${name}: ${reason}`);

/** Links are followed, except back to a folder that is being listed. */
function listFolder(path: string, above: readonly string[], count: { entries: number }): Listing {
  const folder: Listing = {
    name: printable(path).replace(/(?<=.)\/$/, ''),
    files: [],
    folders: [],
  };
  const [entries, inside] = [readdirSync(path).sort(compareText), [...above, realpathSync(path)]];
  count.entries += entries.length;
  for (const entry of entries) {
    if (count.entries > LIMITS.folderFiles) break;
    const child = join(path, entry);
    const name = printable(child);
    if (entry.startsWith('.')) {
      skip(name, 'It is hidden.');
      continue;
    }
    try {
      const stats = statSync(child);
      if (stats.isFile()) folder.files.push(child);
      else if (!stats.isDirectory()) throw new UserError('It is no file or folder.');
      else if (inside.includes(realpathSync(child))) skip(name, 'It links to a folder above it.');
      else folder.folders.push(listFolder(child, inside, count));
    } catch (error) {
      folder.files.push(unreadable(name, error));
    }
  }
  return folder;
}

const readFiles = ({ name, files, folders }: Listing): Folder => ({
  name,
  files: files.map((file) => (typeof file === 'string' ? readFile(file) : file)),
  folders: folders.map(readFiles),
});

/** An empty folder may be one node's, whose output was never saved. */
const filesUnder = ({ name, files, folders }: Folder): SavedFile[] =>
  files.length + folders.length === 0
    ? [{ name, kind: 'unreadable', reason: 'It is empty.' }]
    : [...files, ...folders.flatMap(filesUnder)];

const isOutput = ({ kind }: SavedFile): boolean => kind === 'output';

const entryOf = (path: string, files: readonly SavedFile[]): Entry => ({
  path,
  sightings: files.flatMap((file) => (file.kind === 'output' ? file.sightings : [])),
});

const entriesOf = ({ files, folders }: Folder): Entry[] => [
  ...files.map((file) => entryOf(file.name, [file])),
  ...folders.map((folder) => entryOf(folder.name, filesUnder(folder))),
];

/** A folder's files are one cluster. One that shows several, or has no output of its own, holds one in each entry. */
function folderClusters(folder: Folder, isGiven = false): SeenCluster[] {
  const { name, files, folders } = folder;
  const all = filesUnder(folder);
  if (all[0]?.name === name) return all.flatMap(clustersInFile);
  if (folders.length === 0 || files.some(isOutput) || !(isGiven || all.some(isOutput))) {
    const entries = entriesOf(folder);
    if (!isFleet(name, entries)) return clustersInFiles(name, all, hasSilentNode(entries));
    say(`etcd-skew: ${name} seems to hold several clusters, so each entry is read as one.`);
  }
  for (const file of files) if (file.kind === 'unrelated') skip(file.name, file.reason);
  return [
    ...files.filter(({ kind }) => kind !== 'unrelated').flatMap(clustersInFile),
    ...folders.flatMap((each) => folderClusters(each)),
  ];
}

function readFolder(path: string): SeenCluster[] {
  const count = { entries: 0 };
  const listing = listFolder(path, [], count);
  if (count.entries > LIMITS.folderFiles)
    throw new UserError(`It holds more than ${LIMITS.folderFiles} files, which is the limit.`);
  return folderClusters(readFiles(listing), true);
}

/** The clusters in a file, a folder, or standard input for `-`. What cannot be read is one, with its cause. */
export async function readInput(input: string): Promise<SeenCluster[]> {
  const name = input === '-' ? 'standard input' : printable(input);
  try {
    if (input === '-') return clustersInFile(await readStream(name, process.stdin));
    const stats = statSync(input);
    if (stats.isDirectory()) return readFolder(input);
    return clustersInFile(
      stats.isFile() ? readFile(input) : await readStream(name, createReadStream(input)),
    );
  } catch (error) {
    return clustersInFile(unreadable(name, error));
  }
}
