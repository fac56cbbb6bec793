import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline as connect, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { errorCode, errorMessage, orNull, UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { DamagedError } from './errors';

const FORMAT = 'etcd-skew-export';
/** New fields and collections leave this as it is. It rises only if a record changes its meaning. */
const EXPORT_VERSION = 1;
const CHUNK_LENGTH = 2 ** 16;

const firstLineSchema = z.object({
  format: z.literal(FORMAT),
  version: z.int(),
  /** The id of the file's last snapshot. Release 0.1.0 did not write it. */
  newest: z.string().optional(),
});
const snapshotLineSchema = z.object({
  type: z.literal('snapshot'),
  header: z.object({ id: z.string() }),
});
const lastLineSchema = z.strictObject({ sha256: z.string() });

async function syncFolder(folder: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

/** Writes a draft, syncs it and renames it, so that no failure or power cut harms an earlier file. */
async function replaceFile(
  path: string,
  write: (output: Writable) => Promise<void>,
): Promise<void> {
  if ((await stat(path).catch(() => null))?.isFile() === false)
    throw new Error('it is not an ordinary file');
  const file = await realpath(path).catch(() => path);
  const draft = `${file}.${process.pid}.part`;
  try {
    await write(createWriteStream(draft, { flush: true }));
    await rename(draft, file);
    await syncFolder(dirname(file));
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
  }
}

/** One JSON record a line, between a line that names the format and one with a hash of the rest. */
export async function writeExportFile(
  file: string,
  records: AsyncIterable<object>,
  newest?: string,
): Promise<void> {
  async function* chunks(): AsyncGenerator<string> {
    const hash = createHash('sha256');
    let chunk = `${JSON.stringify({ format: FORMAT, version: EXPORT_VERSION, newest })}\n`;
    for await (const record of records) {
      chunk += `${JSON.stringify(record)}\n`;
      if (chunk.length < CHUNK_LENGTH) continue;
      hash.update(chunk);
      yield chunk;
      chunk = '';
    }
    yield `${chunk}${JSON.stringify({ sha256: hash.update(chunk).digest('hex') })}\n`;
  }

  try {
    await replaceFile(file, (output) =>
      file.endsWith('.gz') ? pipeline(chunks, createGzip(), output) : pipeline(chunks, output),
    );
  } catch (error) {
    if (error instanceof DamagedError) throw error;
    throw new UserError(
      `Cannot write ${file}: ${errorCode(error) === 'ENOENT' ? 'its folder does not exist' : errorMessage(error)}`,
    );
  }
}

async function* linesOf(file: string): AsyncGenerator<string> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(2), 0, 2, 0).finally(() => handle.close());
  const raw = createReadStream(file);
  const bytes =
    buffer.readUInt16BE() === 0x1f8b ? connect(raw, createGunzip(), () => undefined) : raw;
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of bytes as AsyncIterable<Buffer>) {
    const [first = '', ...others] = decoder.decode(chunk, { stream: true }).split('\n');
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? '';
    if (rest.length > LIMITS.exportLineBytes) throw new Error('a line is too long');
    yield* lines;
  }
  if (rest !== '') yield rest;
}

const parseJson = (line: string): unknown => orNull((): unknown => JSON.parse(line));

/** The id of an export's last snapshot, from its first line. Null if there is no such line to read. */
export async function newestInExport(file: string): Promise<string | null> {
  try {
    for await (const line of linesOf(file))
      return firstLineSchema.parse(parseJson(line)).newest ?? null;
  } catch {
    // The file is missing or is no export, so it has no snapshot to offer.
  }
  return null;
}

async function* verifiedRecords(file: string): AsyncGenerator {
  const hash = createHash('sha256');
  let number = 0;
  let stated: string | undefined;
  for await (const line of linesOf(file)) {
    const text = line.trimEnd();
    if (stated !== undefined && text === '') continue;
    const record = parseJson(text);
    if (++number === 1) {
      const version = firstLineSchema.safeParse(record).data?.version;
      if (version === undefined) throw new Error('it is not an etcd-skew export');
      if (version !== EXPORT_VERSION)
        throw new Error(`it has format version ${version}, from a newer etcd-skew`);
    } else if (record === null || stated !== undefined)
      throw new Error(`it is damaged at line ${number}`);

    stated = lastLineSchema.safeParse(record).data?.sha256;
    if (stated !== undefined) continue;
    hash.update(`${text}\n`);
    if (number > 1) yield record;
  }
  if (stated === undefined) throw new Error(number === 0 ? 'it is empty' : 'it is cut short');
  if (stated !== hash.digest('hex')) throw new Error('it is damaged: its checksum does not match');
}

/** What replacing a file would lose. */
export interface Loss {
  /** The file's snapshots that are not among those kept, as far as it can be read. */
  lacked: string[];
  /** Why the file does not load, if it does not. */
  fault: string | null;
  /** Whether the part that cannot be read may have more. */
  isUnsure: boolean;
}

/** Reads the whole file, and compares its snapshots with the ids of those that are kept. */
export async function lossInReplacing(file: string, kept: readonly string[]): Promise<Loss> {
  const stats = await stat(file).catch(() => null);
  if (!stats?.isFile()) return { lacked: [], fault: null, isUnsure: false };
  const known = new Set(kept);
  const lacked: string[] = [];
  try {
    for await (const record of verifiedRecords(file)) {
      const id = snapshotLineSchema.safeParse(record).data?.header.id;
      if (id !== undefined && !known.has(id)) lacked.push(id);
    }
    return { lacked, fault: null, isUnsure: false };
  } catch (error) {
    // Snapshots form one chain, so whoever has the last has them all.
    const isKept = stats.size === 0 || known.has((await newestInExport(file)) ?? '');
    return { lacked: isKept ? [] : lacked, fault: errorMessage(error), isUnsure: !isKept };
  }
}

export const refusedImport = (file: string, reason: string): UserError =>
  new UserError(`Cannot import ${file}: ${reason}. Nothing was changed.`);

/** The checksum is only known to hold once the iteration has ended. */
export async function* readExportFile(file: string): AsyncGenerator {
  try {
    yield* verifiedRecords(file);
  } catch (error) {
    throw refusedImport(file, errorCode(error) === 'ENOENT' ? 'no such file' : errorMessage(error));
  }
}
