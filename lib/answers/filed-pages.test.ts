import { expect, it } from 'vitest';
import { noFacts } from '@/lib/domain/fact-keys';
import type { Pull } from '@/lib/domain/pull';
import type { PinChange } from '@/lib/domain/release';
import { FactIndex } from '@/lib/rules/fact-index';
import { parseAddress } from './address';
import { filedPath } from './filed-pages';

const index = new FactIndex({
  ...noFacts(),
  pulls: [{ project: 'kubernetes', number: 7 } as Pull],
  changes: [{ project: 'kubernetes', pullRequest: 5 } as PinChange],
});
const linkTo = (path: string) =>
  filedPath(index, ['kubernetes', 'k3s'], path, { snapshot: 'abc', on: '2026-09-01' });

it.each([
  ['/?open=1.34#line-1.34', '/at/abc/'],
  ['/k3s', '/at/abc/k3s/'],
  ['/talos', '/at/abc/_/'],
  ['/kubernetes/pull/7', '/at/abc/kubernetes/pull/7/'],
  ['/kubernetes/pull/5', '/at/_/kubernetes/pull/5/'],
  ['/k3s/v1.34.1+k3s1#pins', '/at/abc/_/'],
  ['/k3s/release%2F1.34', '/at/abc/_/'],
  ['/images/registry.k8s.io/etcd:3.6.5-0', '/at/abc/_/'],
  ['/upgrade?from=1.33&to=1.34', '/at/abc/_/'],
])('links to %s through the file of %s, and reads the same page back', (path, file) => {
  const link = linkTo(path);
  expect(link.split('?')[0]).toBe(file);
  const { url, at } = parseAddress(link);
  expect([at, url.searchParams.get('on')]).toEqual(['abc', '2026-09-01']);
  for (const name of ['at', 'on']) url.searchParams.delete(name);
  expect(url.pathname + url.search + url.hash).toBe(path);
});

it('keeps a path from the query inside the snapshot, and refuses one that is no path', () => {
  for (const path of ['//k3s/', '/../../k3s', 'k3s', '\\\\k3s'])
    expect(parseAddress(`/at/abc/_/?path=${path}`)).toMatchObject({
      at: 'abc',
      url: { pathname: '/k3s' },
    });
  expect(() => parseAddress('/at/abc/_/?path=/%25zz')).toThrow('not a valid URL');
});
