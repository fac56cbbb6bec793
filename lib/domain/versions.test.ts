import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseEtcdSpelling, parseEtcdVersion, pinnedCommit, respell } from './etcd-version';
import { compareTags, parseKubernetesVersion, parseReleaseTag } from './release-tag';
import { compareVersions, isOlder, isVersion, minorOf, shiftMinor } from './version';

const small = fc.nat(40);
const numbers = fc.tuple(small, small).map(([minor, patch]) => `3.${minor}.${patch}`);
const label = fc
  .tuple(fc.constantFrom('alpha', 'beta', 'rc'), small)
  .map((parts) => parts.join('.'));
const version = fc.oneof(
  numbers,
  fc.tuple(numbers, label).map((parts) => parts.join('-')),
);
const prefix = fc.constantFrom('', 'v');
const suffix = fc.constantFrom(
  '',
  '-0',
  '-12',
  '-arm64',
  '-k3s1',
  '-k3s1.30',
  '-k3s1-build20240418',
  '+incompatible',
);
const commit = fc.stringMatching(/^[0-9a-f]{12}$/);
const noise = fc
  .array(
    fc.constantFrom(
      ...'v 3 1 0 5 12 . . . - + rc alpha k3s1 x 20200520232829'.split(' '),
      ' ',
      '\n',
      '٣',
    ),
    { maxLength: 12 },
  )
  .map((parts) => parts.join(''));

describe('the order of versions', () => {
  test('is by number, with pre-releases before their release', () => {
    const ordered = [
      '3.4.45',
      '3.5.0-alpha.0',
      '3.5.0-beta.4',
      '3.5.0-rc.2',
      '3.5.0-rc.10',
      '3.5.0',
      '3.5.9',
      '3.5.10',
      '3.10.0',
    ];
    expect(ordered.toReversed().sort(compareVersions)).toEqual(ordered);
  });

  test('is total', () => {
    fc.assert(
      fc.property(version, version, version, (a, b, c) => {
        expect(compareVersions(a, b) + compareVersions(b, a)).toBe(0);
        expect(compareVersions(a, b) === 0).toBe(a === b);
        if (isOlder(a, b) && isOlder(b, c)) expect(isOlder(a, c)).toBe(true);
      }),
    );
  });

  test('keeps the zero of 1.30', () => {
    expect([minorOf('1.30.2'), shiftMinor('1.29', 1)]).toEqual(['1.30', '1.30']);
  });
});

describe('an etcd version', () => {
  test('is the same under any prefix, revision, architecture or fork label', () => {
    fc.assert(
      fc.property(prefix, version, suffix, (prefix, version, suffix) => {
        expect(parseEtcdSpelling(prefix + version + suffix)).toEqual({ prefix, version, suffix });
      }),
    );
  });

  test('is never read from the numbers of a pseudo-version, whole or cut short', () => {
    const base = fc.oneof(
      fc.constant('v3.0.0-'),
      numbers.map((each) => `v${each}-0.`),
      fc.constant('v3.5.0-alpha.5.0.'),
    );
    fc.assert(
      fc.property(base, commit, fc.nat(12), (start, hash, cut) => {
        const raw = `${start}20200520232829-${hash}`;
        expect(pinnedCommit(raw)).toBe(hash);
        expect(parseEtcdVersion(raw.slice(0, raw.length - cut))).toBeNull();
      }),
    );
  });

  test.each([
    '',
    '3.5',
    '3.5.x',
    '3.5.1.2',
    '3.05.1',
    '1.34.2',
    'v0.5.0',
    'v3.0.20230630',
    '3.6.0-pre',
    '3.6.0-rc',
    '3.6.0-RC1',
    '3.5.0-3.5.12',
    '3.5.21\n',
    'latest',
  ])('is not read from %j', (raw) => {
    expect(parseEtcdVersion(raw)).toBeNull();
  });

  test('can be compared whenever it is read from any text', () => {
    fc.assert(
      fc.property(noise, (text) => {
        const read = [
          parseEtcdVersion(text),
          parseKubernetesVersion(text),
          parseReleaseTag(text)?.version,
        ];
        for (const each of read) if (each) expect(isVersion(each)).toBe(true);
      }),
      { numRuns: 3000 },
    );
  });

  test('reads back as the target once respelled', () => {
    fc.assert(
      fc.property(prefix, version, suffix, version, (prefix, version, suffix, target) => {
        const written = respell(
          { prefix, version, suffix },
          { prefix: '', version: target, suffix: '' },
        );
        expect(parseEtcdSpelling(written)).toMatchObject({ prefix, version: target });
      }),
    );
  });

  test.each([
    ['3.5.9-2', '3.5.15', '3.5.15-0'],
    ['3.5.9-2', '3.5.9', '3.5.9-2'],
    ['3.5.9-0', '3.5.15-1', '3.5.15-1'],
    ['v3.5.9', '3.5.15-1', 'v3.5.15'],
    ['v3.5.9-arm64', '3.5.15-1', 'v3.5.15-arm64'],
  ])('written %s and moved to %s becomes %s', (current, target, written) => {
    const [from, to] = [parseEtcdSpelling(current), parseEtcdSpelling(target)];
    expect(from && to && respell(from, to)).toBe(written);
  });
});

describe('release tags', () => {
  test('put a re-release after the release, and its candidates in between', () => {
    const ordered = [
      'v1.25.15-rc1+rke2r1',
      'v1.25.15+rke2r1',
      'v1.25.15-rc1+rke2r2',
      'v1.25.15+rke2r2',
      'v1.25.15+rke2r10',
      'v1.25.16+rke2r1',
    ];
    expect(ordered.toReversed().sort(compareTags)).toEqual(ordered);
  });

  test.each([
    ['v1.33.7+k3s1', '1.33.7'],
    ['v1.35.0-rc1+rke2r1', '1.35.0-rc.1'],
    ['v1.30', '1.30'],
    ['3.5.21', null],
    ['latest', null],
    ['1 1.31.9', null],
    ['1.30.0 or 1.31.9', null],
  ])('give the Kubernetes version of %s', (text, expected) => {
    expect(parseKubernetesVersion(text)).toBe(expected);
  });
});
