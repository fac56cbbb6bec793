// Puts a snapshot together from the files that split-snapshot.ts wrote.
import { unpack } from '@/lib/domain/packed';
import { remembered } from '@/lib/domain/collections';
import { forEachCollection } from '@/lib/domain/fact-keys';
import type { Collection, Items, Snapshot, SnapshotHeader } from '@/lib/domain/facts';
import { SITE_FILES } from '@/lib/domain/site-files';

/** It names every piece of a snapshot, so no snapshot is read by way of another. */
export interface Contents {
  header: SnapshotHeader;
  /** The projects that the site listed when it published the snapshot. */
  projects: string[];
  pieces: string[];
}

/** Some facts of one collection that follow each other. */
export interface Piece {
  name: string;
  collection: Collection;
  facts: unknown[];
}

export interface JoinedSnapshot {
  snapshot: Snapshot;
  projects: string[];
}

/** Gzip's checksum shows a file that is damaged, and the name in it one that is in another's place. */
async function unzipped<T>(response: Response, path: string): Promise<T> {
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  const body = response.body?.pipeThrough(new DecompressionStream('gzip'));
  return unpack<T>(await new Response(body).text());
}

/** The reader gives null for a snapshot that the site lacks, and throws if it cannot read one whole. */
export function snapshotReader(
  get: (path: string) => Promise<Response>,
): (id: string) => Promise<JoinedSnapshot | null> {
  // A frozen page reads the newest snapshot too, which has mostly the same pieces.
  const known = new Map<string, Promise<Piece>>();

  async function readPiece(name: string): Promise<Piece> {
    const path = SITE_FILES.piece(name);
    try {
      const piece = await unzipped<Piece>(await get(path), path);
      if (piece.name !== name) throw new Error(`${path} holds other data`);
      return piece;
    } catch (error) {
      known.delete(name);
      throw error;
    }
  }

  return async (id) => {
    const path = SITE_FILES.contents(id);
    const response = await get(path);
    if (response.status === 404) return null;
    const { header, projects, pieces: names } = await unzipped<Contents>(response, path);
    if (header.id !== id) throw new Error(`${path} holds other data`);
    const pieces = await Promise.all(
      names.map((name) => remembered(known, name, () => readPiece(name))),
    );
    const facts = forEachCollection(<C extends Collection>(name: C) =>
      pieces.flatMap((piece) => (piece.collection === name ? (piece.facts as Items[C][]) : [])),
    );
    return { snapshot: { ...header, ...facts }, projects };
  };
}
