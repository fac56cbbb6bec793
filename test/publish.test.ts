import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import { unpack } from '@/lib/domain/packed';
import type { Piece } from '@/published/join-snapshot';
import { crawl, hostFolder } from './support/file-host';
import { changedFiles, filesIn, temporaryFolder } from './support/folders';
import { kubernetesFiles } from './support/kubernetes-tree';
import { cli, installation, logged, serve, start } from './support/product';
import { startWorld, type World } from './support/world';

const URL = 'https://example.org/etcd-skew';
const HISTORY = 'history.ndjson.gz';
const MANIFEST = '_site/manifest.json';

let world: World;
/** A site from before v1.34.3, and the same site once it has been published again after it. */
let [first, second] = ['', ''];

const settings = (more = {}) => installation({ ...world.config, baseline: false, ...more });
const publish = (folder: string, ...args: string[]) =>
  cli(['publish', folder, '--url', URL, ...args], settings());
const read = (folder: string, path: string) => readFileSync(join(folder, path), 'utf8');
const snapshotOf = (folder: string): string =>
  JSON.parse(read(folder, 'api/v1/projects.json')).snapshot;

function copyOf(site: string): string {
  const folder = join(temporaryFolder(), 'site');
  cpSync(site, folder, { recursive: true });
  return folder;
}

beforeAll(async () => {
  world = await startWorld();
  first = join(temporaryFolder(), 'not', 'yet', 'there');
  expect(await publish(first)).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringContaining('warning: this starts a new history'),
  });
  const files = kubernetesFiles({ line: '1.34', client: '3.6.4', server: '3.6.6-0' });
  void world.repository.release('v1.34.3', 'release-1.34', files).path;
  second = copyOf(first);
  expect(await publish(second)).toMatchObject({ code: 0 });
}, 600_000);
afterAll(() => world.registry.close());

