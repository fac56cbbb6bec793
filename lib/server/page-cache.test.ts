import { describe, expect, it } from 'vitest';
import { PageCache, toPage } from './page-cache';

const page = (status: number, bytes = 10) => toPage(status, {}, Buffer.alloc(bytes));

describe('the page cache', () => {
  it('renders once for requests that miss together, and keeps no error', async () => {
    const cache = new PageCache();
    const renders: number[] = [];
    const get = (status: number) =>
      cache.get(String(status), () => (renders.push(status), page(status)));
    await Promise.all([get(200), get(200), get(404)]);
    await Promise.all([get(200), get(404)]);
    expect(renders).toEqual([200, 404, 404]);

    await expect(cache.get('key', () => Promise.reject(new Error('down')))).rejects.toThrow();
    expect((await cache.get('key', () => page(200))).status).toBe(200);
  });

  it('stays within 32 MiB under made-up addresses, short or long', async () => {
    const cache = new PageCache();
    for (let at = 0; at < 3000; at++)
      await cache.get(`/?${String(at).padEnd(at % 2 ? 8000 : 1, 'x')}`, () => page(200, 20_000));
    expect(cache.bytes).toBeGreaterThan(30 * 2 ** 20);
    expect(cache.bytes).toBeLessThanOrEqual(32 * 2 ** 20);
  });
});
