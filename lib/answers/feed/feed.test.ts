import { expect, test } from 'vitest';
import type { DatedEvent, Facts } from '@/lib/domain/facts';
import { blankImage } from '@/lib/domain/images';
import { contextOf, kubernetesRelease } from '@/test/support/contexts';
import { serverChange } from '@/test/support/pulls';
import { feedEntries } from './feed';

const RUN = '2026-08-23T12:00:00.000Z';
const tag = (ref: string, date: string | null) => ({ ...kubernetesRelease(ref, '3.6.5-0'), date });
const event = (kind: DatedEvent['kind'], ref: string, title = ''): DatedEvent => ({
  ...{ kind, project: 'kubernetes', line: '1.34', ref, title, summary: '' },
  ...{ snapshot: 'test', position: 0, takenAt: RUN },
});
const datesOf = (facts: Partial<Facts>, ...events: DatedEvent[]): string[] =>
  feedEntries(contextOf(facts).index, events).map(({ ref, happenedAt }) => `${ref} ${happenedAt}`);

test('what a first run finds is dated when it happened, newest first', () => {
  const releases = [
    tag('v1.34.2', '2025-10-28'),
    tag('v1.34.9', '2026-06-11'),
    tag('v1.34.10', '2026-08-23'),
  ];
  const events = [
    event('platform-lost', 'v1.34.2'),
    event('release', 'v1.34.9'),
    event('release', 'v1.34.10'),
  ];
  expect(datesOf({ releases }, ...events)).toEqual([
    `v1.34.10 ${RUN}`,
    'v1.34.9 2026-06-11T00:00:00.000Z',
    'v1.34.2 2025-10-28T00:00:00.000Z',
  ]);
});

test('a loss that cannot be dated is left out', () => {
  const releases = [tag('v1.34.2', null)];
  expect(datesOf({ releases }, event('platform-lost', 'v1.34.2'))).toEqual([]);
});

test('a loss by a tag that was pushed again is dated by that push', () => {
  const sightings = ['2025-11-01T00:00:00.000Z', RUN, '2026-09-01T00:00:00.000Z'].map(
    (firstSeen) => ({ digest: firstSeen, firstSeen }),
  );
  const images = [{ ...blankImage('registry.k8s.io/etcd:3.6.5-0', 'found'), sightings }];
  const releases = [tag('v1.34.2', '2025-10-28')];
  expect(datesOf({ releases, images }, event('platform-lost', 'v1.34.2'))).toEqual([
    `v1.34.2 ${RUN}`,
  ]);
});

test("a branch's move is dated by its commit, and never by another's", () => {
  const facts = {
    releases: [kubernetesRelease('release-1.34', '3.6.14-0')],
    changes: [
      serverChange(1, '3.6.4', '3.6.5', { date: '2026-01-05' }),
      serverChange(2, '3.6.5', '3.6.11', { date: '2026-07-02' }),
      serverChange(3, '3.6.11', '3.6.14', { date: '2026-09-01' }),
    ],
  };
  const moved = (to: string) => event('pin-changed', 'release-1.34', `server 3.6.4-0 → ${to}`);
  expect(datesOf(facts, moved('3.6.11-0'), moved('3.6.5-0'))).toEqual([
    `release-1.34 ${RUN}`,
    'release-1.34 2026-07-02T00:00:00.000Z',
  ]);
});