describe('a published folder', () => {
  it('has each page as HTML, with its title and preview', () => {
    const html = read(second, 'kubernetes/v1.34.3/index.html');
    expect(html).toMatch(/<title>Kubernetes v1\.34\.3 pins etcd 3\.6\.6: Caution/);
    expect(html).toContain(
      `<meta property="og:image" content="${URL}/_site/previews/caution.png"/>`,
    );
    expect(html).toContain(`<link rel="canonical" href="${URL}/kubernetes/v1.34.3/"/>`);
    expect(read(second, 'badge/kubernetes/1.34.svg')).toContain('etcd 3.6.6');
    expect(read(second, 'kubernetes/1.34/feed.atom')).toContain('v1.34.3 came out');
    expect(read(second, 'kubernetes/1.33/feed.atom')).not.toContain('v1.34.3');
  });

  it('has no colon in a name, but keeps one that an earlier release gave out', async () => {
    const withColon = (site: string) =>
      [...filesIn(site).keys()].filter((name) => name.includes(':'));
    expect(withColon(second)).toEqual([]);
    const site = copyOf(first);
    const [name, old] = ['~', ':'].map((sign) => `images/registry.k8s.io/etcd${sign}3.6.4-0`);
    renameSync(join(site, name), join(site, old));
    writeFileSync(join(site, MANIFEST), read(site, MANIFEST).replace(name, old));
    expect((await publish(site)).code).toBe(0);
    expect(withColon(site)).toEqual([`${old}/index.html`]);
    expect(read(site, `${old}/index.html`)).toBe(read(site, `${name}/index.html`));
  });

  it('keeps an earlier snapshot as it was', () => {
    const frozen = (site: string) => filesIn(join(site, 'at', snapshotOf(first)));
    expect(snapshotOf(second)).not.toBe(snapshotOf(first));
    expect(changedFiles(frozen(first), frozen(second))).toEqual([]);
    const html = String(frozen(second).get('index.html'));
    expect([html.includes('v1.34.2'), html.includes('v1.34.3')]).toEqual([true, false]);
  });

  it('has a history from which a server gives the same answers', async () => {
    const env = { ...settings(), PUBLIC_URL: 'https://example.org' };
    expect((await cli(['import', join(second, HISTORY)], env)).code).toBe(0);
    const server = await serve(env, '--no-ingest');
    try {
      for (const site of [first, second])
        for (const route of [
          'projects/kubernetes/releases',
          'projects/kubernetes/matrix',
          'advisories',
          'images',
        ]) {
          const answer = await fetch(`${server.url}/api/v1/${route}?at=${snapshotOf(site)}`);
          expect(read(site, `api/v1/${route}.json`), route).toBe(await answer.text());
        }
      const at = snapshotOf(first);
      for (const [path, title] of [
        [`/at/${at}/_/?path=/kubernetes/v1.34.2`, 'Kubernetes v1.34.2 pins'],
        [`/at/_/kubernetes/pull/103/?at=${at}`, 'etcd in Kubernetes #103'],
      ]) {
        const answer = await fetch(server.url + path, { redirect: 'manual' });
        const html = await answer.text();
        expect([answer.status, html.includes(`<title>${title}`)], path).toEqual([200, true]);
        expect(html).toContain(`href="/at/${at}/kubernetes/`);
      }
    } finally {
      await server.stop();
    }
  });

  it('is rewritten only where it shows the runs, if nothing has changed', async () => {
    const site = copyOf(second);
    expect((await publish(site)).stderr).not.toMatch(/writing|warning/);
    expect(
      changedFiles(filesIn(second), filesIn(site)).filter((name) => name !== MANIFEST),
    ).toEqual([
      '_site/runs.json',
      '_site/state.json',
      'api/v1/newest.json',
      'api/v1/status.json',
      HISTORY,
      'status/index.html',
    ]);
  });

  it("moves to a domain's root with every snapshot, and has no dead link there", async () => {
    const site = copyOf(second);
    const host = await hostFolder(site, '');
    try {
      expect((await publish(site, '--no-ingest', '--url', `${host.url}/`)).code).toBe(0);
      const statuses = await crawl(host.url);
      expect([...statuses].filter(([, status]) => status !== 200)).toEqual([]);
      expect([...statuses.keys()]).toContain(`/at/${snapshotOf(first)}/`);
      expect([...filesIn(site)].filter(([, bytes]) => bytes.includes(URL))).toEqual([]);
    } finally {
      await host.close();
    }
  });

  it('gets back a file that was lost, cut or changed, and keeps those of git and the host', async () => {
    const site = copyOf(second);
    const [lost, cut] = [`at/${snapshotOf(first)}/contents.data`, 'etcd/3.5.12/index.html'];
    rmSync(join(site, lost));
    writeFileSync(join(site, cut), '');
    const changed = [`_site/facts/${readdirSync(join(site, '_site/facts'))[0]}`, 'icon.svg'];
    for (const name of changed)
      writeFileSync(join(site, name), readFileSync(join(site, name)).reverse());
    mkdirSync(join(site, '.git'));
    for (const name of ['CNAME', '.git/HEAD']) writeFileSync(join(site, name), 'kept');
    expect(await publish(site, '--no-ingest')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('warning: repaired 4 lost or damaged files'),
    });
    for (const name of [lost, ...changed])
      expect(readFileSync(join(site, name))).toEqual(readFileSync(join(second, name)));
    expect(read(site, cut)).toContain('<title>etcd 3.5.12');
    expect([read(site, 'CNAME'), read(site, '.git/HEAD')]).toEqual(['kept', 'kept']);
  });

  it('loses the live pages of a project that the config no longer lists', async () => {
    const site = copyOf(second);
    const args = ['publish', site, '--url', URL, '--no-ingest'];
    expect((await cli(args, settings({ projects: ['talos'] }))).code).toBe(0);
    expect(existsSync(join(site, 'kubernetes'))).toBe(false);
    expect(read(site, 'index.html')).toContain('<title>etcd in Talos');
    expect(read(site, `at/${snapshotOf(first)}/index.html`)).toContain('v1.34.2');
    expect(readdirSync(join(site, 'at', snapshotOf(first)))).not.toContain('talos');
  });

  it('has no frozen page of a project that it never listed, and no link to one', () => {
    const frozen = filesIn(join(second, 'at', snapshotOf(second)));
    expect([...frozen.keys()]).toEqual(['_/index.html', 'contents.data', 'index.html']);
    expect(String(frozen.get('index.html'))).not.toMatch(/talos/i);
  });

  it('stores only the facts that a snapshot changed', () => {
    const pieces = (site: string) => filesIn(join(site, '_site/facts'));
    const added = changedFiles(pieces(first), pieces(second)).map(
      (name) => unpack<Piece>(String(gunzipSync(pieces(second).get(name) ?? ''))).collection,
    );
    expect(added).toContain('releases');
    expect(added).not.toContain('advisories');
  });

  it("can start from a server's export, one of release 0.1.0 too", async () => {
    const site = temporaryFolder();
    const file = join(PACKAGE_ROOT, 'test/fixtures/upgrade/0.1.0/export.jsonl.gz');
    copyFileSync(file, join(site, HISTORY));
    expect((await publish(site, '--no-ingest')).code).toBe(0);
    const ids = [...String(gunzipSync(readFileSync(file))).matchAll(/"header":\{"id":"(\w+)"/g)];
    expect(ids.length).toBeGreaterThan(1);
    for (const [, id] of ids)
      expect(read(site, `at/${id}/index.html`)).toContain('Frozen snapshot');
    expect((await cli(['import', join(site, HISTORY)], settings())).code).toBe(0);
  });
});

