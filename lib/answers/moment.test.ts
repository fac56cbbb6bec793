import { expect, it } from 'vitest';
import { baselineContext } from '@/test/support/contexts';
import { momentOf } from './moment';

const context = baselineContext();

it('puts the day in a link only once a support date has passed since the snapshot', () => {
  expect(momentOf({ ...context, day: '2026-08-24' }).on).toBeNull();
  expect(momentOf({ ...context, day: '2026-10-28' }).on).toBe('2026-10-28');
});
