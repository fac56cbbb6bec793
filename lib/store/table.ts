import { unique } from '@/lib/domain/collections';
import type { Queries, Row } from './database';
import type { Prisma } from './generated/client';

type ModelWith<Columns> = {
  [M in Prisma.ModelName]: Row<M> extends Columns ? M : never;
}[Prisma.ModelName];

/** The columns that say which fact a row is a version of, and in which snapshots it holds. */
export interface Version {
  id: string;
  key: string;
  validFrom: number;
  validTo: number | null;
}

export type VersionedModel = ModelWith<Version>;

interface Child {
  parentId: string;
  position: number;
}

/** A condition that every versioned table understands. */
export interface VersionFilter {
  key?: Prisma.StringFilter;
  validFrom?: Prisma.IntFilter;
  validTo?: Prisma.IntNullableFilter | null;
  OR?: VersionFilter[];
  NOT?: VersionFilter;
}

interface VersionedRows {
  findMany(query: { where: VersionFilter }): Promise<Version[]>;
  updateMany(query: { where: VersionFilter; data: { validTo: number } }): Promise<unknown>;
}

/** Prisma's client for a model, as far as all versioned models are alike. */
export const rowsOf = (queries: Queries, model: VersionedModel): VersionedRows =>
  queries[(model.charAt(0).toLowerCase() + model.slice(1)) as Uncapitalize<VersionedModel>];

/** How one kind of fact maps to its rows. */
export interface Table<T> {
  model: VersionedModel;
  read(queries: Queries, where: VersionFilter): Promise<{ validFrom: number; item: T }[]>;
  insert(queries: Queries, entries: readonly { version: Version; item: T }[]): Promise<void>;
}

/** Includes a list in the order in which it was written. */
export const IN_ORDER = { orderBy: { position: 'asc' } } as const;

/** The embedded database never gives back the memory that its largest query took. */
const BATCH_IDS = 200;

/** The distinct ids, in groups that are small enough for one query. */
export function batchesOf(ids: readonly string[]): string[][] {
  const all = unique(ids);
  return Array.from({ length: Math.ceil(all.length / BATCH_IDS) }, (_, at) =>
    all.slice(at * BATCH_IDS, (at + 1) * BATCH_IDS),
  );
}

export const childRows = <T extends object>(parentId: string, items: readonly T[]): (T & Child)[] =>
  items.map((item, position) => ({ ...item, parentId, position }));

/** Leaves out the fields that are stored elsewhere, so that a new field still reaches `insertRows`. */
export const omit = <T extends object, K extends keyof T & string>(
  item: T,
  ...fields: K[]
): Omit<T, K> =>
  Object.fromEntries(
    Object.entries(item).filter(([field]) => !(fields as string[]).includes(field)),
  ) as Omit<T, K>;
