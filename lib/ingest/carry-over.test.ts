import { expect, test } from 'vitest';
import { kubernetesRelease } from '@/test/support/contexts';
import { carryReleasesOver } from './carry-over';

test('a tag that is moved keeps the day that it came out, in later runs too', () => {
  const first = {
    ...kubernetesRelease('v1.34.2', '3.6.5-0'),
    commit: 'a'.repeat(40),
    date: '2025-10-28',
  };
  const moved = [{ ...first, commit: 'b'.repeat(40), date: '2026-01-05' }];
  const states = { etcd: 'ok', upstream: undefined } as const;
  const once = carryReleasesOver(moved, [first], states);
  expect(once).toMatchObject([{ date: first.date, movedFrom: first.commit }]);
  expect(carryReleasesOver(moved, once, states)).toEqual(once);
});
