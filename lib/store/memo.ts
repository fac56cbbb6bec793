import { insertRows, type Database } from './database';
import { batchesOf } from './table';

/** Results that are costly to work out again. Losing any of it costs only time. */
export interface Memo {
  get(scope: string, key: string): Promise<unknown>;
  all(scope: string): Promise<Map<string, unknown>>;
  set(scope: string, entries: ReadonlyMap<string, unknown>): Promise<void>;
  /** Drops every scope that starts with `prefix`, except `keep`. */
  forget(prefix: string, keep?: string): Promise<void>;
}

export const storedMemo = ({ prisma }: Database): Memo => ({
  get: async (scope, key) =>
    (await prisma.memo.findUnique({ where: { scope_key: { scope, key } } }))?.value,
  all: async (scope) =>
    new Map(
      (await prisma.memo.findMany({ where: { scope } })).map(({ key, value }) => [key, value]),
    ),
  async set(scope, entries) {
    for (const keys of batchesOf([...entries.keys()]))
      await prisma.memo.deleteMany({ where: { scope, key: { in: keys } } });
    const rows = [...entries].map(([key, value]) => ({ scope, key, value }));
    await insertRows(prisma, { Memo: rows }, { skipExisting: true });
  },
  async forget(prefix, keep = '') {
    await prisma.memo.deleteMany({ where: { scope: { startsWith: prefix, not: keep } } });
  },
});
