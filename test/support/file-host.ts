import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.atom': 'application/atom+xml',
};

export interface FileHost {
  /** The address of the folder, without a slash at its end. */
  url: string;
  close(): Promise<void>;
}

/** Serves a folder as GitHub Pages does: it ignores the query, and its only rewrite is `404.html`. */
export async function hostFolder(folder: string, base = '/etcd-skew'): Promise<FileHost> {
  const server = createServer((request, response) => {
    const { pathname, search } = new URL(`http://host${request.url ?? ''}`);
    const send = (status: number, file: string): void => {
      const type = TYPES[extname(file)] ?? 'application/octet-stream';
      response.writeHead(status, { 'content-type': type }).end(readFileSync(file));
    };
    if (!`${pathname}/`.startsWith(`${base}/`)) return void response.writeHead(404).end();
    try {
      const path = join(folder, decodeURIComponent(pathname.slice(base.length)));
      if (statSync(path).isFile()) return send(200, path);
      const index = join(path, 'index.html');
      statSync(index);
      if (pathname.endsWith('/')) send(200, index);
      else response.writeHead(301, { location: `${pathname}/${search}` }).end();
    } catch {
      send(404, join(folder, '404.html'));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** Follows every link, picture, script, form and feed entry of a site. Returns each address with its status. */
export async function crawl(url: string): Promise<Map<string, number>> {
  const statuses = new Map<string, number>();
  const found = new Set([`${url}/`]);
  for (const address of found) {
    const response = await fetch(address, { redirect: 'manual' });
    const text = await response.text();
    statuses.set(address.replace(url, ''), response.status);
    if (!/html|atom/.test(response.headers.get('content-type') ?? '')) continue;
    // The links between frozen pages lead through 404.html, which only a browser can follow.
    const links = address.includes('/at/')
      ? / (?:src|content(?=="http))="([^"]+)"/g
      : / (?:href|src|action|content(?=="http))="([^"]+)"/g;
    for (const [, link = ''] of text.matchAll(links)) {
      const { origin, pathname } = new URL(link.replaceAll('&amp;', '&'), address);
      if (origin === new URL(url).origin) found.add(origin + pathname);
    }
  }
  return statuses;
}
