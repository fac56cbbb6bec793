import { describe, expect, test } from 'vitest';
import type { Pin } from '@/lib/domain/release';
import { selectRefs } from '@/lib/projects/extract/refs';
import { releaseFrom } from '@/test/support/trees';
import { fromDeclaration } from './define';
import { type DeclaredPin, declarationSchema } from './schema';

const ACME = { id: 'acme', repository: 'git.example.org/acme/platform' };
const DIGEST = `@sha256:${'a'.repeat(64)}`;

function pinsOf(
  pin: Pick<DeclaredPin, 'format' | 'name'> & Partial<DeclaredPin>,
  text: string,
): Pin[] {
  const project = fromDeclaration({ ...ACME, pins: [{ role: 'server', file: 'f', ...pin }] });
  return releaseFrom(project, 'v1.0.0', { f: text }).pins;
}

test.each([
  ['3.6.8-0', 'r.io/etcd', 'r.io/etcd:3.6.8-0'],
  ['etcd:3.6.8-0', 'r.io/etcd', 'r.io/etcd:3.6.8-0'],
  ['etcd:3.6.8-0', undefined, null],
  ['coreos/etcd:v3.6.8', 'quay.io/coreos/etcd', 'quay.io/coreos/etcd:v3.6.8'],
  ['bitnami/etcd:3.6.8', undefined, 'bitnami/etcd:3.6.8'],
  ['other.io/etcd:3.6.8', 'r.io/etcd', 'other.io/etcd:3.6.8'],
  ['3.6.8', 'r.io/etcd:v{version}', 'r.io/etcd:v3.6.8'],
  ['v3.6.8', 'r.io/etcd:{version}-0', 'r.io/etcd:3.6.8-0'],
  [`3.6.8${DIGEST}`, 'r.io/etcd', `r.io/etcd:3.6.8${DIGEST}`],
])('the value %s with the image %s is %s', (value, image, expected) => {
  expect(pinsOf({ format: 'yaml', name: 'v', image }, `v: ${value}\n`)).toMatchObject([
    { version: '3.6.8', image: expected },
  ]);
});

describe('a pattern', () => {
  test('is matched against the whole file, and its line is that of the group', () => {
    expect(
      pinsOf({ format: 'regex', name: String.raw`^etcd\s+is (\S+)$` }, 'a\netcd\nis 3.6.8\nb\n'),
    ).toMatchObject([{ site: 'f pin', version: '3.6.8', lineNumber: 3 }]);
  });

  test('that matches nothing says so', () => {
    expect(pinsOf({ format: 'regex', name: 'etcd:(.+)' }, 'a\n')[0]?.problem).toBe(
      'a match of /etcd:(.+)/ is not in the file',
    );
  });

  test('that would never end is stopped', () => {
    expect(() => pinsOf({ format: 'regex', name: '^(a+)+$' }, `${'a'.repeat(99)}!`)).toThrow(
      'The pattern /^(a+)+$/ was stopped after 1 s on f.',
    );
  });
});

describe.each([
  ['regex', String.raw`v: (\S+)`],
  ['yaml', 'v'],
] as const)('format %s', (format, name) => {
  test.each(['users', 'tests'] as const)('names both lines of two values for %s', (audience) => {
    expect(pinsOf({ format, name, audience }, 'v: 3.6.8\n---\nv: 3.5.9\n')).toMatchObject([
      {
        version: null,
        path: 'f',
        lineNumber: 1,
        problem: 'it matches several values, "3.6.8" on line 1 and "3.5.9" on line 3',
      },
    ]);
  });

  test('has each place of one value', () => {
    expect(pinsOf({ format, name }, 'v: 3.6.8\n---\nv: 3.6.8\n')).toMatchObject([
      { version: '3.6.8', lineNumber: 1 },
      { version: '3.6.8', lineNumber: 3 },
    ]);
  });
});

test.each([
  ['0.20.1', 'v0.20.1 release-0.20 v0.21.0 main'],
  ['0.20', 'v0.20.0 v0.20.1 release-0.20 v0.21.0 main'],
  ['2025-01-06', 'v0.21.0 main'],
])('since %s reads %s', (since, expected) => {
  const names = 'v0.9.0 release-0.9 v0.20.0-rc.1 v0.20.0 v0.20.1 release-0.20 v0.21.0 main';
  const refs = names.split(' ').map((name, at) => ({
    name,
    kind: name.startsWith('v') ? ('tag' as const) : ('branch' as const),
    date: `2025-01-0${at}`,
  }));
  const read = selectRefs(fromDeclaration({ ...ACME, since, pins: [] }).refs, refs);
  expect(read.flatMap(({ name, tracked }) => (tracked ? name : [])).join(' ')).toBe(expected);
});

test('refuses the id of an early page, and takes that of a later one, so that no config stops loading', () => {
  const isTaken = (id: string) => !declarationSchema.shape.id.safeParse(id).success;
  expect(['api', 'at', 'compare', 'readyz'].filter(isTaken)).toHaveLength(4);
  expect(isTaken('vulnerabilities')).toBe(false);
});
