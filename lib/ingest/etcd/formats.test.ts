import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compareSemver } from '@/lib/domain/semver';
import { packModules, unpackModules } from '@/lib/domain/etcd-build';
import { FormatError } from '@/lib/projects/formats/text';
import { CHANGELOG_3_6, ETCD_RECORD, pullLink } from '@/test/support/etcd-sources';
import { parseChangelog } from './changelog';
import { clientCodeOf } from './client-code';
import { parseRecord } from './osv';
import { parseGoMod, parseGoSum } from './requirements';

describe('a changelog', () => {
  it('is read in its older form too, with nested points, wrapped lines and code', () => {
    const text = `## [v3.4.10](https://example.org/v3.4.10) (2020-07-16)

See [code changes](${pullLink(1)}).

### Package \`wal\`

* Fix [\`a[0]\` being **lost**](https://github.com/coreos/etcd/pull/12)
  on restart (cve-2020-15106).
  - Also [here](${pullLink(13)}).

\`\`\`
## v3.4.9
- no entry
\`\`\`

## Other matters

- no entry either
`;
    expect([...parseChangelog(text)]).toEqual([
      [
        '3.4.10',
        [
          {
            section: 'Package wal',
            text: 'Fix a[0] being lost on restart (cve-2020-15106).',
            pulls: [12, 13],
            ids: ['CVE-2020-15106'],
          },
        ],
      ],
    ]);
  });

  it.each([
    ['', 'no heading'],
    ['## v3.6.1\n\0', 'not text'],
    ['## v3.6.1\n<<<<<<< ours\n', 'conflict'],
    ['## v3.6.1\n```\n## v3.6.0\n', 'not closed'],
    [`## v3.6.1\n${'- x\n'.repeat(2001)}`, 'over 2000 entries'],
  ])('is refused with the cause $1', (text, cause) => {
    expect(() => parseChangelog(text)).toThrow(cause);
  });
});

describe('a record', () => {
  const rangesIn = (name: string, affected: object) =>
    parseRecord(JSON.stringify({ id: 'GO-1', affected: [{ package: { name }, ...affected }] }))
      ?.affected[0].ranges;

  it('may give its events in any order', () => {
    const events = [
      { fixed: '1.25.1' },
      { fixed: '1.9.0' },
      { introduced: '1.25.0-0' },
      { introduced: '0' },
    ];
    expect(rangesIn('stdlib', { ranges: [{ events }] })).toEqual([
      { introduced: '0', fixed: '1.9.0' },
      { introduced: '1.25.0-0', fixed: '1.25.1' },
    ]);
  });

  it("has etcd's own version numbers read, but no other project's", () => {
    const custom_ranges = [{ events: [{ introduced: '3.2.22' }, { fixed: '3.4.22' }] }];
    const affected = {
      ranges: [{ events: [{ introduced: '0' }] }],
      ecosystem_specific: { custom_ranges },
    };
    expect(rangesIn('go.etcd.io/etcd', affected)).toHaveLength(2);
    expect(rangesIn('github.com/coreos/etcd-operator', affected)).toHaveLength(1);
  });
});

it.each([
  ['changelog', CHANGELOG_3_6, parseChangelog],
  ['record', Object.values(ETCD_RECORD)[0] ?? '', parseRecord],
])('a damaged %s gives storable values or a reason', (_, text, parse) => {
  const damage = fc.tuple(fc.nat(text.length), fc.nat(40), fc.string({ unit: 'binary' }));
  fc.assert(
    fc.property(damage, ([at, length, junk]) => {
      try {
        const read = parse(text.slice(0, at) + junk + text.slice(at + length));
        expect(JSON.stringify(read instanceof Map ? [...read] : read)).not.toMatch(/\\u0000|\\ud/);
      } catch (error) {
        expect(error).toBeInstanceOf(FormatError);
      }
    }),
    { seed: 33186, numRuns: 300 },
  );
});

it('orders module versions as semver.org does', () => {
  const ordered = [
    ...['0', '0.0.0-20190116061207-43a291ad63a2', '0.0.0-20210331224755-41bb18bfe9da', '0.9.0'],
    ...['0.38.0', '1.0.0-0', '1.0.0-alpha', '1.0.0-alpha.1', '1.0.0-alpha.beta', '1.0.0-beta.2'],
    ...['1.0.0-beta.11', '1.0.0-rc.1', '1.0.0', '3.2.0+incompatible'],
  ];
  for (const [i, a] of ordered.entries())
    for (const [j, b] of ordered.entries())
      expect([a, b, Math.sign(compareSemver(a, b)) || 0]).toEqual([a, b, Math.sign(i - j)]);
});

it("gives back every tag's modules after packing them", () => {
  const requirements = fc.dictionary(
    fc.constantFrom('a', 'b', 'c'),
    fc.constantFrom('1.0.0', '1.1.0'),
  );
  const tags = fc.dictionary(
    fc.constantFrom('3.5.9', '3.5.10', '3.6.0-rc.0', '3.6.0'),
    requirements,
  );
  fc.assert(
    fc.property(tags, (given) => {
      const byTag = new Map(
        Object.entries(given).map(([tag, own]) => [tag, new Map(Object.entries(own))]),
      );
      const etcdBuilds = [...byTag.keys()].map((version) => ({ version, hasModules: true }));
      expect(unpackModules({ etcdBuilds, etcdModules: packModules(byTag) })).toEqual(byTag);
    }),
    { seed: 33186 },
  );
});

it('finds the client of 3.4 where it was then', () => {
  const paths = [
    'clientv3/kv.go',
    'clientv3/integration/kv.go',
    'pkg/types/id.go',
    'client/v3/kv.go',
  ];
  const files = new Map(paths.map((path) => [path, 'id']));
  expect([...clientCodeOf('3.4.45', files, undefined).keys()]).toEqual(paths.toSpliced(1, 1));
  expect([...clientCodeOf('3.5.0', files, undefined).keys()]).toEqual(['client/v3/kv.go']);
});

describe("a tag's modules", () => {
  it.each([
    ['', false],
    ['go 1.16', false],
    ['go 1.17', true],
    ['go 1.24.0', true],
  ])('are all in a go.mod that says "%s": %s', (directive, listsAll) => {
    expect(parseGoMod(`module example.org/a\n\n${directive}\n`).listsAll).toBe(listsAll);
  });

  it('are in go.sum the newest of each whose code has a checksum', () => {
    const text = `example.org/a v0.10.0 h1:x=\r
example.org/a v0.9.0 h1:x=
example.org/a v0.11.0/go.mod h1:x=
example.org/b v1.0.0/go.mod h1:x=
`;
    expect(parseGoSum(text)).toEqual(new Map([['example.org/a', '0.10.0']]));
    expect(() => parseGoSum('<<<<<<< HEAD\n')).toThrow(FormatError);
  });
});
