import { describe, expect, test } from 'vitest';
import type { Advisory } from '@/lib/domain/advisory';
import type { Image } from '@/lib/domain/image';
import { blankImage } from '@/lib/domain/images';
import type { Release } from '@/lib/domain/release';
import {
  baselineContext,
  bundledFacts,
  findingIn,
  idsOf,
  kubernetesRelease,
  contextOf,
  viewOf,
} from '@/test/support/contexts';
import { upgradeRules } from '@/lib/rules/checks/upgrade-rules';
import { FactIndex } from './fact-index';
import { judgeRelease } from './judge';
import { judgeChange } from './judge-change';
import { judgeState } from './judge-state';
import { describeRange } from './ranges';
import { skewBetween } from './skew';
import { stateOf, stateOfVersions, type Versions } from './state';
import { supportState } from './support';

const UNREADABLE_MAP = { map: '34: tag(),' };

const judged = (release: Release, images: Image[] = []) =>
  judgeRelease(new FactIndex({ ...bundledFacts(false), images }), release);

const judgeVersions = (index: FactIndex, versions: Versions) =>
  judgeState(index, stateOfVersions(index, versions));

const changeBetween = (index: FactIndex, from: Release, to: Release) =>
  judgeChange(index, stateOf(index, from), stateOf(index, to));

describe('a verdict', () => {
  test('is known-bad for every server from 3.5.0 to 3.5.12, on any Kubernetes or none', () => {
    const { index } = contextOf({});
    for (let patch = 0; patch <= 12; patch += 1)
      for (const kubernetes of [undefined, '1.22', '1.35.1'])
        expect(judgeVersions(index, { server: `3.5.${patch}`, kubernetes }).verdict).toBe(
          'known-bad',
        );
  });

  test('matches a server advisory to the server alone', () => {
    expect(
      idsOf(judged(kubernetesRelease('v1.31.0', '3.5.15-0', { client: '3.5.9' })).findings),
    ).not.toContain('watch-progress-unsupported');
  });

  test('is unknown with an unreadable server, unless the client is known-bad', () => {
    const verdicts = ['3.6.14', '3.5.0'].map(
      (client) =>
        judged(kubernetesRelease('v1.34.0', '3.6.14-0', { client, ...UNREADABLE_MAP })).verdict,
    );
    expect(verdicts).toEqual(['unknown', 'known-bad']);
  });

  test('counts no note', () => {
    const { verdict, findings } = judged(
      kubernetesRelease('v1.34.0', '3.6.14-0', { client: '3.6.13' }),
    );
    expect([verdict, idsOf(findings)]).toEqual([
      'ok',
      expect.arrayContaining(['client-server-skew']),
    ]);
  });

  test.each(['3.6.99', '3.9.0', '3.5.0-rc.0'])(
    'is never clean for %s, which nobody has reviewed',
    (server) => {
      expect(idsOf(judgeVersions(contextOf({}).index, { server }).findings)).toContain(
        'not-reviewed',
      );
    },
  );

  test('is known-bad when the image that users pull is missing, whichever pin names it first', () => {
    const release = kubernetesRelease('v1.34.0', '3.6.14-0');
    const reordered = { ...release, pins: release.pins.toReversed() };
    expect(
      judged(reordered, [blankImage('registry.k8s.io/etcd:3.6.14-0', 'missing')]).verdict,
    ).toBe('known-bad');
  });
});

test('revisions whose digests are unknown are a note, and a retired registry name is no drift', () => {
  expect(
    findingIn(judged(kubernetesRelease('v1.34.0', '3.6.14-1', { others: '3.6.14-0' })), 'pin-drift')
      ?.level,
  ).toBe('note');
  expect(
    findingIn(
      judged(kubernetesRelease('v1.34.0', '3.6.14-0', { registry: 'k8s.gcr.io' })),
      'pin-drift',
    ),
  ).toBeUndefined();
});

test('a git tag that has moved is a caution', () => {
  expect(
    findingIn(
      judged({ ...kubernetesRelease('v1.34.0', '3.6.14-0'), movedFrom: 'a'.repeat(40) }),
      'tag-moved',
    )?.level,
  ).toBe('caution');
});

test.each([
  ['3.6.4', '3.6.5', '1 patch', 'server'],
  ['3.6.4', '3.5.24', '1 minor', 'client'],
  ['3.7.0-rc.0', '3.7.0', 'a pre-release', 'server'],
])('the skew of client %s and server %s is %s', (client, server, size, ahead) => {
  expect(skewBetween(client, server)).toEqual({ size, ahead });
});

