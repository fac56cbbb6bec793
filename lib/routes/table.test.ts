import { readdirSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { expect, it } from 'vitest';
import { hrefFrom } from '@/lib/domain/links';
import { paramsIn } from '@/lib/domain/path-params';
import { baselineContext } from '@/test/support/contexts';
import { routeOf, ROUTES, pageSummary } from './table';

it('has a route for each page in app/, and a page for each route that is shown', () => {
  const pages = readdirSync('app', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('page.tsx'))
    .map((file) => dirname(sep + file).replaceAll(sep, '/'));
  const shown = ROUTES.filter(({ title, section, footer }) => title ?? section ?? footer);
  expect(ROUTES.map(({ path }) => path)).toEqual(expect.arrayContaining(pages));
  expect(pages).toEqual(expect.arrayContaining(shown.map(({ path }) => path)));
});

it.each([
  ['/images', '/images', {}],
  [
    '/images/quay.io/coreos/etcd:v3.5.12',
    '/images/[...reference]',
    { reference: 'quay.io/coreos/etcd:v3.5.12' },
  ],
  ['/k3s/history', '/[project]/history', { project: 'k3s' }],
  [
    '/k3s/release%2F1.34%2Bk3s1',
    '/[project]/[...ref]',
    { project: 'k3s', ref: 'release/1.34+k3s1' },
  ],
])('takes %s for %s', (pathname, path, params) => {
  expect([routeOf(pathname)?.path, paramsIn(path, pathname)]).toEqual([path, params]);
});

it('keeps a link under the path that the pages are served from', () => {
  const base = { origin: 'https://example.org/skew', moment: { snapshot: 'abc', on: null } };
  expect(hrefFrom({ ...base, isFrozen: false }, '/k3s')).toBe('/skew/k3s');
  expect(hrefFrom({ ...base, isFrozen: true }, '/k3s')).toBe('/skew/at/abc/k3s');
});

const context = baselineContext();

it.each([
  ['/', 'etcd in Kubernetes'],
  ['/talos', 'etcd in Talos'],
  ['/?project=talos', 'etcd in Talos'],
  ['/kops?project=talos', 'etcd in kOps'],
  ['/?project=nothing', 'Not found'],
])('gives %s the title of the project that the page shows', (path, title) => {
  expect(pageSummary(context, new URL(path, 'http://site')).title).toBe(title);
});
