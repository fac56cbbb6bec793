import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { LIMITS } from '@/lib/domain/limits';
import { bundle } from '@/scripts/bundle.js';
import { temporaryFolder } from './support/folders';
import { ending, PATIENT } from './support/processes';
import { installation, isolated, running, serve, served, spawned } from './support/product';
import type { Env, Served } from './support/product';

const IMPATIENT = join('.build', 'impatient-server');
/** Each server starts on a copy, since filling a database blocks its thread for seconds. */
const filled = installation({ projects: ['kubernetes'] });

beforeAll(async () => {
  await bundle({ main: 'test/support/impatient-server.ts' }, IMPATIENT);
  expect((await spawned(['matrix'], filled)).code).toBe(0);
});

async function serveWithLimits(env: Env, limits: object): Promise<Served> {
  const args = [join(PACKAGE_ROOT, IMPATIENT, 'main.js'), JSON.stringify(limits)];
  return served(running(spawn(process.execPath, args, { env: isolated(env) })));
}

/**
 * A real server with two switches, each a file. While `hold` exists the app starts no page, and
 * while `spin` exists the database thread is blocked. `asked` lists what reached the app.
 */
async function serveWithSwitches(limits?: object) {
  const folder = temporaryFolder();
  const [hold, spin, asked, preload] = ['hold', 'spin', 'asked', 'preload.cjs'].map((name) =>
    join(folder, name),
  );
  writeFileSync(
    preload,
    `const { appendFileSync, existsSync } = require('node:fs');
     const { Server } = require('node:http');
     const { isMainThread, workerData } = require('node:worker_threads');
     const [hold, spin, asked] = ${JSON.stringify([hold, spin, asked])};
     const { emit } = Server.prototype;
     if (isMainThread)
       Server.prototype.emit = function (event, request, ...rest) {
         const pass = () => emit.call(this, event, request, ...rest);
         if (event !== 'request' || !request.url.includes('page=')) return pass();
         appendFileSync(asked, request.url + '\\n');
         const wait = () => (existsSync(hold) ? setTimeout(wait, 20) : pass());
         wait();
       };
     if (workerData?.dataDir) setInterval(() => { if (existsSync(spin)) appendFileSync(spin, 'spinning'); while (existsSync(spin)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20); }, 50).unref();`,
  );
  const env = {
    ...installation({ projects: ['kubernetes'] }),
    NODE_OPTIONS: `--require=${preload}`,
  };
  cpSync(filled.ETCD_SKEW_DATA_DIR, env.ETCD_SKEW_DATA_DIR, { recursive: true });
  const server = await (limits ? serveWithLimits(env, limits) : serve(env, '--no-ingest'));
  return {
    ...server,
    env,
    hold,
    spin,
    asked: () => (existsSync(asked) ? readFileSync(asked, 'utf8') : ''),
  };
}

const statusOf = async ({ url }: Served, path: string) => (await fetch(url + path)).status;

describe('a server with more requests than it can render', () => {
  let server: Awaited<ReturnType<typeof serveWithSwitches>>;
  beforeAll(async () => void (server = await serveWithSwitches()));
  afterAll(() => server.stop());

  it('renders no page whose reader has left, unless another waits for it', async () => {
    writeFileSync(server.hold, '');
    const requests = Array.from({ length: 60 }, (_, at) =>
      get(`${server.url}/check?page=left-${at}`, { agent: false }).on('error', () => undefined),
    );
    await Promise.all(requests.map((request) => once(request, 'finish')));
    await expect.poll(() => server.asked().match(/left-/g)?.length, PATIENT).toBe(4);
    const shared = requests
      .map(({ path }) => path)
      .find((path) => !server.asked().includes(`${path}\n`));
    const staying = get(server.url + shared, { agent: false });
    await once(staying, 'finish');
    // Each probe is a round trip through the cache, after which it has seen what was sent before.
    expect(await statusOf(server, '/metrics')).toBe(200);
    for (const request of requests) request.destroy();
    expect(await statusOf(server, '/metrics')).toBe(200);

    rmSync(server.hold);
    const [response]: IncomingMessage[] = await once(staying, 'response');
    expect(response.resume().statusCode).toBe(200);
    expect(await statusOf(server, '/check?page=next')).toBe(200);
    expect(server.asked().match(/left-/g)).toHaveLength(5);
  });

  it('answers 503 with Retry-After past its queue, and meanwhile probes and cached pages', async () => {
    expect(await statusOf(server, '/')).toBe(200);
    writeFileSync(server.hold, '');
    const responses = Array.from({ length: LIMITS.waitingRequests + 10 }, (_, at) =>
      fetch(`${server.url}/api/v1/projects?page=${at}`),
    );
    const refused = await Promise.race(responses);
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '5']);
    expect((await refused.json()).error.code).toBe('unavailable');
    for (const path of ['/healthz', '/readyz', '/metrics', '/'])
      expect([path, await statusOf(server, path)]).toEqual([path, 200]);

    rmSync(server.hold);
    const statuses = (await Promise.all(responses)).map(({ status }) => status);
    expect(new Set(statuses)).toEqual(new Set([200, 503]));
    expect(statuses.filter((status) => status === 200).length).toBeGreaterThanOrEqual(
      LIMITS.waitingRequests,
    );
  });

  it.each([
    [{ 'x-forwarded-proto': 'https', 'x-forwarded-host': 'skew.example' }, 'https://skew.example'],
    [
      { 'x-forwarded-proto': 'https, http', 'x-forwarded-host': 'a.example:8443, inner' },
      'https://a.example:8443',
    ],
    [{ 'x-forwarded-host': '"><script>' }, null],
    [{}, null],
  ])('makes its links from the headers %j', async (headers, origin) => {
    const html = await (await fetch(`${server.url}/check`, { headers })).text();
    expect(html).toContain(`<link rel="canonical" href="${origin ?? server.url}/check"/>`);
  });
});

describe('a server whose database thread stops answering', () => {
  it('goes on serving, says so on /status, fails its probes, and recovers with the thread', async () => {
    const server = ending(await serveWithSwitches({ patienceMs: 10_000, silenceMs: 20_000 }));
    writeFileSync(server.spin, '');
    await expect
      .poll(async () => (await fetch(`${server.url}/status`)).text(), PATIENT)
      .toContain('The database cannot be reached.');
    for (const probe of ['/readyz', '/healthz'])
      await expect.poll(() => statusOf(server, probe), PATIENT).toBe(503);
    expect(await statusOf(server, '/kubernetes/1.34')).toBe(200);
    for (const path of [
      '/feed.atom',
      '/api/v1/changes?since=0123456789abcdef',
      '/at/0123456789abcdef/',
    ])
      expect([path, await statusOf(server, path)]).toEqual([path, 503]);

    rmSync(server.spin);
    for (const path of ['/healthz', '/readyz', '/feed.atom'])
      await expect.poll(() => statusOf(server, path), PATIENT).toBe(200);
  });

  it('ends on SIGTERM, and the next server opens its data', async () => {
    const server = ending(await serveWithSwitches({ stopMs: 2000 }));
    writeFileSync(server.spin, '');
    await expect.poll(() => readFileSync(server.spin, 'utf8'), PATIENT).toBe('spinning');
    expect((await server.stop()).stderr).toContain('etcd-skew did not stop within 2 seconds');

    rmSync(server.spin);
    expect(await statusOf(ending(await serve(server.env, '--no-ingest')), '/readyz')).toBe(200);
  });
});
