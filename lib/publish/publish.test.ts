import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FILE_ENDPOINTS } from '@/lib/api/files';
import { publishedPath } from '@/lib/domain/links';
import { filesIn, temporaryFolder } from '@/test/support/folders';
import { publicAttempts } from './public-log';
import { parseSiteUrl } from '@/lib/domain/site-address';
import { SiteFolder } from './site-folder';
import { sizeWarning } from './size';

it.each([
  ['https://Example.org', 'https://example.org'],
  [' https://example.org/ ', 'https://example.org'],
  ['https://example.org//a/b/', 'https://example.org/a/b'],
  ['http://127.0.0.1:8080/my site/index.html', 'http://127.0.0.1:8080/my%20site'],
])('reads the address %s as %s', (text, url) => expect(parseSiteUrl(text)).toBe(url));

it.each([
  ['example.org/site', /http or https/],
  ['file:///srv/site', /http or https/],
  ['https://me:secret@example.org', /^--url must have no user, password, query or fragment\.$/],
  ['https://example.org/?a=1', /query/],
  ["https://example.org/it's", /only letters/],
])('refuses the address %s', (text, message) => expect(() => parseSiteUrl(text)).toThrow(message));

it.each([
  ['/', '/'],
  ['/?open=1.34#line-1.34', '/?open=1.34#line-1.34'],
  ['/kubernetes/v1.34.2#pins', '/kubernetes/v1.34.2/#pins'],
  ['/upgrade?from=a/b', '/upgrade/?from=a/b'],
  ['/feed.atom', '/feed.atom'],
  ['/feed.atom?project=k3s&line=1.34', '/k3s/1.34/feed.atom'],
  ['/badge/k3s/1.34.svg', '/badge/k3s/1.34.svg'],
  ['/images/registry.k8s.io/etcd:3.6.4-0?a=b:c', '/images/registry.k8s.io/etcd~3.6.4-0/?a=b:c'],
])('a file host has %s at %s', (path, hosted) => expect(publishedPath(path)).toBe(hosted));

it('has no file for a route whose answer means nothing without a question', () => {
  const routes = FILE_ENDPOINTS.map(({ path }) => path);
  expect(routes).toContain('/projects/{project}/matrix');
  for (const route of ['/search', '/verdict', '/changes', '/projects/{project}/releases/{ref}'])
    expect(routes).not.toContain(route);
});

it('warns from 800 MB on, and says how many snapshots still fit', () => {
  expect(sizeWarning(799e6, 5e5)).toBeNull();
  expect(sizeWarning(900e6, 5e5)).toMatch(/900 MB.* room for about 200 more snapshots/);
  expect(sizeWarning(1001e6, 5e5)).toMatch(/over the 1 GB/);
});

it.each([
  ['connect ECONNREFUSED 10.1.2.3:443', 'It could not be reached.'],
  ['could not reach mirror.corp: its name does not resolve', 'It could not be reached.'],
  ['could not reach mirror.corp:403: the proxy refused the connection', 'It could not be reached.'],
  ['mirror.corp answered 403 (access denied) for manifest 3.6.5-0', 'It refused access.'],
  ['git ls-remote: the server asks for credentials (401)', 'It refused access.'],
  ['mirror.corp answered 403: rate limit exceeded', 'It has set a rate limit.'],
  ['mirror.corp answered 429 (too many requests) for the tags', 'It has set a rate limit.'],
  ['could not reach mirror.corp: timed out after 30 s', 'It did not answer in time.'],
  ['git fetch: it did not finish within 600 s', 'It did not answer in time.'],
  [
    'could not reach mirror.corp: its certificate is not trusted (CERT_HAS_EXPIRED)',
    'No trusted connection to it could be made.',
  ],
  ['the reply from mirror.corp was cut off: the connection failed', 'Its answer was cut off.'],
  ['mirror.corp answered 503 for manifest 3.6.5-0', 'It answered with an error of its own.'],
  [
    "git fetch: unable to access 'https://m/': The requested URL returned error: 500",
    'It answered with an error of its own.',
  ],
  ['mirror.corp redirected from https to plain http', 'It led to an address that is not allowed.'],
  ['manifest 3.6.5-0 is over the limit of 4,194,304 bytes', 'It is over a size limit.'],
  ['mirror.corp answered 404 with an HTML page for the tags', 'Its answer was not valid.'],
  ['layer sha256:1234 does not match its digest', 'Its answer was not valid.'],
  ['/srv/git/k.git is not a git repository', 'It was not found.'],
  ['git is not installed', 'It could not be read.'],
])('makes "%s" public as "%s", and leaves that as it is', (error, cause) => {
  const time = '2026-01-01T00:00:00.000Z';
  const log = [`a.io: failed: ${error}`, `a.io warns: ${error}`, 'no change; 1 source failed'];
  const shown = publicAttempts({
    runs: [{ id: '1', startedAt: time, finishedAt: time, outcome: 'partial', snapshot: null, log }],
    sources: [{ id: 'a.io', state: 'failing', lastSuccess: null, lastAttempt: time, error }],
  });
  expect(shown.runs[0].log).toEqual([`a.io: failed: ${cause}`, 'no change; 1 source failed']);
  expect(shown.sources[0].error).toBe(`${cause} The output of "etcd-skew publish" says more.`);
  expect(publicAttempts(shown)).toEqual(shown);
});

describe('a site folder', () => {
  async function write(
    path: string,
    key: string,
    files: Record<string, string>,
    meddle = () => {},
  ) {
    async function* each() {
      for (const [name, content] of Object.entries(files)) yield { path: name, content };
    }
    const folder = SiteFolder.open(path);
    try {
      if (!folder.keep('live', key))
        await folder.replace('live', { key }, each(), new AbortController().signal);
      meddle();
      return folder.commit();
    } finally {
      folder.close();
    }
  }
  const pagesIn = (path: string) =>
    Object.fromEntries(
      [...filesIn(path)]
        .filter(([name]) => !name.startsWith('_site'))
        .map(([name, bytes]) => [name, String(bytes)]),
    );

  it('completes a commit that ended halfway, even if the inputs go back to what they were', async () => {
    const path = temporaryFolder();
    const old = { '/a': 'old', '/c': 'old' };
    await write(path, 'old', old);
    // No file can be moved onto a folder, so the commit ends after /a and /b.
    const block = () => (rmSync(join(path, 'c')), mkdirSync(join(path, 'c')));
    await expect(
      write(path, 'new', { '/a': 'new', '/b': 'new', '/c': 'new' }, block),
    ).rejects.toThrow();
    rmSync(join(path, 'c'), { recursive: true });
    writeFileSync(join(path, 'c'), 'old');
    expect(readFileSync(join(path, 'a'), 'utf8')).toBe('new');

    await write(path, 'old', old);
    expect(pagesIn(path)).toEqual({ a: 'old', c: 'old' });
  });

  it('leaves out a page that no file inside it can hold', async () => {
    const path = temporaryFolder();
    const names = [
      '/k3s/v1%2Bk3s1',
      '/..%2Fout',
      '/.git/x',
      '/p/index.html/index.html',
      `/${'x'.repeat(300)}`,
    ];
    await write(path, 'key', Object.fromEntries(names.map((name) => [name, ''])));
    expect(Object.keys(pagesIn(path))).toEqual(['k3s/v1+k3s1']);
  });
});
