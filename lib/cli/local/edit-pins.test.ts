import { expect, it } from 'vitest';
import { BLANK_PIN } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { leftovers } from './edit-pins';

it('asks for the digest of the new image where the old one is taken out', () => {
  const pin: Pin = { ...BLANK_PIN, site: 'etcd', role: 'server', version: '3.5.31', lineNumber: 1 };
  const stepsFor = (from: string) =>
    leftovers('values.yaml', 'tag: v3.5.32', [{ pin, from, to: 'v3.5.32' }]);
  expect(stepsFor(`v3.5.31@sha256:${'a'.repeat(64)}`)).toEqual([
    { path: 'values.yaml', lineNumber: 1, what: expect.stringContaining('digest') },
  ]);
  expect(stepsFor('v3.5.31')).toEqual([]);
});
