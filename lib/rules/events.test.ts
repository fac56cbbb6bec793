import { describe, expect, test } from 'vitest';
import type { Advisory } from '@/lib/domain/advisory';
import { bundledFacts, kubernetesRelease, contextOf } from '@/test/support/contexts';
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
