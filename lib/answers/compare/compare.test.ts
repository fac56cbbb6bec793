import { expect, test } from 'vitest';
import { baselineContext } from '@/test/support/contexts';
import { compare } from './compare';

const baseline = baselineContext();

test('the bundled images show Windows and arm lost at v1.34.2', () => {
  expect(compare(baseline, { from: 'v1.34.1', to: 'v1.34.2' }).platforms.lost).toEqual([
    'linux/arm/v7',
    'windows/amd64:10.0.17763',
    'windows/amd64:10.0.20348',
  ]);
});
