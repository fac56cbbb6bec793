const CHUNK_LENGTH = 64 * 1024;

/** The text of `JSON.stringify`, a list item at a time. */
function* jsonPieces(value: unknown, depth: number): Generator<string> {
  if (depth === 0 || typeof value !== 'object' || value === null) {
    yield JSON.stringify(value);
    return;
  }
  const isList = Array.isArray(value);
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  yield isList ? '[' : '{';
  for (const [at, [key, item]] of entries.entries()) {
    yield (at > 0 ? ',' : '') + (isList ? '' : `${JSON.stringify(key)}:`);
    yield* jsonPieces(item, depth - 1);
  }
  yield isList ? ']' : '}';
}

/** Every release of a project is some 15 MB of JSON, and as one string it takes ten times that. */
export function jsonStream(value: unknown): ReadableStream<Uint8Array> {
  const pieces = jsonPieces(value, 2);
  return new ReadableStream({
    pull(controller) {
      let chunk = '';
      for (let next = pieces.next(); !next.done; next = pieces.next()) {
        chunk += next.value;
        if (chunk.length < CHUNK_LENGTH) continue;
        controller.enqueue(Buffer.from(chunk));
        return;
      }
      controller.enqueue(Buffer.from(chunk));
      controller.close();
    },
  });
}
