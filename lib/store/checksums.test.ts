import { describe, expect, it } from 'vitest';
import { canonicalJson } from '@/lib/domain/canonical-json';
import { noFacts } from '@/lib/domain/fact-keys';
import { Tally } from './checksums';

const review = { minor: '3.5', through: '3.5.21', date: '2025-04-01' };
const other = { ...review, minor: '3.6' };
const withReviews = (...reviews: (typeof review)[]) => ({
  put: { ...noFacts(), reviews },
  withdrawn: [],
});

describe('checksums', () => {
  it('keep the form that stored ones have', () => {
    expect(canonicalJson({ b: [{ z: 0, y: '' }, null], a: true })).toBe(
      '{"a":true,"b":[{"y":"","z":0},null]}',
    );
    // The first half of: printf '{"date":"2025-04-01","minor":"3.5","through":"3.5.21"}' | sha256sum
    expect(new Tally().apply(withReviews(review)).collections).toEqual({
      reviews: { count: 1, hash: '97b29aa626a159b2e2cfb262ff804ff5' },
    });
  });

  it('are not changed by a new field that is empty in old facts, at any depth', () => {
    const added = { flag: false, text: null, list: [] };
    expect(canonicalJson({ ...added, pins: [{ a: 1, ...added }] })).toBe(
      canonicalJson({ pins: [{ a: 1 }] }),
    );
  });

  it('depend on the facts that hold, and not on how they came to', () => {
    const tally = new Tally()
      .apply(withReviews(other, { ...review, through: '3.5.0' }))
      .apply({ ...withReviews(review), withdrawn: [{ collection: 'reviews', key: '3.6' }] });
    expect(tally.collections).toEqual(new Tally().apply(withReviews(review)).collections);
  });
});
