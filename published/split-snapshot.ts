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

/** Larger pieces compress better and take fewer requests, but make a change cost more. */
const MOST_FACTS = 120;

/** Snapshots share the objects of their equal facts, so each is hashed once. */
const hashes = new WeakMap<object, Hashes>();

type Hashes = Record<'ofKey' | 'ofFact', string>;

/** Cuts before the fact whose key has the lowest hash, so a new fact seldom moves a cut. */
function cut<T extends Hashes>(facts: T[]): T[][] {
  if (facts.length <= MOST_FACTS) return facts.length > 0 ? [facts] : [];
  // No piece is cut off so small that it is not worth a request.
  const inner = facts.slice(MOST_FACTS / 3, -MOST_FACTS / 3);
  const at = facts.indexOf(inner.reduce((low, each) => (each.ofKey < low.ofKey ? each : low)));
  return [...cut(facts.slice(0, at)), ...cut(facts.slice(at))];
}

function piecesOf<C extends Collection>(collection: C, facts: Items[C][]): Piece[] {
  const hashed = facts.map((fact) => ({
    fact,
    ...remembered(hashes, fact, () => ({
      ofKey: hashOf(FACT_KEYS[collection](fact)),
      ofFact: hashOf(fact),
    })),
  }));
  return cut(hashed).map((piece) => ({
    name: hashOf([collection, piece.map(({ ofFact }) => ofFact)]).slice(0, 20),
    collection,
    facts: piece.map(({ fact }) => fact),
  }));
}

/** The pieces that the site lacks, and then the snapshot's own list of its pieces. */
export function* splitSnapshot(
  snapshot: Snapshot,
  projects: string[],
  isWritten: (path: string) => boolean,
): Generator<SiteFile> {
  const pieces = COLLECTIONS.flatMap((name) => piecesOf(name, snapshot[name]));
  for (const piece of pieces) {
    const path = SITE_FILES.piece(piece.name);
    if (!isWritten(path)) yield { path, content: gzipSync(pack(piece)) };
  }
  const header = snapshotHeaderSchema.parse(snapshot);
  const contents: Contents = { header, projects, pieces: pieces.map(({ name }) => name) };
  yield { path: SITE_FILES.contents(snapshot.id), content: gzipSync(pack(contents)) };
}
