import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { pipeline as connect } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { errorCode, errorMessage, UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';

const FORMAT = 'etcd-skew-export';
export const EXPORT_VERSION = 1;

const firstLineSchema = z.object({ format: z.literal(FORMAT), version: z.int() });
const lastLineSchema = z.strictObject({ sha256: z.string() });

/** One JSON record a line, between a line that names the format and one with a hash of the rest. */
export async function writeExportFile(file: string, records: AsyncIterable<object>): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    const hash = createHash('sha256');
    const hashed = (record: object): string => {
      const line = `${JSON.stringify(record)}\n`;
      hash.update(line);
      return line;
    };
    yield hashed({ format: FORMAT, version: EXPORT_VERSION });
    for await (const record of records) yield hashed(record);
    yield `${JSON.stringify({ sha256: hash.digest('hex') })}\n`;
  }

  // A failed export must not replace an earlier good one.
  const draft = `${file}.${process.pid}.part`;
  try {
    const output = createWriteStream(draft);
    await (file.endsWith('.gz') ? pipeline(lines, createGzip(), output) : pipeline(lines, output));
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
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

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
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
    } else if (record === undefined || stated !== undefined)
      throw new Error(`it is damaged at line ${number}`);

    stated = lastLineSchema.safeParse(record).data?.sha256;
    if (stated !== undefined) continue;
    hash.update(`${text}\n`);
    if (number > 1) yield record;
  }
  if (stated === undefined) throw new Error(number === 0 ? 'it is empty' : 'it is cut short');
  if (stated !== hash.digest('hex')) throw new Error('it is damaged: its checksum does not match');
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
