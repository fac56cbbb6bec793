import { remembered } from '@/lib/domain/collections';
import { findingSchema, judgementSchema, type Finding, type Judgement } from '@/lib/domain/finding';
import { hashOf } from '@/lib/domain/hash';
import { pullSchema, type Pull } from '@/lib/domain/pull';
import { pinSchema, releaseSchema, type Pin, type Release } from '@/lib/domain/release';
import { insertRows, type Queries, type Row } from './database';
import { batchesOf, childRows, IN_ORDER, type Table } from './table';

/** Gives each distinct list an id made from its content, so that equal lists are stored once. */
function sharedLists<T>(): {
  idOf: (list: readonly T[]) => string;
  lists: Map<string, readonly T[]>;
} {
  const lists = new Map<string, readonly T[]>();
  const ids = new Map<readonly T[], string>();
  const idOf = (list: readonly T[]): string => {
    const id = remembered(ids, list, () => hashOf(list));
    lists.set(id, list);
    return id;
  };
  return { idOf, lists };
}

const pinFrom = ({
  upstreamRepository: repository,
  upstreamRef: ref,
  upstreamCommit: commit,
  ...row
}: Row<'Pin'>): Pin =>
  pinSchema.parse({ ...row, upstream: repository === null ? null : { repository, ref, commit } });

const pinColumns = ({ upstream, ...pin }: Pin): Omit<Row<'Pin'>, 'parentId' | 'position'> => ({
  ...pin,
  upstreamRepository: upstream?.repository ?? null,
  upstreamRef: upstream?.ref ?? null,
  upstreamCommit: upstream?.commit ?? null,
});

const SHARED = { skipExisting: true };
const releaseFields = releaseSchema.omit({ pins: true });
const judgementFields = judgementSchema.omit({ findings: true });

/** Releases share sets, so each is read once, and not as a relation of every release that has it. */
async function readPinSets(queries: Queries, ids: string[]): Promise<(id: string) => Pin[]> {
  const lists = new Map<string, Pin[]>();
  for (const batch of batchesOf(ids)) {
    const where = { id: { in: batch } };
    const sets = await queries.pinSet.findMany({ where, include: { pins: IN_ORDER } });
    for (const { id, pins } of sets) lists.set(id, pins.map(pinFrom));
  }
  return (id) => lists.get(id) ?? [];
}

async function readFindingSets(
  queries: Queries,
  ids: string[],
): Promise<(id: string) => Finding[]> {
  // Most findings are in many sets, since the same etcd has the same advisories in any project.
  const distinct = new Map<string, Finding>();
  const findingFrom = (row: Row<'Finding'>): Finding => {
    const finding = findingSchema.parse({ ...row, id: row.rule });
    return remembered(distinct, JSON.stringify(finding), () => finding);
  };
  const lists = new Map<string, Finding[]>();
  for (const batch of batchesOf(ids)) {
    const where = { id: { in: batch } };
    const sets = await queries.findingSet.findMany({ where, include: { findings: IN_ORDER } });
    for (const { id, findings } of sets) lists.set(id, findings.map(findingFrom));
  }
  return (id) => lists.get(id) ?? [];
}

function insertPinSets(queries: Queries, lists: Map<string, readonly Pin[]>): Promise<void> {
  const sets = [...lists.keys()].map((id) => ({ id }));
  const pins = [...lists].flatMap(([id, list]) => childRows(id, list.map(pinColumns)));
  return insertRows(queries, { PinSet: sets, Pin: pins }, SHARED);
}

export const releaseTable: Table<Release> = {
  model: 'Release',
  async read(queries, where) {
    const rows = await queries.release.findMany({ where });
    const ids = rows.map(({ pinSetId }) => pinSetId);
    const pinsOf = await readPinSets(queries, ids);
    return rows.map((row) => ({
      validFrom: row.validFrom,
      item: { ...releaseFields.parse(row), pins: pinsOf(row.pinSetId) },
    }));
  },
  async insert(queries, entries) {
    const { idOf, lists } = sharedLists<Pin>();
    const rows = entries.map(({ version, item: { pins, ...item } }) => ({
      ...item,
      ...version,
      pinSetId: idOf(pins),
    }));
    await insertPinSets(queries, lists);
    await insertRows(queries, { Release: rows });
  },
};

export const pullTable: Table<Pull> = {
  model: 'Pull',
  async read(queries, where) {
    const rows = await queries.pull.findMany({ where });
    const ids = rows.flatMap((row) => [row.beforePinSetId, row.afterPinSetId]);
    const pinsOf = await readPinSets(queries, ids);
    const treeOf = (row: Row<'Pull'>, side: 'before' | 'after'): unknown => ({
      commit: row[`${side}Commit`],
      kubernetes: row[`${side}Kubernetes`],
      pins: pinsOf(row[`${side}PinSetId`]),
      goMod: row[`${side}GoMod`],
    });
    return rows.map((row) => ({
      validFrom: row.validFrom,
      item: pullSchema.parse({
        ...row,
        before: treeOf(row, 'before'),
        after: treeOf(row, 'after'),
      }),
    }));
  },
  async insert(queries, entries) {
    const { idOf, lists } = sharedLists<Pin>();
    const rows = entries.map(({ version, item: { before, after, ...item } }) => ({
      ...item,
      ...version,
      beforeCommit: before.commit,
      beforeKubernetes: before.kubernetes,
      beforePinSetId: idOf(before.pins),
      beforeGoMod: before.goMod,
      afterCommit: after.commit,
      afterKubernetes: after.kubernetes,
      afterPinSetId: idOf(after.pins),
      afterGoMod: after.goMod,
    }));
    await insertPinSets(queries, lists);
    await insertRows(queries, { Pull: rows });
  },
};

export const judgementTable: Table<Judgement> = {
  model: 'Judgement',
  async read(queries, where) {
    const rows = await queries.judgement.findMany({ where });
    const ids = rows.map(({ findingSetId }) => findingSetId);
    const findingsOf = await readFindingSets(queries, ids);
    return rows.map((row) => ({
      validFrom: row.validFrom,
      item: { ...judgementFields.parse(row), findings: findingsOf(row.findingSetId) },
    }));
  },
  async insert(queries, entries) {
    const { idOf, lists } = sharedLists<Finding>();
    const rows = entries.map(({ version, item: { findings, ...item } }) => ({
      ...item,
      ...version,
      findingSetId: idOf(findings),
    }));
    const sets = [...lists.keys()].map((id) => ({ id }));
    const findings = [...lists]
      .flatMap(([id, list]) => childRows(id, list))
      .map(({ id: rule, ...finding }) => ({ ...finding, rule }));
    await insertRows(queries, { FindingSet: sets, Finding: findings }, SHARED);
    await insertRows(queries, { Judgement: rows });
  },
};
