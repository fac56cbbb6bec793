import type { ServerResponse } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SourceError } from '@/lib/sources/http/errors';
import { type Fault, REDIRECT_SIGNATURE } from '@/test/support/registry';
import { HTML_PAGE } from '@/test/support/registry-faults';
import { connect, readFound, registryFixtures } from '@/test/support/registry-fixture';
import { errorAnswer, listen, send } from '@/test/support/registry-http';

const setUp = registryFixtures(onTestFinished);
const found = { state: 'found' };
const redirectTo = (location: string): Fault => ({ status: 307, headers: { location } });
const times = <T>(count: number, start: () => Promise<T>) =>
  Promise.allSettled(Array.from({ length: count }, start));

describe.each([
  ['the tag', /manifests\/v1/],
  ['a child', /manifests\/sha256/],
  ['a config', /blobs/],
])('a fault in %s', (_, match) => {
  it.each<[string, Fault]>([
    ['answered 401', 401],
    ['answered 403', 403],
    ['answered 429', 429],
    ['answered 500', 500],
    ['HTML page', 'html'],
    ['404', { ...HTML_PAGE, status: 404 }],
    ['cut off', 'cut-off'],
    ['could not reach', 'reset'],
  ])('is an error that says "%s" and hides the signed URL', async (message, fault) => {
    const { server, read } = await setUp({ redirects: true });
    server.fail(fault, new RegExp(`^/storage.*${match.source}`));
    const error = await read().catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(SourceError);
    expect(String(error)).toContain(message);
    expect(String(error)).not.toContain(REDIRECT_SIGNATURE);
  });
});

describe('retries', () => {
  it.each<Fault>([408, 429, 500, 503, 'reset', 'cut-off'])('outlast two of %s', async (fault) => {
    const { server, read } = await setUp();
    server.fail(fault, /v1/, 2);
    expect(await read()).toMatchObject(found);
  });

  it.each([
    [500, 3],
    [403, 1],
  ])('ask a registry that answers %d %d times', async (status, tries) => {
    const { server, read } = await setUp();
    server.fail(status);
    await expect(read()).rejects.toThrow(SourceError);
    expect(server.requests).toHaveLength(tries);
  });

  it('go on after a short Retry-After', async () => {
    const { server, read } = await setUp();
    server.fail({ status: 429, headers: { 'retry-after': '1' } }, /v1/, 1);
    expect(await read()).toMatchObject(found);
  });

  it.each(['3600', 'Fri, 01 Jan 2100 00:00:00 GMT'])(
    'stop for good at Retry-After %s',
    async (wait) => {
      const { server, read } = await setUp();
      server.fail({ status: 429, headers: { 'retry-after': wait } }, /v1/, 1);
      await expect(read()).rejects.toThrow('asked for a pause');
      await expect(read()).rejects.toThrow('asked for a pause');
      expect(server.requests).toHaveLength(1);
    },
  );

  it.each([false, true])(
    'stop for good when 429 outlasts them (redirects: %s)',
    async (redirects) => {
      const { server, read } = await setUp({ redirects });
      server.fail(429, redirects ? /^\/storage/ : /^/);
      const outcomes = await times(100, () => read());
      expect(outcomes.every(({ status }) => status === 'rejected')).toBe(true);
      expect(server.requests).toHaveLength(redirects ? 6 : 3);
    },
  );

  it.each(['hang', 'drip'] as const)('time out on a server that does %s', async (fault) => {
    const { server, read } = await setUp({}, { timeoutMs: 100 });
    server.fail(fault);
    await expect(read()).rejects.toThrow('timed out after 0.1 s');
  });
});

describe('an unreachable host', () => {
  it('fails the remaining images without asking', async () => {
    const { server, read } = await setUp();
    server.fail('reset');
    const outcomes = await times(300, () => read());
    expect(outcomes.every(({ status }) => status === 'rejected')).toBe(true);
    expect(server.requests.length).toBeLessThan(30);
  });

  it('is named with the cause', async () => {
    const { server, read } = await setUp();
    await server.close();
    await expect(read()).rejects.toThrow(/could not reach 127\.0\.0\.1:\d+: .*ECONNREFUSED/);
  });

  it('is not assumed from one dead path', async () => {
    const { server, read } = await setUp();
    await read();
    server.fail('reset', /dead/);
    await expect(read('dead')).rejects.toThrow('could not reach');
    expect(await read()).toMatchObject(found);
  });
});

