import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { canonicalImage, formatImageReference, parseImageReference } from './image-reference';
import { formatPlatform, platformsContradict, platformsMissingFrom } from './platform';

const DIGEST = `sha256:${'a'.repeat(64)}`;

describe('an image reference', () => {
  test.each([
    ['k8s.gcr.io/etcd:3.3.15-0', 'registry.k8s.io/etcd:3.3.15-0'],
    ['gcr.io/google_containers/etcd:3.1.12', 'registry.k8s.io/etcd:3.1.12'],
    ['rancher/hardened-etcd:v3.5.9', 'docker.io/rancher/hardened-etcd:v3.5.9'],
    ['etcd', 'docker.io/library/etcd'],
    ['index.docker.io/etcd', 'docker.io/library/etcd'],
    [`Localhost:5000/etcd:v3@${DIGEST}`, `localhost:5000/etcd:v3@${DIGEST}`],
  ])('%s is stored as %s', (text, name) => {
    expect(canonicalImage(text)).toBe(name);
  });

  test.each([
    '',
    'a.io/etcd:',
    'a.io//etcd',
    'a.io/../etcd',
    'a.io/Etcd',
    'a.io/etcd@sha256:abc',
    'https://a.io/etcd',
    'a.io/etcd:{{ tag }}',
  ])('is not read from %j', (text) => {
    expect(parseImageReference(text)).toBeNull();
  });

  test('reads the same once written out, whatever it was read from', () => {
    const parts = fc.constantFrom(
      'a.io',
      'k8s.gcr.io',
      'index.docker.io',
      'localhost',
      'etcd',
      '5000',
      '/',
      '/',
      ':',
      '@',
      '.',
      '-',
      DIGEST,
    );
    fc.assert(
      fc.property(fc.array(parts, { maxLength: 7 }), (words) => {
        const text = words.join('');
        const reference = parseImageReference(text);
        if (reference)
          expect(parseImageReference(formatImageReference(reference))).toEqual(reference);
        expect(canonicalImage(canonicalImage(text))).toBe(canonicalImage(text));
      }),
      { numRuns: 3000 },
    );
  });
});

describe('a platform', () => {
  test('keeps three parts of a Windows version', () => {
    expect(
      formatPlatform({ os: 'windows', architecture: 'amd64', 'os.version': '10.0.17763.7558' }),
    ).toBe('windows/amd64:10.0.17763');
  });

  test('is not lost by spelling out its default variant', () => {
    expect(
      platformsMissingFrom(
        ['linux/arm/v7', 'linux/arm64'],
        ['linux/arm', 'linux/arm64/v8', 'linux/arm/v6'],
      ),
    ).toEqual(['linux/arm/v6']);
  });

  test.each([
    ['linux/arm64', 'linux/amd64', true],
    ['linux/arm/v7', 'linux/arm/v6', true],
    ['linux/arm/v7', 'linux/arm', false],
    ['windows/amd64:10.0.17763', 'windows/amd64', false],
  ])('%s in the index against %s in the config: contradiction %s', (index, config, expected) => {
    expect(platformsContradict(index, config)).toBe(expected);
  });
});
