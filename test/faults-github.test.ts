import { afterAll, afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { backportsView } from '@/lib/answers/backports/backports';
import { projectIn } from '@/lib/answers/context';
import { pullsView } from '@/lib/answers/pulls/pulls';
import { contextOf } from './support/contexts';
import { Flight, KUBERNETES, pinning, pushPull } from './support/flight';
import { startGitServer } from './support/git-server';
import { closeDatabases, closeInstalls, Install, QUICKEST } from './support/install';
import { jsonAnswer, type Answer } from './support/registry-http';

let flight: Flight;
let install: Install;

beforeEach(async () => {
  flight = await Flight.start();
  flight.open(1, '1.35', '3.6.12');
  install = await Install.create(QUICKEST, flight.config);
});
afterEach(() => Promise.all([flight.close(), closeInstalls()]));
afterAll(closeDatabases);

const numbers = async () => (await install.newest()).pulls.map(({ number }) => number);
const withMirrors = (mirrors: object) =>
  install.configure({ mirrors: { ...flight.config.mirrors, ...mirrors } });

async function shown(failing: string[] = []) {
  const context = contextOf(await install.newest(), '2026-08-23', failing);
  const { lines } = backportsView(context, { lines: '1.34' });
  const step = lines.flatMap(({ chain }) => chain).find((each) => each.step === 'pull-request');
  return { ...pullsView(context, projectIn(context, 'kubernetes')), step };
}

describe('reading pull requests over the network', () => {
  it('pages, fetches only what changed, and makes no snapshot of what is not shown', async () => {
    const git = await startGitServer(flight.repository.path);
    onTestFinished(() => git.close());
    const api = flight.github.url.replace('//', '//a-token@');
    withMirrors({ [`github.com/${KUBERNETES}`]: git.url, 'api.github.com': api });
    pushPull(flight.repository, 2, 'master', { 'docs/etcd.md': 'words' });
    for (let number = 2; number <= 130; number++) {
      flight.repository.git('update-ref', `refs/pull/${number}/head`, 'refs/pull/2/head');
      flight.github.put({ repository: KUBERNETES, number });
    }
    const run = async () => {
      flight.github.requests.length = git.requests.length = 0;
      const { snapshot } = await install.ingest();
      const asked = flight.github.requests.map(({ path }) => path.split('/')[1]);
      return {
        isNew: snapshot !== null,
        asked,
        fetched: git.requests.some(({ kind }) => kind === 'fetch'),
      };
    };
    // There are two pages for Kubernetes and one for k8s.io. Only the bump costs a request of its own.
    const searches = ['search', 'search', 'search'];
    expect((await run()).asked).toEqual(['search', 'search', 'repos', 'search']);
    expect(flight.github.requests.map(({ authorization }) => authorization)).toEqual(
      Array(4).fill('Bearer a-token'),
    );
    expect(await numbers()).toEqual([1]);
    expect(await run()).toEqual({ isNew: false, asked: searches, fetched: false });

    flight.open(
      1,
      '1.35',
      { ...pinning('1.35', '3.6.12'), 'README.md': 'more' },
      { labels: ['size/S'] },
    );
    expect(await run()).toMatchObject({ isNew: false, fetched: true });
    flight.label(1, 'lgtm');
    expect(await run()).toMatchObject({ isNew: true });
    flight.github.put({ repository: KUBERNETES, number: 1, base: 'a-feature-branch' });
    await run();
    expect(await numbers()).toEqual([]);

    flight.open(131, '1.34', '3.6.12');
    flight.repository.git('update-ref', '-d', 'refs/pull/131/head');
    await run();
    expect((await install.source('api.github.com'))?.error).toContain(
      'git has no refs/pull/131/head',
    );
    expect((await install.source(`github.com/${KUBERNETES}`))?.state).toBe('ok');
  });

  it('never asks past a limit, and finishes in later runs', async () => {
    for (const number of [2, 3, 4]) flight.open(number, '1.34', '3.6.12');
    const { limits, requests } = flight.github;
    limits.core.limit = 3;
    expect((await install.ingest()).outcome).toBe('partial');
    expect((await install.source('api.github.com'))?.error).toContain('has set a rate limit until');
    expect(await shown(['api.github.com'])).toMatchObject({
      pulls: [],
      listing: { state: 'not-read' },
    });

    limits.core.used = 0;
    expect((await install.ingest()).outcome).toBe('clean');
    expect(await numbers()).toEqual([1, 2, 3, 4]);
    expect(requests.filter(({ path }) => path.startsWith('/repos'))).toHaveLength(4);
    expect(requests.filter(({ status }) => status !== 200)).toEqual([]);
  });

  it('lets a word pick the candidates where there are too many, and says so', async () => {
    for (let number = 2; number <= 301; number++)
      flight.github.put({ repository: KUBERNETES, number, title: 'Other work' });
    await install.ingest();
    expect((await shown()).summary).toMatch(/^1 open pull request .* only those with "etcd"/);
    flight.github.requests.length = 0;
    await install.ingest();
    expect(
      flight.github.requests.filter(({ path }) => path.includes('%2Fkubernetes')),
    ).toHaveLength(1);
  });

  it("waits for the search's allowance to come back", async () => {
    flight.github.limits.search = { limit: 1, used: 0, seconds: 2 };
    expect((await install.ingest()).outcome).toBe('clean');
    expect(flight.github.requests.map(({ status }) => status)).toEqual([200, 200, 200]);
  });
});

describe("GitHub's limits", () => {
  const message = 'You have exceeded a secondary rate limit. Please wait a few minutes.';
  const asked = () =>
    flight.github.requests
      .splice(0)
      .map(({ path }) => /k8s\.io|kubernetes(?=\+|\/p)/.exec(path)?.[0]);
  const later = (seconds: number) => {
    const now = Date.now.bind(Date);
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + seconds * 1000);
    onTestFinished(() => clock.mockRestore());
  };

  it.each([
    ['only its message', () => ({})],
    ['Retry-After', () => ({ 'retry-after': '60' })],
    [
      'a used-up allowance',
      () => ({
        'x-ratelimit-remaining': '0',
        'x-ratelimit-reset': String(Math.floor(Date.now() / 1000) + 60),
      }),
    ],
  ])('stops asking at one that it gives by %s', async (_, headers) => {
    flight.github.spoil = () => jsonAnswer(403, { message }, headers());
    expect((await install.ingest()).outcome).toBe('partial');
    expect(asked()).toEqual(['kubernetes']);
    expect((await install.source('api.github.com'))?.error).toMatch(/^it has set a rate limit/);
  });

  it('waits as long as it was told, and then starts with the list that was missed', async () => {
    flight.github.spoil = (answer, path) =>
      path.includes('k8s.io') ? jsonAnswer(403, { message }, { 'retry-after': '600' }) : answer;
    await install.ingest();
    expect(asked()).toEqual(['kubernetes', 'kubernetes', 'k8s.io']);

    flight.github.spoil = null;
    expect((await install.ingest()).outcome).toBe('partial');
    expect(asked()).toEqual([]);

    later(601);
    expect((await install.ingest()).outcome).toBe('clean');
    expect(asked()).toEqual(['k8s.io', 'kubernetes']);
  });
});

