import { Prisma, type PrismaClient } from './generated/client';

export interface Database {
  prisma: PrismaClient;
  /** Reclaims the space of replaced rows, where the server does not do so itself. */
  tidy(): Promise<void>;
  close(): Promise<void>;
}

export type Queries = Prisma.TransactionClient;

type Columns<M extends Prisma.ModelName> = Prisma.TypeMap['model'][M]['payload']['scalars'];

type AsJson<T> = {
  [K in keyof T]: Date extends T[K]
    ? Exclude<T[K], Date> | string
    : Prisma.JsonValue extends T[K]
      ? unknown
      : T[K];
};

/** A row to insert. It travels as JSON, so a time is text. */
export type Row<M extends Prisma.ModelName> = AsJson<Columns<M>>;

const BATCH_ROWS = 2000;

type Tables = { [M in Prisma.ModelName]?: readonly Row<M>[] };

/**
 * Inserts each table's rows, in the order given, as one JSON parameter a batch. `createMany` compiles
 * a parameter for every cell, which `npm run bench bulk-insert` shows to be many times slower.
 * With `skipExisting`, a row whose key is taken is left as it is.
 */
export async function insertRows(
  queries: Queries,
  tables: Tables,
  { skipExisting = false } = {},
): Promise<void> {
  const conflict = skipExisting ? 'ON CONFLICT DO NOTHING' : '';
  for (const [model, rows] of Object.entries(tables) as [Prisma.ModelName, object[]][]) {
    // PostgreSQL would drop a field that has no column, and the compiler misses one that is spread in.
    const columns = Prisma[`${model}ScalarFieldEnum`];
    for (const row of rows) {
      const stray = Object.keys(row).find((field) => !Object.hasOwn(columns, field));
      if (stray) throw new Error(`the table ${model} has no column for the field ${stray}`);
    }
    const sql = `INSERT INTO "${model}" SELECT * FROM json_populate_recordset(NULL::"${model}", $1::text::json) ${conflict}`;
    for (let start = 0; start < rows.length; start += BATCH_ROWS)
      await queries.$executeRawUnsafe(sql, JSON.stringify(rows.slice(start, start + BATCH_ROWS)));
  }
}
