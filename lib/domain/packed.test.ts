import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pack, unpack } from './packed';

it('gives back whatever JSON would', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(JSON.stringify(unpack(pack(value)))).toBe(JSON.stringify(value));
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('writes a repeated part once, and leaves out what is undefined', () => {
  const rows = Array.from({ length: 50 }, () => ({ server: '3.5.12', client: undefined }));
  expect(pack(rows).match(/server|client|3\.5\.12/g)).toEqual(['server', '3.5.12']);
  expect(unpack(pack(rows))[49]).toStrictEqual({ server: '3.5.12' });
});
