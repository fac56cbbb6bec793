import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { remembered } from '@/lib/domain/collections';
import type { TestImage } from './images';
import { isOnPath, skipsWithout } from './programs';
import { digestOf } from './registry-layers';

export interface DockerRegistry {
  url: string;
  push(repository: string, tag: string, image: TestImage): Promise<void>;
  close(): Promise<void>;
}

const PROGRAMS = ['docker-registry', 'skopeo'];

export const skipsDockerRegistry: boolean = skipsWithout(...PROGRAMS);

/** Runs the reference registry on a free loopback port, with its data in a temporary folder. */
export async function startDockerRegistry(): Promise<DockerRegistry> {
  if (!PROGRAMS.every(isOnPath)) throw new Error('Install docker-registry and skopeo to run this');
  const folder = await mkdtemp(join(tmpdir(), 'etcd-skew-registry-'));
  const configPath = join(folder, 'config.yml');
  await writeFile(configPath, JSON.stringify(configFor(folder)));

  const server = spawn('docker-registry', ['serve', configPath], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(server, 'exit');
  async function close(): Promise<void> {
    server.kill();
    await exited;
    await rm(folder, { recursive: true, force: true });
  }

  try {
    const url = `http://${await announcedAddress(server.stderr)}`;
    return { url, close, push: pusherTo(url) };
  } catch (error) {
    await close();
    throw error;
  }
}

const configFor = (folder: string): object => ({
  version: '0.1',
  log: { level: 'info', accesslog: { disabled: true } },
  storage: { filesystem: { rootdirectory: join(folder, 'data') } },
  http: { addr: '127.0.0.1:0' },
  compatibility: { schema1: { enabled: true } },
});

function announcedAddress(log: Readable): Promise<string> {
  return new Promise((resolve, reject) => {
    let text = '';
    log.on('end', () => reject(new Error(`docker-registry did not start: ${text}`)));
    log.on('data', function scan(chunk: Buffer) {
      text += chunk.toString();
      const address = /listening on (127\.0\.0\.1:\d+)\D/.exec(text)?.[1];
      if (!address) return;
      log.off('data', scan).resume();
      resolve(address);
    });
  });
}

function pusherTo(url: string): DockerRegistry['push'] {
  const uploads = new Map<string, Promise<void>>();

  async function upload(repository: string, bytes: Buffer): Promise<void> {
    const started = await call('POST', `${url}/v2/${repository}/blobs/uploads/`);
    const target = new URL(started.get('location') ?? '', url);
    target.searchParams.set('digest', digestOf(bytes));
    await call('PUT', target.href, { type: 'application/octet-stream', bytes });
  }

  function uploadOnce(repository: string, bytes: Buffer): Promise<void> {
    return remembered(uploads, `${repository}@${digestOf(bytes)}`, () => upload(repository, bytes));
  }

  return async function push(repository, tag, image) {
    await Promise.all([
      ...image.blobs.map((bytes) => uploadOnce(repository, bytes)),
      ...image.children.map((child) =>
        remembered(uploads, `${repository}@${child.digest}`, () =>
          push(repository, child.digest, child),
        ),
      ),
    ]);
    const manifest = { type: image.mediaType, bytes: image.manifest };
    await call('PUT', `${url}/v2/${repository}/manifests/${tag}`, manifest);
  };
}

async function call(
  method: string,
  url: string,
  content?: { type: string; bytes: Buffer },
): Promise<Headers> {
  const response = await fetch(url, {
    method,
    ...(content && {
      headers: { 'content-type': content.type },
      body: new Uint8Array(content.bytes),
    }),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${url} answered ${response.status}: ${text}`);
  return response.headers;
}