it('publishes the last good facts of a failing source, with a warning and nothing private', async () => {
  const site = copyOf(second);
  const gone = join(temporaryFolder(), 'private-mirror.git');
  const registry = world.registry.url.replace('//', '//user:hunter2-secret@');
  const env = settings({
    mirrors: { 'github.com/kubernetes/kubernetes': gone, 'registry.k8s.io': registry },
  });
  world.registry.fail(403);
  const { code, stderr } = await cli(['publish', site, '--url', URL], env);
  world.registry.fail(null);
  expect([code, stderr.includes(gone)]).toEqual([1, true]);
  expect(read(site, 'index.html')).toMatch(
    /kubernetes and registry\.k8s\.io are failing.*v1\.34\.3/s,
  );
  expect(read(site, 'status/index.html')).toContain('It refused access.');

  const secrets = [
    'hunter2',
    'private-mirror',
    world.registry.url.split('//')[1],
    world.repository.path,
    PACKAGE_ROOT,
    site,
    env.ETCD_SKEW_DATA_DIR,
    `"${hostname()}"`,
  ];
  for (const [name, bytes] of filesIn(site)) {
    const text = /\.(gz|data)$/.test(name) ? gunzipSync(bytes) : bytes;
    expect(
      secrets.filter((secret) => text.includes(secret)),
      name,
    ).toEqual([]);
  }

  expect((await publish(site)).code).toBe(0);
  expect(read(site, 'index.html')).not.toContain('failing');
});

describe('a publish that is stopped', () => {
  const visible = (folder: string) =>
    new Map([...filesIn(folder)].filter(([name]) => !name.startsWith('.publishing')));

  it.each(['SIGTERM', 'SIGKILL'] as const)('by %s leaves the site as it was', async (signal) => {
    const site = copyOf(first);
    const running = start(['publish', site, '--url', URL], settings());
    await logged(running, /writing the live pages/);
    running.child.kill('SIGSTOP');
    expect(await publish(site)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/is publishing to it/),
    });
    running.child.kill(signal);
    const { code } = await running.stop('SIGCONT');
    expect(code).toBe(signal === 'SIGTERM' ? 2 : null);
    expect(changedFiles(filesIn(first), visible(site))).toEqual([]);

    expect((await publish(site)).code).toBe(0);
    expect(read(site, 'index.html')).toContain('v1.34.3');
    expect(existsSync(join(site, '.publishing'))).toBe(false);
  });
});

describe('it refuses, and leaves as it is,', () => {
  const editHistory = (edit: (text: string) => string) => (site: string) => {
    const file = join(site, HISTORY);
    writeFileSync(file, gzipSync(edit(String(gunzipSync(readFileSync(file))))));
  };
  const write = (path: string, content: string) => (site: string) =>
    writeFileSync(join(site, path), content);

  it.each<[string, (site: string) => void, RegExp]>([
    [
      'a site with a stray file',
      write('etcd/notes.txt', 'mine'),
      /did not write \(etcd\/notes\.txt\)/,
    ],
    ['a site with no manifest', (site) => rmSync(join(site, MANIFEST)), /did not write/],
    [
      'a link in place of a file',
      (site) => (
        rmSync(join(site, 'feed.atom')),
        symlinkSync('robots.txt', join(site, 'feed.atom'))
      ),
      /did not write \(feed\.atom\)/,
    ],
    ['a damaged manifest', write(MANIFEST, '{'), /manifest\.json is damaged/],
    [
      'a manifest that names a file outside',
      write(MANIFEST, '{"version":1,"parts":{"live":{"key":"","sizes":{"/../other":1}}}}'),
      /manifest\.json is damaged/,
    ],
    ['a site of a newer release', write(MANIFEST, '{"version":3}'), /newer etcd-skew/],
    ['a lost history', (site) => rmSync(join(site, HISTORY)), /history\.ndjson\.gz is missing/],
    ['an empty history', write(HISTORY, ''), /it is empty/],
    [
      'an older history',
      (site) => copyFileSync(join(first, HISTORY), join(site, HISTORY)),
      /lacks snapshot/,
    ],
    ['a damaged history', editHistory((text) => text.replace('3.6.5-0', '3.6.7-0')), /checksum/],
    [
      'a history that is cut short',
      editHistory((text) => text.slice(0, text.indexOf('\n', 9000))),
      /cut short/,
    ],
    [
      'a history in a newer format',
      editHistory((text) => text.replace('"version":1', '"version":2')),
      /newer etcd-skew/,
    ],
    [
      'a history with a newer field',
      editHistory((text) => text.replace('"fact":{', '"fact":{"new":1,')),
      /newer etcd-skew/,
    ],
  ])('%s', async (_, spoil, message) => {
    const site = copyOf(second);
    spoil(site);
    const before = filesIn(site);
    expect(await publish(site)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(changedFiles(before, filesIn(site))).toEqual([]);
  });

  it('a file in place of the folder, and a folder that holds the data folder', async () => {
    expect((await publish(join(first, 'index.html'))).stderr).toContain('it is not a folder');
    const site = join(temporaryFolder(), 'site');
    const env = { ...settings(), ETCD_SKEW_DATA_DIR: join(site, 'data') };
    expect((await cli(['publish', site, '--url', URL], env)).stderr).toContain('is inside it');
    expect(existsSync(site)).toBe(false);
  });
});
