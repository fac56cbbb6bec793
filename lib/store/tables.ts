import type { z } from 'zod';
import {
  COLLECTION_SCHEMAS,
  projectSchema,
  type Collection,
  type Items,
  type Project,
} from '@/lib/domain/facts';
import { vulnerabilitySchema, type Vulnerability } from '@/lib/domain/vulnerability';
import { advisoryTable } from './advisory-table';
import { insertRows, type Row } from './database';
import { imageTable } from './image-table';
import { judgementTable, pullTable, releaseTable } from './release-tables';
import { rowsOf, type Table, type Version, type VersionedModel } from './table';

/** A fact whose fields are its row's columns. */
function flatTable<M extends VersionedModel, T extends Omit<Row<M>, keyof Version>>(
  model: M,
  schema: z.ZodType<T>,
): Table<T> {
  return {
    model,
    async read(queries, where) {
      const rows = await rowsOf(queries, model).findMany({ where });
      return rows.map((row) => ({ validFrom: row.validFrom, item: schema.parse(row) }));
    },
    insert: (queries, entries) =>
      insertRows(queries, {
        [model]: entries.map(({ version, item }) => ({ ...item, ...version })),
      }),
  };
}

const projectTable: Table<Project> = {
  model: 'ProjectProfile',
  async read(queries, where) {
    const rows = await queries.projectProfile.findMany({ where });
    return rows.map(({ validFrom, bundledDate: date, bundledCredit: credit, ...row }) => ({
      validFrom,
      item: projectSchema.parse({
        ...row,
        id: row.project,
        bundled: date === null ? null : { date, credit },
      }),
    }));
  },
  async insert(queries, entries) {
    const rows = entries.map(({ version, item: { bundled, ...item } }) => ({
      ...item,
      ...version,
      project: item.id,
      bundledDate: bundled?.date ?? null,
      bundledCredit: bundled?.credit ?? null,
    }));
    const ids = rows.map(({ project }) => ({ id: project }));
    await insertRows(queries, { Project: ids }, { skipExisting: true });
    await insertRows(queries, { ProjectProfile: rows });
  },
};

/** A record's id is its row's key, since `id` names the row. */
const vulnerabilityTable: Table<Vulnerability> = {
  model: 'Vulnerability',
  async read(queries, where) {
    const rows = await queries.vulnerability.findMany({ where });
    return rows.map(({ validFrom, key, ...row }) => ({
      validFrom,
      item: vulnerabilitySchema.parse({ ...row, id: key }),
    }));
  },
  insert: (queries, entries) =>
    insertRows(queries, {
      Vulnerability: entries.map(({ version, item }) => ({ ...item, ...version })),
    }),
};

const { reviews, etcdReleases, supportLines, changes, pullLists, promotions } = COLLECTION_SCHEMAS;
const { etcdBuilds, etcdModules, etcdGoMods, lineModules, readings } = COLLECTION_SCHEMAS;

export const TABLES: { [C in Collection]: Table<Items[C]> } = {
  projects: projectTable,
  advisories: advisoryTable,
  reviews: flatTable('Review', reviews),
  etcdReleases: flatTable('EtcdRelease', etcdReleases),
  supportLines: flatTable('SupportLine', supportLines),
  releases: releaseTable,
  changes: flatTable('PinChange', changes),
  images: imageTable,
  pulls: pullTable,
  pullLists: flatTable('PullList', pullLists),
  promotions: flatTable('Promotion', promotions),
  etcdBuilds: flatTable('EtcdBuild', etcdBuilds),
  etcdModules: flatTable('EtcdModule', etcdModules),
  etcdGoMods: flatTable('EtcdGoMods', etcdGoMods),
  lineModules: flatTable('LineModules', lineModules),
  vulnerabilities: vulnerabilityTable,
  readings: flatTable('Reading', readings),
  judgements: judgementTable,
};
