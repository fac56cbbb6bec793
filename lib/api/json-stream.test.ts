import fc from 'fast-check';
import { expect, it } from 'vitest';
import { jsonStream } from './json-stream';

it('gives the very text of JSON.stringify, however it is chunked', async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), fc.nat(3), async (value, copies) => {
      const body = { value, absent: undefined, long: Array(copies).fill('é'.repeat(40_000)) };
      expect(await new Response(jsonStream(body)).text()).toBe(JSON.stringify(body));
    }),
  );
});
