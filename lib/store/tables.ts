import type { z } from 'zod';
import {
  COLLECTION_SCHEMAS,
  projectSchema,
  type Collection,
  type Items,
  type Project,
} from '@/lib/domain/facts';
import { advisoryTable } from './advisory-table';
import { insertRows, type Queries, type Row } from './database';
import type { Prisma } from './generated/client';
import { imageTable } from './image-table';
import { judgementTable, releaseTable } from './release-tables';
import type { Table, Validity, Version } from './table';

/** A fact whose fields are its row's columns. */
function flatTable<M extends Prisma.ModelName, T extends Omit<Row<M>, keyof Version>>(
  model: M,
  schema: z.ZodType<T>,
  find: (queries: Queries, where: Validity) => Promise<Row<M>[]>,
): Table<T> {
  return {
    model,
    read: async (queries, where) => (await find(queries, where)).map((row) => schema.parse(row)),
    insert: (queries, entries) =>
      insertRows<Prisma.ModelName>(
        queries,
        model,
        entries.map(({ version, item }) => ({ ...item, ...version })),
      ),
  };
}

const projectTable: Table<Project> = {
  model: 'ProjectProfile',
  read: async (queries, where) =>
    (await queries.projectProfile.findMany({ where })).map(
      ({ bundledDate: date, bundledCredit: credit, ...row }) =>
        projectSchema.parse({
          ...row,
          id: row.project,
          bundled: date === null ? null : { date, credit },
        }),
    ),
  async insert(queries, entries) {
    const rows = entries.map(({ version, item: { bundled, ...item } }) => ({
      ...item,
      ...version,
      project: item.id,
      bundledDate: bundled?.date ?? null,
      bundledCredit: bundled?.credit ?? null,
    }));
    await insertRows(
      queries,
      'Project',
      rows.map(({ project }) => ({ id: project })),
      { skipExisting: true },
    );
    await insertRows(queries, 'ProjectProfile', rows);
  },
};

const { reviews, etcdReleases, supportLines, changes } = COLLECTION_SCHEMAS;

export const TABLES: { [C in Collection]: Table<Items[C]> } = {
  projects: projectTable,
  advisories: advisoryTable,
  reviews: flatTable('Review', reviews, (queries, where) => queries.review.findMany({ where })),
  etcdReleases: flatTable('EtcdRelease', etcdReleases, (queries, where) =>
    queries.etcdRelease.findMany({ where }),
  ),
  supportLines: flatTable('SupportLine', supportLines, (queries, where) =>
    queries.supportLine.findMany({ where }),
  ),
  releases: releaseTable,
  changes: flatTable('PinChange', changes, (queries, where) =>
    queries.pinChange.findMany({ where }),
  ),
  images: imageTable,
  judgements: judgementTable,
};
