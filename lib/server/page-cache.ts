import { createHash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { LRUCache } from 'lru-cache';

const CACHE_BYTES = 32 * 2 ** 20;
/** A larger body is kept compressed only. */
const PLAIN_BYTES = 2 * 2 ** 20;
const ENTRY_OVERHEAD = 2000;

export type HeaderMap = Record<string, string>;

/** A finished response, ready to be sent any number of times. */
export interface Page {
  status: number;
  headers: HeaderMap;
  etag: string;
  plain: Buffer | null;
  gzipped: Buffer | null;
}

export async function toPage(status: number, headers: HeaderMap, body: Buffer): Promise<Page> {
  const isText = /text|json|xml|javascript/.test(headers['content-type'] ?? '');
  const gzipped = isText && body.length > 1000 ? await promisify(gzip)(body) : null;
  const etag = `W/"${createHash('sha256').update(body).digest('base64url').slice(0, 22)}"`;
  return {
    status,
    headers,
    etag,
    plain: gzipped && body.length > PLAIN_BYTES ? null : body,
    gzipped,
  };
}

export async function sendPage(
  request: IncomingMessage,
  response: ServerResponse,
  page: Page,
): Promise<void> {
  const headers: HeaderMap = { ...page.headers, etag: page.etag, vary: 'accept-encoding' };
  if (page.status === 200 && request.headers['if-none-match']?.includes(page.etag.slice(2))) {
    response.writeHead(304, headers).end();
    return;
  }
  const gzipped = /\bgzip\b(?!;q=0(?![.\d]*[1-9]))/.test(request.headers['accept-encoding'] ?? '')
    ? page.gzipped
    : null;
  const body = gzipped ?? page.plain ?? (await promisify(gunzip)(page.gzipped ?? ''));
  if (gzipped) headers['content-encoding'] = 'gzip';
  headers['content-length'] = String(body.length);
  response.writeHead(page.status, headers).end(body);
}

/** Whole responses, bounded in bytes. Requests that miss together share one render. */
export class PageCache {
  private readonly rendering = new Map<string, Promise<Page>>();
  private readonly pages = new LRUCache<string, Page>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ plain, gzipped }, key) =>
      (plain?.length ?? 0) + (gzipped?.length ?? 0) + 2 * key.length + ENTRY_OVERHEAD,
  });

  get bytes(): number {
    return this.pages.calculatedSize;
  }

  async get(key: string, render: () => Promise<Page>): Promise<Page> {
    const known = this.pages.get(key) ?? this.rendering.get(key);
    if (known) return known;
    const rendering = render();
    this.rendering.set(key, rendering);
    try {
      const page = await rendering;
      // Errors are not kept, so that made-up URLs push nothing out.
      if (page.status === 200) this.pages.set(key, page);
      return page;
    } finally {
      this.rendering.delete(key);
    }
  }
}
