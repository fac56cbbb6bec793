import { expect, it } from 'vitest';
import { contextOf } from '@/test/support/contexts';
import { cachedBySnapshot } from './snapshot-cache';

it('works a view out again only for another snapshot, day or subject', () => {
  let runs = 0;
  const view = cachedBySnapshot(() => (runs += 1));
  const context = contextOf({});
  expect([view(context, 'a'), view({ ...context }, 'a')]).toEqual([1, 1]);
  expect([
    view(context, 'b'),
    view({ ...context, day: '2030-01-01' }, 'a'),
    view(contextOf({}), 'a'),
  ]).toEqual([2, 3, 4]);
});
