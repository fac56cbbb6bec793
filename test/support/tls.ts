import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect, type AddressInfo, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { temporaryFolder } from './folders';
import type { LoopbackServer } from './registry-http';

/** A reserved name with no address, so only a proxy can lead to it. */
export const PROXIED_HOST = 'source.invalid';

export interface Certificate {
  /** What a client must trust. */
  file: string;
  cert: Buffer;
  key: Buffer;
}

export function selfSignedCertificate(): Certificate {
  const folder = temporaryFolder();
  const [file, keyFile] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test'.split(' ');
  const names = `subjectAltName=IP:127.0.0.1,DNS:${PROXIED_HOST}`;
  execFileSync('openssl', [...request, '-addext', names, '-out', file, '-keyout', keyFile], {
    stdio: 'ignore',
  });
  return { file, cert: readFileSync(file), key: readFileSync(keyFile) };
}

function relay(client: Duplex, url: string): void {
  const server = connect(Number(new URL(url).port), '127.0.0.1');
  const end = (): void => [client, server].forEach((socket) => socket.destroy());
  client.on('error', end).on('close', end).pipe(server).on('error', end).pipe(client);
}

async function listening(server: Server, scheme: string): Promise<LoopbackServer> {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `${scheme}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: async () => {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}

/** The plain loopback server at `url`, over TLS. */
export const startTlsFront = (url: string, { cert, key }: Certificate): Promise<LoopbackServer> =>
  listening(
    createTlsServer({ cert, key }, (client) => relay(client, url)),
    'https',
  );

/** A proxy whose every tunnel leads to the loopback server at `url`. */
export async function startTunnel(url: string): Promise<LoopbackServer & { asked: string[] }> {
  const asked: string[] = [];
  const proxy = createHttpServer().on('connect', (request, client) => {
    asked.push(request.url ?? '');
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    relay(client, url);
  });
  return { ...(await listening(proxy, 'http')), asked };
}