const changing = (fields: object) => (answer: Answer) => ({
  ...answer,
  body: JSON.stringify({ ...JSON.parse(String(answer.body)), ...fields }),
});

it('keeps the last known list through every failure, and goes on reading pins', async () => {
  await install.ingest();
  const faults: [(answer: Answer) => Answer, RegExp][] = [
    [() => jsonAnswer(403, { message: 'Resource not accessible' }), /403 \(access denied\)/],
    [() => jsonAnswer(502, {}), /502/],
    [() => jsonAnswer(422, { message: 'Validation Failed' }), /422/],
    [() => ({ status: 200, body: '<html>' }), /HTML page/],
    [changing({ incomplete_results: true, total_count: 0, items: [] }), /timed out/],
    [changing({ total_count: 1, items: [] }), /gave 0 of 1/],
    [changing({ total_count: 1001 }), /over 300 open pull requests/],
    [changing({ items: [{ number: 'one' }] }), /malformed/],
    [() => jsonAnswer(429, {}, { 'retry-after': '120' }), /rate limit/],
  ];
  for (const [at, [spoil, reason]] of faults.entries()) {
    flight.github.spoil = spoil;
    flight.repository.git('tag', `v1.35.${at + 1}`, 'release-1.35');
    expect((await install.ingest()).outcome).toBe('partial');
    expect((await install.source('api.github.com'))?.error).toMatch(reason);
    expect(await numbers()).toEqual([1]);
    expect(await install.release(`v1.35.${at + 1}`)).toBeDefined();
  }
  expect(await shown((await install.newest()).failingSources)).toMatchObject({
    listing: { state: 'last-known', text: expect.stringMatching(/may be as old as \d+ \w+ \d{4}/) },
    step: { state: 'unknown', text: 'none when last read' },
  });
});

it('says that pull requests were not read when offline, or when they are switched off', async () => {
  const notRead = { summary: 'Pull requests were not read.', step: { state: 'unknown' } };
  withMirrors({ 'api.github.com': undefined });
  await install.ingest();
  expect((await install.source('api.github.com'))?.state).toBe('skipped');
  expect(await shown()).toMatchObject(notRead);

  withMirrors({});
  await install.ingest();
  expect(await shown()).toMatchObject({ listing: { state: 'read' }, pulls: [{ number: 1 }] });
  withMirrors({ 'api.github.com': undefined });
  await install.ingest();
  expect(await shown()).toMatchObject({
    listing: { state: 'not-read', text: expect.stringContaining('from an earlier run') },
    pulls: [{ number: 1 }],
  });

  withMirrors({});
  flight.github.spoil = () => jsonAnswer(404, {});
  expect((await install.ingest()).outcome).toBe('partial');
  install.configure({ pullRequests: false });
  expect((await install.ingest()).outcome).toBe('clean');
  expect(await install.source('api.github.com')).toBeUndefined();
  expect(await shown()).toMatchObject(notRead);
});

it('drops a pull request that merges while the API is failing', async () => {
  await install.ingest();
  flight.github.spoil = () => jsonAnswer(404, {});
  flight.merge(1, '1.35', '3.6.12');
  await install.ingest();
  expect(await numbers()).toEqual([]);
});

it("blames a project's git, and not the API, when that is what fails", async () => {
  await install.ingest();
  withMirrors({ [`github.com/${KUBERNETES}`]: `${flight.repository.path}-gone` });
  await install.ingest();
  expect((await install.source('api.github.com'))?.state).toBe('ok');
  expect(await shown([`github.com/${KUBERNETES}`])).toMatchObject({
    listing: { state: 'last-known', text: expect.stringMatching(/^github.com\/kubernetes/) },
    pulls: [{ number: 1 }],
  });
});
