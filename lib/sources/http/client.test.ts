import type { IncomingMessage } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { type Answer, jsonAnswer, listen, send } from '@/test/support/registry-http';
import { HttpClient, type HttpOptions } from './client';
import { readJson } from './reply';
import type { HttpRequest } from './transport';

// lib/sources/oci/registry.test.ts covers retries, redirects and time limits through a registry.

async function serve(answer: (request: IncomingMessage) => Answer) {
  const requests: IncomingMessage[] = [];
  const server = await listen((request, response) => {
    requests.push(request);
    send(response, answer(request));
  });
  onTestFinished(() => server.close());
  return { url: server.url, requests };
}

function connect(url: string, options: Partial<HttpOptions> = {}) {
  const client = new HttpClient({
    host: 'api.example',
    location: { kind: 'url', url, credentials: null, mirrored: true },
    offline: true,
    retryDelayMs: 1,
    ...options,
  });
  onTestFinished(() => client.close());
  return (path: string, more: Partial<HttpRequest> = {}) =>
    client.request(
      { method: 'GET', url: new URL(path, url), headers: {}, subject: 'the list', ...more },
      (reply) => readJson(reply, z.array(z.number()), 100, 'the list'),
    );
}

it('carries its headers, but not its authorization, through a redirect to another origin', async () => {
  const target = await serve(() => jsonAnswer(200, [1, 2]));
  const front = await serve(() => ({ status: 301, headers: { location: target.url } }));
  const headers = { 'x-api-version': '1' };
  expect(await connect(front.url)('/', { headers, authorization: 'Bearer a' })).toEqual([1, 2]);
  expect(front.requests[0]?.headers).toMatchObject({ ...headers, authorization: 'Bearer a' });
  expect(target.requests[0]?.headers).toMatchObject(headers);
  expect(target.requests[0]?.headers).not.toHaveProperty('authorization');
});

it.each([
  [jsonAnswer(200, Array(100).fill(1)), 'the list is over the limit of 100 bytes'],
  [jsonAnswer(200, [1, 'two']), 'the list is malformed at [1]'],
  [{ status: 200, body: '[1,' }, 'the list is not JSON'],
])('refuses a bad reply without trying again: $1', async (answer, message) => {
  const { url, requests } = await serve(() => answer);
  await expect(connect(url)('/')).rejects.toThrow(message);
  expect(requests).toHaveLength(1);
});

it('says that a failure is temporary, and whose it is', async () => {
  const { url } = await serve(() => ({ status: 503 }));
  await expect(connect(url)('/')).rejects.toMatchObject({
    failure: { origin: url, status: 503, isTemporary: true },
  });
});

it("obeys a rate limit that is stated in the source's own headers", async () => {
  const { url, requests } = await serve(() => ({ status: 403, headers: { 'x-wait': '3600' } }));
  const get = connect(url, {
    concurrentRequests: 1,
    pauseAskedBy: (reply) => Number(reply.header('x-wait')) * 1000 || null,
  });
  const failures = await Promise.all(['/a', '/b'].map((path) => get(path).catch(String)));
  expect(failures).toEqual(Array(2).fill(expect.stringContaining('a pause of 3600 s')));
  expect(requests).toHaveLength(1);
});
