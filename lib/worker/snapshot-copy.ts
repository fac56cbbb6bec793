// A snapshot in a file of its own, which is far quicker to read than a database or a site.
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { remembered } from '@/lib/domain/collections';
import { orNull } from '@/lib/domain/errors';
import type { Snapshot } from '@/lib/domain/facts';
import { pack, unpack, type Packed } from '@/lib/domain/packed';
import type { SourceHealth } from '@/lib/domain/source';
import { CODE_VERSION } from '@/lib/ingest/bundled-facts';

export interface SnapshotCopy {
  snapshot: Snapshot;
  sources: SourceHealth[];
}

/** Each run leaves its snapshot here, for the commands that open no database. */
export const lastRunFile = (dataDir: string): string => join(dataDir, 'last-run.cache');

const SEAL_LENGTH = 64;

/** With the code's version and a `key` in it, a file that is out of date fails the same check as a damaged one. */
const sealOf = (key: string, content: string | Buffer): string =>
  createHash('sha256').update(CODE_VERSION).update(key).update(content).digest('hex');

/** Most writes change only the sources' health, so a snapshot is packed once. */
const packed = new WeakMap<Snapshot, Packed<Snapshot>>();

/** Null if the file is missing or damaged, or was written under another key. */
export const readCopy = (file: string, key = ''): SnapshotCopy | null =>
  orNull(() => {
    const bytes = readFileSync(file);
    const content = bytes.subarray(SEAL_LENGTH);
    if (bytes.toString('latin1', 0, SEAL_LENGTH) !== sealOf(key, content)) return null;
    const [rest = '', text = ''] = content.toString().split('\n');
    const snapshot = unpack<Snapshot>(text);
    packed.set(snapshot, text);
    return { ...(JSON.parse(rest) as Omit<SnapshotCopy, 'snapshot'>), snapshot };
  });

/** It is only a copy, so failing to write it is no error. The old one stays until the new is whole. */
export function writeCopy(file: string, { snapshot, ...rest }: SnapshotCopy, key = ''): void {
  const content = `${JSON.stringify(rest)}\n${remembered(packed, snapshot, () => pack(snapshot))}`;
  const draft = `${file}.${process.pid}`;
  orNull(() => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(draft, sealOf(key, content) + content, { mode: 0o600 });
    renameSync(draft, file);
  });
  orNull(() => rmSync(draft));
}