test.each([
  ['3.5.0', '3.5.1', '3.5.0'],
  ['3.4.0', '3.6.0', '3.4.0–3.5.x'],
  ['3.6.0-alpha.0', '3.6.0-rc.1', '3.6.0-alpha.0 to before 3.6.0-rc.1'],
  ['3.7.0', '4.0.0', '3.7.0 to before 4.0.0'],
])('the range from %s, fixed in %s, is written %s', (introduced, fixed, text) => {
  expect(describeRange({ introduced, fixed, until: null })).toBe(text);
});

test('a rule that limits a step both ways fires both ways', () => {
  const facts = bundledFacts(false);
  const advisories = facts.advisories
    .filter(({ id }) => id === 'upgrade-one-minor-at-a-time')
    .map((rule): Advisory => ({ ...rule, maxMinorsDown: 1 }));
  const index = new FactIndex({ ...facts, advisories });
  expect(
    ['3.3.0', '3.4.0', '3.6.0', '3.7.0'].map(
      (after) => upgradeRules(index, '3.5.0', after, false).length,
    ),
  ).toEqual([1, 0, 0, 1]);
});

test('the previous release skips pre-releases, and crosses lines as of its date', () => {
  const dated = {
    'v1.33.3': '2025-07-15',
    'v1.33.5': '2025-09-09',
    'v1.34.0-rc.0': '2025-08-06',
    'v1.34.0': '2025-08-27',
    'v1.34.1-rc.0': '2025-09-01',
    'v1.34.1': '2025-09-09',
    'release-1.34': '2025-10-01',
  };
  const { index } = contextOf({
    releases: Object.entries(dated).map(([ref, date]) => ({
      ...kubernetesRelease(ref, '3.6.4-0'),
      date,
    })),
  });
  const previousOf = (ref: string) =>
    index.facts.releases
      .filter((each) => each.ref === ref)
      .map((each) => index.previous(each)?.ref)[0];
  expect(['v1.33.3', 'v1.34.0', 'v1.34.1', 'release-1.34'].map(previousOf)).toEqual([
    undefined,
    'v1.33.3',
    'v1.34.0',
    'v1.34.1',
  ]);
});

test('a side that was never read loses no platform', () => {
  const releases = [
    kubernetesRelease('v1.34.1', '3.6.4-0'),
    kubernetesRelease('v1.34.2', '3.6.5-0'),
  ];
  const images = bundledFacts(true).images.filter(({ reference }) =>
    reference.endsWith(':3.6.4-0'),
  );
  const { release, change } = viewOf(contextOf({ releases, images }), 'v1.34.2');
  expect([findingIn(release, 'platform-lost'), release.platforms, change?.platforms.lost]).toEqual([
    undefined,
    null,
    null,
  ]);
});

test.each([
  ['kubernetes', '1.34', '2026-08-26', 'supported'],
  ['kubernetes', '1.34', '2026-10-27', 'maintenance'],
  ['kubernetes', '1.34', '2026-10-28', 'ended'],
  ['kubernetes', '1.37', '2026-08-23', 'development'],
  ['talos', '1.5', '2026-08-23', 'unknown'],
])('%s %s on %s is %s', (project, name, day, state) => {
  const { index } = baselineContext();
  const line = index.line(project, name);
  expect(line && supportState(index, line, day)).toBe(state);
});

describe('a change resolves nothing', () => {
  const from = kubernetesRelease('v1.34.0', '3.5.0-0', { others: '3.5.1-0' });

  test('by making a pin unreadable', () => {
    const to = kubernetesRelease('v1.34.1', '3.6.14-0', { client: 'broken', ...UNREADABLE_MAP });
    expect(changeBetween(contextOf({}).index, from, to).resolved).toEqual([]);
  });

  test('about the image while the new image has not been read', () => {
    const to = kubernetesRelease('v1.34.1', '3.6.14-0');
    const missing = blankImage('registry.k8s.io/etcd:3.5.0-0', 'missing');
    const found = blankImage('registry.k8s.io/etcd:3.6.14-0', 'found');
    const resolves = (images: Image[]): boolean =>
      idsOf(changeBetween(contextOf({ images }).index, from, to).resolved).includes(
        'image-missing',
      );
    expect([resolves([missing]), resolves([missing, found])]).toEqual([false, true]);
  });
});
