import { describe, expect, test } from 'vitest';
import {
  baselineContext,
  findingIn,
  kubernetesRelease,
  contextOf,
  viewOf,
} from '@/test/support/contexts';

const baseline = baselineContext();

const knownBadIn = ({ findings }: Parameters<typeof findingIn>[0]): string[] => [
  ...new Set(
    findings
      .filter(({ level }) => level === 'known-bad')
      .map(({ about, version }) => `${about} ${version}`),
  ),
];

describe('a client left behind when the server moved', () => {
  test('is known-bad in v1.23.0, beside its server', () => {
    expect(knownBadIn(viewOf(baseline, 'v1.23.0').release).sort()).toEqual([
      'client 3.5.0',
      'server 3.5.1',
    ]);
  });
});

describe('a pin that goes down', () => {
  test('between two lines is a finding on the newer one', () => {
    const { newest } = baseline.index.line('kubernetes', '1.30') ?? {};
    expect(
      findingIn(viewOf(baseline, newest?.ref ?? '').release, 'older-than-previous-line')?.message,
    ).toMatch(/3\.5\.15.*3\.5\.16 that v1\.29\.15/);
  });
});

describe('a thing is said once', () => {
  test('for two pins of one version', () => {
    const one = kubernetesRelease('v1.34.0', '3.5.12-0');
    const [single, double] = [
      one,
      { ...one, pins: [...one.pins, { ...one.pins[1], site: 'twin' }] },
    ].map((release) => viewOf(contextOf({ releases: [release] }), 'v1.34.0').release.findings);
    expect(double).toEqual(single);
  });
});
