// Writes a snapshot's data as pieces that are named for their content, so that snapshots share all
// the pieces in which they agree. join-snapshot.ts reads them.
import { gzipSync } from 'node:zlib';
import { pack } from '@/lib/domain/packed';
import { remembered } from '@/lib/domain/collections';
import { COLLECTIONS, FACT_KEYS } from '@/lib/domain/fact-keys';
import {
  snapshotHeaderSchema,
  type Collection,
  type Items,
  type Snapshot,
} from '@/lib/domain/facts';
import { hashOf } from '@/lib/domain/hash';
import { SITE_FILES, type SiteFile } from '@/lib/domain/site-files';
import type { Contents, Piece } from './join-snapshot';

/** On average. Larger pieces compress better and take fewer requests, but a change costs more. */
const FACTS_IN_PIECE = 256;

/** Snapshots share the objects of their equal facts, so each is hashed once. */
const marks = new WeakMap<object, { hash: string; isLast: boolean }>();

/** A fact's key alone says if a piece ends with it, so adding a fact moves no other to another piece. */
function* piecesOf<C extends Collection>(collection: C, all: Items[C][]): Generator<Piece> {
  let facts: Items[C][] = [];
  let hashes: string[] = [];
  for (const fact of all) {
    const { hash, isLast } = remembered(marks, fact, () => ({
      hash: hashOf(fact),
      isLast: parseInt(hashOf(FACT_KEYS[collection](fact)).slice(0, 8), 16) % FACTS_IN_PIECE === 0,
    }));
    facts.push(fact);
    hashes.push(hash);
    if (!isLast && fact !== all.at(-1)) continue;
    yield { name: hashOf([collection, hashes]).slice(0, 20), collection, facts };
    [facts, hashes] = [[], []];
  }
}

/** The pieces that the site lacks, and then the snapshot's own list of its pieces. */
export function* splitSnapshot(
  snapshot: Snapshot,
  projects: string[],
  isWritten: (path: string) => boolean,
): Generator<SiteFile> {
  const pieces = COLLECTIONS.flatMap((name) => [...piecesOf(name, snapshot[name])]);
  for (const piece of pieces) {
    const path = SITE_FILES.piece(piece.name);
    if (!isWritten(path)) yield { path, content: gzipSync(pack(piece)) };
  }
  const header = snapshotHeaderSchema.parse(snapshot);
  const contents: Contents = { header, projects, pieces: pieces.map(({ name }) => name) };
  yield { path: SITE_FILES.contents(snapshot.id), content: gzipSync(pack(contents)) };
}
