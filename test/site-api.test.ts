import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { jsonExcerpt, textExcerpt } from '@/lib/api/excerpt';
import type { Operation } from '@/lib/api/openapi';
import { OTHER_ROUTES } from '@/lib/api/other-routes';
import { paramsIn } from '@/lib/domain/path-params';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { installation, logged, serve, type Served } from './support/product';
import { startRegistry } from './support/registry';

let site: Served;
const get = (path: string, init?: RequestInit) =>
  fetch(site.url + path, { redirect: 'manual', ...init });
const json = async (path: string) => (await get(path)).json();
const ENTITIES: Record<string, string> = { quot: '"', '#x27': "'", lt: '<', gt: '>', amp: '&' };
const unescaped = (html: string) => html.replace(/&([#\w]+);/g, (_, name) => ENTITIES[name]);

beforeAll(async () => {
  // An address that was just in use is one where nothing answers.
  const gone = await startRegistry();
  await gone.close();
  const sources = [
    'github.com/kubernetes/kubernetes',
    'github.com/kubernetes/website',
    ETCD_REPOSITORY,
    'registry.k8s.io',
    'gcr.io',
    'quay.io',
  ];
  const mirrors = Object.fromEntries(sources.map((source) => [source, gone.url]));
  site = await serve({
    ...installation({
      projects: [
        'kubernetes',
        'k3s',
        { id: 'acme', repository: 'git.example.org/acme/k8s', like: 'kubernetes' },
      ],
      mirrors,
    }),
    PUBLIC_URL: 'https://skew.example',
  });
  await logged(site, /no change; 6 sources failed/);
  await vi.waitUntil(async () => (await json('/api/v1/status')).sources[0].state === 'failing', {
    timeout: 30_000,
  });
});
afterAll(() => site.stop());

describe('with every source unreachable', () => {
  it('serves all 317 stable releases, 132 of them known-bad for a server in 3.5.0–3.5.12', async () => {
    const { releases } = await json('/api/v1/projects/kubernetes/releases');
    const stable = releases.filter(({ ref }) => !ref.includes('-'));
    const inRange = stable.filter(({ server }) => /^3\.5\.(\d|1[012])$/.test(server.version));
    expect([stable.length, inRange.length]).toEqual([317, 132]);
    expect(new Set(inRange.map(({ verdict }) => verdict))).toEqual(new Set(['known-bad']));
    expect(stable.find(({ ref }) => ref === 'v1.34.2')).toMatchObject({
      kind: 'tag',
      line: '1.34',
      commit: null,
      origin: 'baseline',
      kubernetes: ['1.34.2'],
      client: { version: '3.6.4', raw: 'v3.6.4' },
      server: { version: '3.6.5', raw: '3.6.5-0', image: 'registry.k8s.io/etcd:3.6.5-0' },
      platforms: ['linux/amd64', 'linux/arm64', 'linux/ppc64le', 'linux/s390x'],
    });
    expect(stable.find(({ ref }) => ref === 'v1.18.20').client).toBeNull();
  });

  it('says so in one calm line, and gives each cause on the status page', async () => {
    expect(await (await get('/')).text()).toContain(
      'Data bundled with etcd-skew on 23 Aug 2026; the sources could not be reached',
    );
    const { sources } = await json('/api/v1/status');
    expect(sources.find(({ id }) => id === 'registry.k8s.io')).toMatchObject({
      state: 'failing',
      lastSuccess: null,
      error: expect.any(String),
    });
    expect(sources.find(({ id }) => id === 'github.com/k3s-io/k3s').state).toBe('skipped');
  });

  it('carries the failures in what is copied, to the page that the permalink opens', async () => {
    const markdown = await (await get('/api/v1/images?format=markdown')).text();
    const [, permalink = ''] = /\[permalink\]\(https:\/\/skew\.example(.+)\)/.exec(markdown) ?? [];
    const frozen = await (await get(permalink)).text();
    for (const text of [markdown, frozen]) {
      expect(text).toMatch(
        /github\.com\/kubernetes\/website, [^;<]*registry\.k8s\.io[^;<]* were failing/,
      );
      expect(text).toContain('the registry is failing');
    }
    expect(await (await get(permalink.split('?')[0])).text()).not.toContain('were failing');
    expect((await get(permalink.slice(0, -1))).status).toBe(400);
  });

  it('calls an image that it could not ask about "could not check"', async () => {
    const { lines } = await json('/api/v1/backports?advisory=CVE-2026-73500&lines=1.36');
    expect(lines.find(({ line }) => line === '1.36')).toMatchObject({
      current: '3.6.8',
      target: '3.6.14',
      plan: { availability: 'could-not-check' },
    });
  });

  it('says that a project has no data yet', async () => {
    expect(await (await get('/acme')).text()).toContain('There is no data for acme yet.');
    expect(await (await get('/k3s')).text()).toContain('v1.36.3+k3s1');
  });
});

describe('the API', () => {
  it('has every schema that its OpenAPI document names, and a meaning for every parameter', async () => {
    const text = await (await get('/api/v1/openapi.json')).text();
    const { paths, components } = JSON.parse(text);
    for (const [, name] of text.matchAll(/#\/components\/schemas\/(\w+)/g))
      expect(components.schemas).toHaveProperty(name);
    const unexplained = Object.entries<{ get: Operation }>(paths).flatMap(([path, operation]) =>
      (operation.get.parameters ?? []).flatMap(({ name, schema }) =>
        schema.description ? [] : `${path} ${name}`,
      ),
    );
    expect(unexplained).toEqual([]);
  });

  it('has an example of every route in its reference, and gives the answer that is shown', async () => {
    const { paths } = await json('/api/v1/openapi.json');
    const sections = (await (await get('/api')).text()).match(
      /<section class="route".*?<\/section>/gs,
    );
    expect(sections).toHaveLength(Object.keys(paths).length);
    for (const [at, [path, operation]] of Object.entries<{ get: Operation }>(paths).entries()) {
      const [request, shown] = [/href="([^"]+)"/, /<pre[^>]*><code>(.*?)<\/code>/s].map((pattern) =>
        unescaped(pattern.exec(sections?.[at] ?? '')?.[1] ?? ''),
      );
      expect(paramsIn(path.replace(/\{(\w+)\}/g, '[$1]'), request.split('?')[0])).not.toBeNull();
      const response = await get(request);
      const [type] = Object.keys(operation.get.responses[200].content ?? {});
      expect([request, response.status]).toEqual([request, 200]);
      expect(response.headers.get('content-type')).toContain(type);
      const body = await response.text();
      const { gist } = OTHER_ROUTES.find((route) => route.path === path) ?? {};
      expect(shown).toBe(
        type === 'application/json' ? jsonExcerpt(JSON.parse(body)) : textExcerpt(body, gist),
      );
      expect([path, shown.length > 1, shown.split('\n').length < 70]).toEqual([path, true, true]);
    }
  });

  it.each([
    ['/badge/kubernetes/1.99.svg', 200],
    ['/badge/kubernetes/9.9.svg', 404],
    ['/badge/%3Cnope%3E/1.34.svg', 404],
    ['/badge/kubernetes/1.34.svg?at=0000000000000000', 404],
  ])('answers %s with an image that says that it has no data', async (path, status) => {
    const response = await get(path);
    const svg = await response.text();
    expect([response.status, XMLValidator.validate(svg)]).toEqual([status, true]);
    expect(response.headers.get('content-type')).toContain('image/svg+xml');
    expect(response.headers.get('cache-control')).toBe('no-cache');
    expect(svg).toContain('>no data<');
  });

  it.each([
    ['/api/v1/projects/nope/releases', 404, 'nope'],
    ['/api/v1/projects/kubernetes/releases?at=0000000000000000', 404, 'no snapshot'],
    ['/api/v1/projects/kubernetes/releases/v1.34.99', 404, 'v1.34.99'],
    ['/api/v1/projects/kubernetes/matrix?verdict=awful', 400, 'verdict: "awful"'],
    ['/api/v1/projects/kubernetes/matrix?advisory=nope', 400, 'advisory:'],
    ['/api/v1/projects/kubernetes/matrix?platform=plan9', 400, 'platform: "plan9"'],
    ['/api/v1/projects/kubernetes/matrix?format=xml', 400, 'format: "xml"'],
    ['/api/v1/verdict?server=banana', 400, 'server: "banana"'],
    ['/api/v1/upgrade?from=1.34', 400, 'to is required'],
    ['/api/v1/backports?etcd=3.6.99', 400, 'no etcd release 3.6.99'],
    [`/api/v1/search?q=${'a'.repeat(2001)}`, 400, 'limit is 2000'],
    [`/api/v1/search?q=${'a'.repeat(20_000)}`, 400, 'too long'],
    ['/api/v1/projects/kubernetes/releases?limit=0', 400, 'limit: "0"'],
    ['/api/v1/projects/kubernetes/releases?after=v9.9.9', 400, 'no release "v9.9.9"'],
    ['/api/v1/nothing', 404, 'no API route'],
    ['/api/v1/%ff', 400, 'not a valid URL'],
    ['/feed.atom?project=nope', 404, 'nope'],
  ])('names the mistake in one error shape: $2', async (path, status, cause) => {
    const response = await get(path);
    expect(response.status).toBe(status);
    expect((await response.json()).error).toMatchObject({
      code: expect.any(String),
      message: expect.stringContaining(cause),
    });
  });

  it('gives the releases in pages that add up to all of them', async () => {
    const path = '/api/v1/projects/kubernetes/releases';
    const first = await json(`${path}?limit=300`);
    const last = await json(`${path}?limit=300&after=${first.next}`);
    const all = await json(path);
    expect([first.releases.length, last.next]).toEqual([300, null]);
    const refsOf = ({ releases }) => releases.map(({ ref }) => ref);
    expect([...refsOf(first), ...refsOf(last)]).toEqual(refsOf(all));
    expect(Object.keys(all)).toEqual(['snapshot', 'dataAge', 'releases']);
  });

  it('keeps its releases in order after it has made suggestions for a mistyped one', async () => {
    await get('/api/v1/projects/kubernetes/releases/v1.33.99');
    const { releases } = await json('/api/v1/projects/kubernetes/releases?after=v1.33.2&limit=2');
    expect(releases.map(({ ref }) => ref)).toEqual(['v1.33.1', 'v1.33.0']);
  });

  it('is open to any origin, and answers 304 to its own ETag', async () => {
    const path = '/api/v1/verdict?server=3.5.12&kubernetes=1.35';
    const first = await get(path);
    expect(first.headers.get('access-control-allow-origin')).toBe('*');
    expect((await first.json()).findings[0].message).toMatch(
      /Kubernetes 1\.35: streaming watches fail/,
    );
    expect(
      (await get(path, { headers: { 'if-none-match': first.headers.get('etag') ?? '' } })).status,
    ).toBe(304);
    expect(
      (await get(path, { method: 'OPTIONS' })).headers.get('access-control-allow-headers'),
    ).toContain('if-none-match');
  });

  it.each(['POST', 'PUT', 'DELETE'])('refuses %s everywhere', async (method) => {
    for (const path of ['/', '/api/v1/status'])
      expect((await get(path, { method })).status).toBe(405);
  });

  it('gives the matrix as CSV and Markdown, with links under PUBLIC_URL', async () => {
    const path = '/api/v1/projects/kubernetes/matrix?lines=1.27&format=';
    expect(await (await get(`${path}csv`)).text()).toMatch(
      /\r\nkubernetes,1\.27,v1\.27\.16,tag,[\d-]+,3\.5\.7,3\.5\.12,/,
    );
    expect(await (await get(`${path}markdown`)).text()).toMatch(
      /\*\*Known bad\*\*[^]*\[permalink\]\(https:\/\/skew\.example\/at\/\w+\/\?lines=1\.27/,
    );
  });
});

describe('the site', () => {
  it.each([
    ['/1.34', '/kubernetes/1.34'],
    ['/v1.34.2', '/kubernetes/v1.34.2'],
    ['/kubernetes/1.34.2', '/kubernetes/v1.34.2'],
    ['/kubernetes/release-1.34', '/kubernetes/1.34'],
    ['/3.5.21-0', '/etcd/3.5.21'],
    ['/CVE-2026-73500', '/advisories/cve-2026-73500'],
  ])('leads from %s to %s, and stays frozen', async (guess, page) => {
    const { snapshot } = await json('/api/v1/projects');
    expect((await get(guess)).headers.get('location')).toBe(page);
    expect((await get(`/at/${snapshot}${guess}`)).headers.get('location')).toBe(
      `/at/${snapshot}${page}`,
    );
  });

  it.each([
    ['/at/nope/', 404, 'See this page as it is now'],
    ['/advisories/cve-2026-7350', 404, '/advisories/cve-2026-73500'],
    ['/kuberentes', 404, 'href="/kubernetes"'],
    ['/etcd/3.5.x', 400, '/etcd/3.5.33'],
    ['/?support=maybe', 400, 'support: &quot;maybe&quot;'],
  ])('answers %s with a %d page that says what to do', async (path, status, advice) => {
    const response = await get(path);
    expect(response.status).toBe(status);
    expect(await response.text()).toContain(advice);
  });

  it('sends a policy that allows only its own scripts', async () => {
    const response = await get('/');
    const [, nonce] =
      /script-src 'self' 'nonce-([^']+)';/.exec(
        response.headers.get('content-security-policy') ?? '',
      ) ?? [];
    const scripts = (await response.text()).match(/<script[^>]*>/g) ?? [];
    expect(scripts.length).toBeGreaterThan(0);
    expect(scripts.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
    expect(response.headers.get('x-content-type-options')).toBe('nosniff');
  });

  it('shows the verdict in the title, the preview and the badge', async () => {
    const html = await (await get('/kubernetes/v1.27.16')).text();
    expect(html.split('</head>')[0]).toContain(
      '<meta property="og:title" content="Kubernetes v1.27.16 pins etcd 3.5.12: Known bad"/>',
    );
    const [, preview = ''] = /og:image" content="https:\/\/skew\.example([^"]+)"/.exec(html) ?? [];
    const image = await get(preview.replaceAll('&amp;', '&'));
    expect(Buffer.from(await image.arrayBuffer()).toString('latin1', 1, 4)).toBe('PNG');
    expect(image.headers.get('cache-control')).toContain('immutable');

    const badge = await get('/badge/kubernetes/1.27.svg');
    expect(await badge.text()).toContain('etcd 3.5.12 · known bad');
    expect(badge.headers.get('cache-control')).toBe('no-cache');
  });

  it('has a valid feed whose entries link to their snapshot', async () => {
    const xml = await (await get('/feed.atom?project=kubernetes')).text();
    expect(XMLValidator.validate(xml)).toBe(true);
    const { feed } = new XMLParser({ ignoreAttributes: false }).parse(xml);
    expect(feed).toMatchObject({
      id: 'https://skew.example/feed.atom?project=kubernetes',
      author: { name: 'etcd-skew' },
      updated: expect.any(String),
    });
    expect(new Set(feed.entry.map(({ id }) => id)).size).toBe(feed.entry.length);
    expect(feed.entry[0].link['@_href']).toMatch(
      /^https:\/\/skew\.example\/at\/\w+\/kubernetes\/v1\.36\.3$/,
    );
    const dates = feed.entry.map(({ updated }) => updated);
    expect(dates).toEqual(dates.toSorted().reverse());
  });

  it('keeps nothing for addresses that name nothing', async () => {
    const cached = async () =>
      /^etcd_skew_page_cache_bytes (\d+)$/m.exec(await (await get('/metrics')).text())?.[1];
    const before = await cached();
    for (let attempt = 0; attempt < 20; attempt += 1)
      await (await get(`/kubernetes/v7.7.${attempt}`)).text();
    expect(Number(before)).toBeGreaterThan(0);
    expect(await cached()).toBe(before);
  });
});
