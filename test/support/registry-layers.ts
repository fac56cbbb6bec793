import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { type Header, pack } from 'tar-stream';

/** By path, in archive order. A string is a file's content; a path that ends in `/` is a folder. */
export type LayerFiles = Record<
  string,
  string | Buffer | { symlink: string } | { hardlink: string }
>;

export type Compression = 'gzip' | 'zstd' | 'none';

export interface TestLayer {
  bytes: Buffer;
  /** The digest of the unpacked archive, where it is known. */
  diffId?: string;
  /** Overrides what the manifest says of the layer. */
  descriptor?: { mediaType?: string; size?: number; urls?: string[] };
}

const ZSTD_BLOCK_BYTES = 128 * 1024;

export const sha256 = (bytes: Buffer | string): string =>
  createHash('sha256').update(bytes).digest('hex');

export const digestOf = (bytes: Buffer | string): string => `sha256:${sha256(bytes)}`;

export async function buildTar(files: LayerFiles): Promise<Buffer> {
  const archive = pack();
  for (const [path, file] of Object.entries(files)) {
    const header = { name: path.replace(/^\//, ''), mode: 0o755, mtime: new Date(0) };
    if (path.endsWith('/')) archive.entry({ ...header, type: 'directory' });
    else if (typeof file === 'string' || Buffer.isBuffer(file)) archive.entry(header, file);
    else archive.entry({ ...header, ...linkHeader(file) });
  }
  archive.finalize();
  const chunks: Buffer[] = [];
  for await (const chunk of archive) chunks.push(chunk as Buffer);
  return Buffer.concat(chunks);
}

const linkHeader = (link: { symlink: string } | { hardlink: string }): Partial<Header> =>
  'symlink' in link
    ? { type: 'symlink', linkname: link.symlink }
    : { type: 'link', linkname: link.hardlink };

export async function buildLayer(
  files: LayerFiles,
  compression: Compression = 'gzip',
): Promise<TestLayer> {
  const tar = await buildTar(files);
  const compress = { gzip: gzipSync, zstd: zstdFrame, none: (bytes: Buffer) => bytes }[compression];
  return { bytes: compress(tar), diffId: digestOf(tar) };
}

/** A valid frame of stored blocks, since Node 20 cannot compress with zstd. */
export function zstdFrame(content: Buffer, windowLog = 17): Buffer {
  const parts: Buffer[] = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3])];
  for (let at = 0; at === 0 || at < content.length; at += ZSTD_BLOCK_BYTES) {
    const block = content.subarray(at, at + ZSTD_BLOCK_BYTES);
    const isLast = at + block.length === content.length;
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(isLast), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}
