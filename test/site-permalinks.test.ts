import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { BUNDLED_ADVISORIES } from '@/lib/config/config';
import { temporaryFolder } from './support/folders';
import { kubernetesFiles } from './support/kubernetes-tree';
import { cli, installation, serve, type Env, type Served } from './support/product';
import { startWorld, type World } from './support/world';
import { daysLater } from './support/clock';

const ROUTES = [
  '/api/v1/projects?',
  '/api/v1/projects/kubernetes/releases?',
  '/api/v1/projects/kubernetes/releases/release-1.34?',
  '/api/v1/projects/kubernetes/matrix?support=supported&',
  '/api/v1/projects/kubernetes/matrix?format=markdown&',
  '/api/v1/projects/kubernetes/matrix?format=csv&',
  '/api/v1/projects/kubernetes/history?',
  '/api/v1/verdict?server=3.6.5&kubernetes=1.34&',
  '/api/v1/search?q=3.6.5-0&',
  '/api/v1/compare?from=v1.34.1&to=v1.34.2&',
  '/api/v1/upgrade?from=1.33&to=1.34&',
  '/api/v1/backports?advisory=cve-2026-73500&',
  '/api/v1/advisories?',
  '/api/v1/images?',
  '/api/v1/status?',
  '/badge/kubernetes/1.34.svg?',
  '/feed.atom?',
];

const advisories = join(temporaryFolder(), 'advisories');
let world: World;
let env: Env;
let site: Served;
let snapshot: string;
let pinned: string[];

const text = async (path: string) => {
  const response = await fetch(site.url + path);
  expect([path, response.status]).toEqual([path, 200]);
  return response.text();
};
const readPinned = () => Promise.all(ROUTES.map((route) => text(`${route}at=${snapshot}`)));
const liveRelease = async (ref: string) =>
  JSON.parse(await text(`/api/v1/projects/kubernetes/releases/${ref}`));

/** A new process has no cache, so what it answers comes from the database. */
async function restart(extra: Env = {}) {
  await site.stop();
  site = await serve({ ...env, ...extra }, '--no-ingest');
}

beforeAll(async () => {
  cpSync(BUNDLED_ADVISORIES, advisories, { recursive: true });
  world = await startWorld();
  env = {
    ...installation({ ...world.config, baseline: false, advisories }),
    PUBLIC_URL: 'https://skew.example',
  };
  site = await serve(env, '--no-ingest');
  expect((await cli(['ingest'], env)).code).toBe(0);
  ({ snapshot } = await liveRelease('v1.34.2'));
  pinned = await readPinned();
});
afterAll(() => Promise.all([site.stop(), world.registry.close()]));

it('pins the very bytes that the live route gave', async () => {
  expect(await text('/api/v1/projects/kubernetes/releases')).toBe(pinned[1]);
});

it('keeps them after a new ingest', async () => {
  world.repository
    .release(
      'v1.34.3',
      'release-1.34',
      kubernetesFiles({ line: '1.34', client: '3.6.6', server: '3.6.6-0' }),
    )
    .git('tag');
  expect((await cli(['ingest'], env)).code).toBe(0);
  expect((await liveRelease('release-1.34')).release.server.version).toBe('3.6.6');
  await restart();
  expect(await readPinned()).toEqual(pinned);
});

it('keeps them after an advisory edit, which the feed reports', async () => {
  const file = join(advisories, 'cve-2026-73500.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('level: caution', 'level: known-bad'));
  await restart();
  expect((await liveRelease('v1.34.2')).release.verdict).toBe('known-bad');
  expect(await text('/feed.atom?line=1.34')).toContain('v1.34.3 is now known-bad: CVE-2026-73500');
  expect(await readPinned()).toEqual(pinned);
});

it('keeps them after a jump of the clock, which live pages notice', async () => {
  await restart(daysLater(3650));
  expect(await text('/')).toContain('The data is 3650 days old');
  expect(
    JSON.parse(await text('/api/v1/projects/kubernetes/matrix?support=supported')).rows,
  ).toEqual([]);
  expect(await readPinned()).toEqual(pinned);
});

it('keeps them after an export and an import elsewhere', async () => {
  const file = join(temporaryFolder(), 'data.ndjson');
  expect((await cli(['export', file], env)).code).toBe(0);
  env = { ...installation(), PUBLIC_URL: env.PUBLIC_URL };
  expect((await cli(['import', file], env)).code).toBe(0);
  await restart();
  expect(await readPinned()).toEqual(pinned);
});
