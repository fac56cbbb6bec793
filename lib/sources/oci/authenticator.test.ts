import { Readable } from 'node:stream';
import { describe, expect, it, onTestFinished } from 'vitest';
import { basicAuthorization } from '@/lib/domain/source';
import type { HttpRequest } from '@/lib/sources/http/transport';
import { registryFixtures } from '@/test/support/registry-fixture';
import { jsonAnswer } from '@/test/support/registry-http';
import { Authenticator } from './authenticator';

const setUp = registryFixtures(onTestFinished);
const login = { username: 'reader', password: 'hunter2' };
const credentials = { username: 'reader', secret: 'hunter2' };
const found = { state: 'found' };

describe('tokens', () => {
  it('fetches one token for many reads at once', async () => {
    const { read, countRequests } = await setUp({ auth: { kind: 'token' } });
    await Promise.all(Array.from({ length: 20 }, () => read()));
    expect(countRequests(/^\/token/)).toBe(1);
  });

  it('keeps a token for each repository', async () => {
    const { server, registry, image, read, countRequests } = await setUp({
      auth: { kind: 'token' },
    });
    await server.push('other', 'v1', image);
    await read();
    await registry.findManifest('other', 'v1');
    await read();
    expect(countRequests(/^\/token/)).toBe(2);
  });

  it('renews a token that has expired', async () => {
    const { server, read, countRequests } = await setUp({ auth: { kind: 'token' } });
    await read();
    server.expireTokens();
    await Promise.all([read(), read(), read()]);
    expect(countRequests(/^\/token/)).toBe(2);
  });

  it('calls an image not accessible, not missing, when a fresh token is turned down too', async () => {
    const { server, read, countRequests } = await setUp({ auth: { kind: 'token' } });
    server.fail(jsonAnswer(200, { access_token: 'useless' }), /^\/token/);
    await expect(read()).rejects.toThrow('401 (not accessible');
    expect(server.requests.at(-1)?.authorization).toBe('Bearer useless');
    expect(countRequests(/manifests/)).toBe(2);
  });

  it('asks for pull access when the challenge names no scope', async () => {
    const { server, read } = await setUp({ auth: { kind: 'token' } });
    const challenge = `Basic realm="x", Bearer realm="${server.url}/token"`;
    server.fail({ status: 401, headers: { 'www-authenticate': challenge } }, /manifests/, 1);
    expect(await read()).toMatchObject(found);
  });

  it.each([
    [404, 'answered 404 (not found) for the token'],
    ['html', 'HTML page'],
    [jsonAnswer(200, { token: 'two\nlines' }), 'malformed'],
    [jsonAnswer(200, { token: 'x'.repeat(70_000) }), 'limit of 65,536 bytes'],
  ] as const)(
    'fails, then recovers, when the token service misbehaves: $1',
    async (fault, message) => {
      const { server, read } = await setUp({ auth: { kind: 'token' } });
      server.fail(fault, /^\/token/);
      await expect(read()).rejects.toThrow(message);
      server.fail(null);
      expect(await read()).toMatchObject(found);
    },
  );
});

describe('credentials', () => {
  it.each(['token', 'basic'] as const)('logs in to a %s registry', async (kind) => {
    const { read } = await setUp({ auth: { kind, login } }, { credentials });
    expect(await read()).toMatchObject(found);
  });

  it.each(['token', 'basic'] as const)(
    'reports a wrong %s password without quoting it',
    async (kind) => {
      const { read } = await setUp(
        { auth: { kind, login: { ...login, password: 'other' } } },
        { credentials },
      );
      const message = await read().catch(String);
      expect(message).toContain('401');
      expect(message).not.toContain(credentials.secret);
    },
  );

  it.each([
    { kind: 'bearer', token: 'hunter2' },
    { kind: 'token', login: { username: 'token', password: 'hunter2' } },
  ] as const)('offers a secret with no user name to a $kind registry', async (auth) => {
    const { read } = await setUp({ auth }, { credentials: { username: null, secret: 'hunter2' } });
    expect(await read()).toMatchObject(found);
  });

  it('sends no authorization after a redirect to another origin', async () => {
    const { server, read } = await setUp(
      { auth: { kind: 'basic', login }, redirects: true },
      { credentials },
    );
    await read();
    const sentTo = (prefix: string) =>
      new Set(
        server.requests
          .filter(({ path }) => path.startsWith(prefix))
          .map((one) => one.authorization),
      );
    expect(sentTo('/v2')).toContain(basicAuthorization('reader', 'hunter2'));
    expect(sentTo('/storage')).toEqual(new Set([null]));
  });

  it('ignores a challenge from behind a redirect', async () => {
    const { server, read, countRequests } = await setUp({ redirects: true }, { credentials });
    const challenge = `Bearer realm="${server.url}/token"`;
    server.fail({ status: 401, headers: { 'www-authenticate': challenge } }, /^\/storage/);
    await expect(read()).rejects.toThrow('401');
    expect(countRequests(/token/)).toBe(0);
  });

  it('refuses a plain-http token service named by an https registry', async () => {
    const asked: HttpRequest[] = [];
    const url = new URL('https://registry.example/v2/etcd/manifests/v1');
    const authenticator = new Authenticator((request, read) => {
      asked.push(request);
      const header = () => 'Bearer realm="http://registry.example/token"';
      return read({
        status: 401,
        origin: url.origin,
        host: url.host,
        header,
        body: Readable.from([]),
      });
    }, credentials);
    const request = { method: 'GET', url, headers: {}, subject: 'manifest v1' } as const;
    await expect(authenticator.exchange(request, () => Promise.resolve())).rejects.toThrow(
      'over plain http',
    );
    expect(asked).toMatchObject([{ authorization: null }]);
  });
});
