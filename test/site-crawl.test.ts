import { XMLParser } from 'fast-xml-parser';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { ending } from './support/processes';
import { cli, installation, serve, type Served } from './support/product';
import { startWorld } from './support/world';

const MOST_PAGES = 1000;

let server: Served;
const text = async (path: string) => (await fetch(server.url + path)).text();
const attribute = (tag: string, name: string) =>
  new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1].replaceAll('&amp;', '&');
const canonicalOf = (html: string, { url }: Served = server) =>
  attribute(/<link rel="canonical"[^>]*>/.exec(html)?.[0] ?? '', 'href')?.replace(url, '');

beforeAll(async () => {
  server = await serve(installation({ projects: ['kubernetes'] }), '--no-ingest');
});
afterAll(() => server.stop());

it('gives a crawler a finite site with no dead link, and a sitemap of canonical pages', async () => {
  // A few releases have every kind of page. The browser tests crawl all the bundled ones.
  const { config, registry } = await startWorld();
  onTestFinished(() => registry.close());
  const env = installation({ ...config, baseline: false });
  const site = ending(await serve(env, '--no-ingest'));
  expect((await cli(['ingest'], env)).code).toBe(0);

  // Rules are read as plain prefixes, since not every crawler knows wildcards.
  const robots = await (await fetch(`${site.url}/robots.txt`)).text();
  const closed = [...robots.matchAll(/^Disallow: (.+)$/gm)].map(([, prefix]) => prefix);
  const sitemap = await (await fetch(/^Sitemap: (.+)$/m.exec(robots)?.[1] ?? '')).text();
  const listed: string[] = new XMLParser()
    .parse(sitemap)
    .urlset.url.map(({ loc }) => loc.replace(site.url, ''));
  expect(listed).toEqual(
    expect.arrayContaining(['/', '/kubernetes/v1.34.2', '/etcd/3.5.12', '/advisories']),
  );

  const found = new Set(listed);
  const canonical = new Map<string, string | undefined>();
  for (const path of found) {
    const response = await fetch(site.url + path);
    expect([path, response.status]).toEqual([path, 200]);
    const html = await response.text();
    canonical.set(path, canonicalOf(html, site));
    for (const [tag] of html.matchAll(/<a [^>]*>/g)) {
      const [href] = (attribute(tag, 'href') ?? '').split('#');
      const isOpen =
        attribute(tag, 'rel') !== 'nofollow' && !closed.some((prefix) => href.startsWith(prefix));
      if (href.startsWith('/') && isOpen) found.add(href);
    }
    expect(found.size).toBeLessThan(MOST_PAGES);
  }
  expect(found.size).toBeGreaterThan(listed.length);
  expect(listed.map((path) => canonical.get(path))).toEqual(listed);
  expect([...found].filter((path) => /^\/at\/|\?(?!project=[^&]*$)/.test(path))).toEqual([]);
});

it.each([
  ['/?open=1.30,1.34&verdict=caution', '/'],
  ['/kubernetes', '/'],
  ['/kubernetes/v1.34.2?from=a-newsletter', '/kubernetes/v1.34.2'],
  ['/advisories?project=kubernetes', '/advisories'],
  ['/advisories/CVE-2026-73500', '/advisories/cve-2026-73500'],
  ['/etcd/v3.5.12', '/etcd/3.5.12'],
  ['/upgrade?project=kubernetes&from=1.33&to=1.34&utm_source=chat', '/upgrade?from=1.33&to=1.34'],
  ['/check?x=1', '/check'],
  ['/check?kubernetes=1.35&x=1&client=&server=3.5.12', '/check?server=3.5.12&kubernetes=1.35'],
  ['/kubernetes/v9.9.9', undefined],
])('gives %s the canonical address %s', async (path, expected) => {
  expect(canonicalOf(await text(path))).toBe(expected);
});

it('opens rows that are listed in any order, and links to them in one', async () => {
  const html = await text('/?open=1.30,1.34');
  expect(html.match(/aria-expanded="true"/g)).toHaveLength(2);
  expect(html).toContain('href="/?open=1.34,1.32,1.30#line-1.32"');
});

it('keeps a permalink canonical in its own snapshot, and out of every index', async () => {
  const { snapshot } = JSON.parse(await text('/api/v1/projects'));
  const html = await text(`/at/${snapshot}/?open=1.34`);
  expect(canonicalOf(html)).toBe(`/at/${snapshot}/`);
  expect(html).toContain('<meta name="robots" content="noindex"/>');
  expect(await text('/robots.txt')).toContain('\nDisallow: /at/\n');
});
