import { describe, expect, test } from 'vitest';
import type { Release } from '@/lib/domain/release';
import { cozystack } from '@/lib/projects/cozystack/cozystack';
import {
  COZYSTACK_OVERRIDE,
  cozystackFiles,
  operatorKnowledge,
} from '@/lib/projects/cozystack/samples.test';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import {
  baselineContext,
  findingIn,
  kubernetesRelease,
  contextOf,
  viewOf,
} from '@/test/support/contexts';
import { releaseFrom } from '@/test/support/trees';

const baseline = baselineContext();

const viewAlone = (release: Release) =>
  viewOf(contextOf({ releases: [release] }), release.ref, release.project);

describe("a server inherited from an operator's default", () => {
  test('makes Cozystack v1.5.4 known-bad, with the chain and the effect on its tenants', () => {
    const { release } = viewOf(baseline, 'v1.5.4', 'cozystack');
    expect(release).toMatchObject({
      verdict: 'known-bad',
      server: { version: '3.5.12', image: 'quay.io/coreos/etcd:v3.5.12' },
    });
    expect(release.pins).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          role: 'link',
          raw: 'v0.4.5',
          url: expect.stringMatching(/cozystack\/cozystack\/blob\/\w{40}\/.*Chart\.yaml#L\d/),
        }),
        expect.objectContaining({
          role: 'server',
          url: expect.stringMatching(/cozystack\/etcd-operator\/blob\/\w{40}\//),
        }),
      ]),
    );
    expect(findingIn(release, 'pin-inherited')).toBeDefined();
    expect(findingIn(release, 'watch-progress-unsupported')?.message).toMatch(
      /Effect on Kubernetes [^:]*1\.35/,
    );
  });

  test('gives way to an override, which no tag ever had', () => {
    const overridden = releaseFrom(
      cozystack,
      'release-1.6',
      cozystackFiles('v0.4.5', COZYSTACK_OVERRIDE),
      operatorKnowledge,
    );
    expect(viewAlone(overridden).release.server?.version).toBe('3.5.31');
    const tags = baseline.index.lines('cozystack').flatMap((line) => line.tags);
    expect(tags.filter(({ pins }) => pins.some(({ version }) => version === '3.5.31'))).toEqual([]);
    expect(viewOf(baseline, 'v1.6.0', 'cozystack').release.server?.version).toBe('3.6.11');
  });
});

describe("kubeadm's map", () => {
  test('decides the server when the default is stale, and drift names the stale pins', () => {
    const { release } = viewAlone(
      kubernetesRelease('v1.32.10', '3.5.24-0', { others: '3.5.16-0' }),
    );
    expect(release.server?.version).toBe('3.5.24');
    expect(findingIn(release, 'pin-drift')).toMatchObject({
      level: 'caution',
      message: expect.stringContaining('3.5.16-0 in kubeadm default'),
    });
    expect(viewOf(baseline, 'v1.32.10').release.server?.version).toBe('3.5.24');
  });

  test('with computed keys is evaluated in the known form, and "could not read" in any other', () => {
    const [known, unknown] = ['getSkewedKubernetesVersion', 'skewBy'].map(
      (name) =>
        viewAlone(
          kubernetesRelease('v1.35.0', '3.6.6-0', {
            map: `uint8(${name}(-1).Minor()): "3.6.5-0",\nuint8(${name}(0).Minor()): "3.6.6-0",`,
          }),
        ).release,
    );
    expect(known?.server?.version).toBe('3.6.6');
    expect(unknown).toMatchObject({ verdict: 'unknown', server: null });
    expect(unknown && findingIn(unknown, 'pin-unreadable')?.message).toMatch(
      /constants\.go:\d+: the key .* cannot be evaluated/,
    );
  });

  test("with no key for its own minor gives the nearest key's version, with a note", () => {
    const { release } = viewAlone(
      kubernetesRelease('v1.27.0', '3.5.7-0', { map: '25: "3.5.6-0",\n26: "3.5.7-0",' }),
    );
    expect(release.server?.version).toBe('3.5.7');
    expect(findingIn(release, 'pin-inferred')).toMatchObject({
      level: 'note',
      message: expect.stringContaining('nearest, 1.26'),
    });
  });

  test("has its other entries set against those lines' own pins", () => {
    const releases = [
      kubernetesRelease('release-1.19', '3.4.13-0'),
      kubernetesRelease('release-1.20', '3.4.13-0', {
        map: '18: "3.4.3-0",\n19: "3.4.9-1",\n20: "3.4.13-0",',
      }),
    ];
    expect(viewOf(contextOf({ releases }), 'release-1.20').otherLines).toMatchObject([
      { line: '1.19', pin: { raw: '3.4.9-1' }, own: { raw: '3.4.13-0' }, older: 'map' },
      { line: '1.18', own: null, older: null },
    ]);
  });
});

test.each([
  ['3.5.13-0', '3.5.13', false],
  ['v3.5.13-k3s1', '3.5.13', false],
  ['3.5.0-0', '3.5.0', true],
])('the suffix of %s does not make it a pre-release of %s', (raw, version, isBad) => {
  const { release } = viewAlone(
    kubernetesRelease('v1.30.0', raw, { client: '3.5.13', others: '3.5.13-0' }),
  );
  expect([release.server?.version, release.verdict === 'known-bad']).toEqual([version, isBad]);
  expect(ownVerdict(baseline, { server: raw }).verdict === 'known-bad').toBe(isBad);
});
