import { describe, expect, test } from 'vitest';
import type { Advisory } from '@/lib/domain/advisory';
import type { Facts } from '@/lib/domain/facts';
import { blankImage } from '@/lib/domain/images';
import type { Release } from '@/lib/domain/release';
import { bundledFacts, kubernetesRelease, contextOf } from '@/test/support/contexts';
import { kubernetesPull } from '@/test/support/pulls';
import { eventsBetween } from './events';

describe('a floor for going to etcd 3.6', () => {
  test('that a new advisory raises turns an unchanged release red in the feed, once', () => {
    const { advisories } = bundledFacts(false);
    const added = {
      ...advisories.find(({ id }) => id === 'data-inconsistency-3-5'),
      id: 'new-fault',
      ranges: [{ introduced: '3.5.20', fixed: '3.5.26', until: null }],
    } as Advisory;
    const releases = ['v1.33.12', 'v1.33.13'].map((ref) => kubernetesRelease(ref, '3.5.24-0'));
    const [before, after] = [
      contextOf({ releases }),
      contextOf({ releases, advisories: [...advisories, added] }),
    ];
    expect(eventsBetween(before.index.facts, after.index.facts, after.day)).toMatchObject([
      {
        kind: 'turned-bad',
        ref: 'v1.33.13',
        title: expect.stringContaining('is now known-bad'),
        summary: expect.stringContaining('new-fault'),
      },
    ]);
    expect(eventsBetween(after.index.facts, after.index.facts, after.day)).toEqual([]);
  });
});

describe('the feed', () => {
  const eventsOf = (before: Partial<Facts>, after: Partial<Facts>) =>
    eventsBetween(contextOf(before).index.facts, contextOf(after).index.facts, '2026-08-23');
  const titles = (before: Release[], after: Release[]): string[] =>
    eventsOf({ releases: before }, { releases: after }).map(({ title }) => title);

  test('tells of a new release, but not of an old one read late', () => {
    const [first, second, third] = ['v1.34.0', 'v1.34.1', 'v1.34.2'].map((ref) =>
      kubernetesRelease(ref, '3.6.4-0'),
    ) as [Release, Release, Release];
    expect(titles([second], [first, second, third])).toEqual([
      'Kubernetes v1.34.2 came out with etcd 3.6.4 (Caution)',
    ]);
  });

  test('does not call a pin that became unreadable gone', () => {
    const [before, after] = [{}, { map: '' }].map((pins) =>
      kubernetesRelease('release-1.34', '3.6.4-0', pins),
    ) as [Release, Release];
    const unread = {
      ...after,
      pins: after.pins.map((pin) => (pin.problem ? { ...pin, raw: null } : pin)),
    };
    expect(titles([before], [unread])).toEqual([
      'Kubernetes release-1.34: etcd server 3.6.4-0 → unknown (Unknown)',
    ]);
  });

  test('gives the verdict of a branch that moves to a known-bad version', () => {
    const [before, after] = ['3.6.14-0', '3.5.12-0'].map((server) =>
      kubernetesRelease('release-1.34', server, { client: '3.6.14' }),
    ) as [Release, Release];
    expect(titles([before], [after])).toEqual([
      'Kubernetes release-1.34: etcd server 3.6.14-0 → 3.5.12-0 (Known bad)',
    ]);
  });

  test('tells of a branch that turns known-bad with the same pins', () => {
    const releases = [kubernetesRelease('release-1.34', '3.6.14-0')];
    const images = [blankImage('registry.k8s.io/etcd:3.6.14-0', 'missing')];
    expect(eventsOf({ releases }, { releases, images })).toMatchObject([
      { kind: 'turned-bad', title: expect.stringContaining('release-1.34 is now known-bad') },
    ]);
  });

  test('gives the verdict of a pull request, whatever its stage', () => {
    const [sound, bad] = ['3.6.14', '3.5.12'].map((to) => ({
      pulls: [kubernetesPull(7, '1.34', '3.6.11', to)],
    })) as [Partial<Facts>, Partial<Facts>];
    expect(eventsOf(sound, bad)).toMatchObject([
      {
        title: 'Kubernetes 1.34: #7 would move the etcd server 3.6.11 → 3.5.12 (Known bad)',
        summary: expect.stringContaining('Verdict: Known bad. Stage: ready.'),
      },
    ]);
    expect(eventsOf(bad, bad)).toEqual([]);
  });

  test('tells of a pull request that a new advisory turns known-bad', () => {
    const pulls = [kubernetesPull(7, '1.34', '3.5.11', '3.5.12')];
    expect(eventsOf({ pulls, advisories: [] }, { pulls })).toMatchObject([
      { title: 'Kubernetes 1.34: #7 has a new verdict (Known bad)' },
    ]);
  });
});