describe('redirects', () => {
  it('end at a limit', async () => {
    const { server, read } = await setUp();
    server.fail(redirectTo('/again'));
    await expect(read()).rejects.toThrow('limit of 8 redirects');
  });

  it.each([
    ['', 'without a usable address'],
    ['http://', 'without a usable address'],
    ['ftp://127.0.0.1/', 'not an HTTP address'],
    ['http://storage.invalid/', 'only loopback is contacted when offline'],
  ])('to %j are refused', async (location, message) => {
    const { server, read } = await setUp();
    server.fail(redirectTo(location));
    await expect(read()).rejects.toThrow(message);
  });
});

describe('addresses', () => {
  it('keeps a source that is not mirrored off loopback', async () => {
    const { server } = await setUp();
    const location = { kind: 'url', url: server.url, credentials: null, mirrored: false } as const;
    const registry = connect(server.url, { location, offline: false });
    await expect(readFound(registry, 'v1')).rejects.toThrow('it is a loopback address');
    expect(server.requests).toEqual([]);
  });

  it('reaches a mirror by name', async () => {
    const { server, image } = await setUp();
    const registry = connect(server.url.replace('127.0.0.1', 'localhost'));
    onTestFinished(() => registry.close());
    expect(await readFound(registry, 'v1')).toMatchObject({ digest: image.digest });
  });

  it("takes a mirror's path as a namespace", async () => {
    const { server, image } = await setUp({ auth: { kind: 'token' } });
    await server.push('cache/k8s/etcd', 'v2', image);
    const registry = connect(`${server.url}/cache/k8s/`);
    onTestFinished(() => registry.close());
    expect(await readFound(registry, 'v2')).toMatchObject({ digest: image.digest });
  });
});

it('has eight requests in flight at most, on connections that it keeps', async () => {
  const waiting: ServerResponse[] = [];
  const sockets = new Set<unknown>();
  const server = await listen((request, response) => {
    sockets.add(request.socket);
    if (waiting.push(response) < 8) return;
    for (const held of waiting.splice(0)) send(held, errorAnswer(404, 'MANIFEST_UNKNOWN'));
  });
  const registry = connect(server.url);
  await times(80, () => registry.peekManifest('etcd', 'v1'));
  await Promise.all([registry.close(), server.close()]);
  expect(sockets.size).toBeLessThanOrEqual(16);
});

it.each([
  ['docker.io', 1],
  ['registry.k8s.io', 8],
])('lets %s read %d of many images at once', async (host, width) => {
  const { registry } = await setUp({}, { host });
  const widths: number[] = [];
  let reading = 0;
  await times(80, () =>
    registry.inTurn(async () => {
      widths.push(++reading);
      await registry.findManifest('etcd', 'v1');
      reading -= 1;
    }),
  );
  expect(widths.slice(0, 8)).toEqual(Array(8).fill(1));
  expect(Math.max(...widths)).toBe(width);
});

it('passes each warning on once', async () => {
  const warnings: string[] = [];
  const { read } = await setUp(
    { headers: { warning: '299 - "This registry is moving"' } },
    { onWarning: (text) => warnings.push(text) },
  );
  await read();
  expect(warnings).toEqual(['This registry is moving']);
});

it.each<Fault>(['hang', 'drip', { status: 429, headers: { 'retry-after': '30' } }])(
  'stops when its signal aborts during %j',
  async (fault) => {
    const controller = new AbortController();
    const { server, read } = await setUp({}, { signal: controller.signal });
    server.fail(fault);
    const reading = read();
    await vi.waitUntil(() => server.requests.length > 0);
    controller.abort();
    await expect(reading).rejects.toThrow('cancelled');
    await expect(read()).rejects.toThrow('cancelled');
    expect(server.requests).toHaveLength(1);
  },
);
