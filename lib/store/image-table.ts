import { groupBy } from '@/lib/domain/collections';
import { imageSchema, type Image } from '@/lib/domain/image';
import { insertRows } from './database';
import { childRows, IN_ORDER, omit, type Table } from './table';

const byImage = <T extends { parentId: string }>(rows: T[]): Map<string, T[]> =>
  groupBy(rows, ({ parentId }) => parentId);

export const imageTable: Table<Image> = {
  model: 'Image',
  async read(queries, where) {
    const rows = await queries.image.findMany({ where });
    // Prisma would send three includes at once, which pg warns against on a transaction's connection.
    const ofThese = { where: { parent: where }, ...IN_ORDER };
    const platforms = byImage(await queries.imagePlatform.findMany(ofThese));
    const files = byImage(await queries.imageFile.findMany(ofThese));
    const sightings = byImage(await queries.imageSighting.findMany(ofThese));
    return rows.map(({ validFrom, ...row }) => ({
      validFrom,
      item: imageSchema.parse({
        ...row,
        reference: row.key,
        platforms: row.platformsRead ? (platforms.get(row.id) ?? []) : null,
        entrypoint: row.entrypointRead ? row.entrypoint : null,
        contents: row.shell === null ? null : { shell: row.shell, files: files.get(row.id) ?? [] },
        recipeShell:
          row.recipeShell === null ? null : { present: row.recipeShell, source: row.recipeSource },
        sightings: (sightings.get(row.id) ?? []).map(({ digest, firstSeen }) => ({
          digest,
          firstSeen: firstSeen.toISOString(),
        })),
      }),
    }));
  },
  async insert(queries, entries) {
    const children = <T extends object>(
      of: (image: Image) => readonly T[] | null | undefined,
    ): ReturnType<typeof childRows<T>> =>
      entries.flatMap(({ version, item }) => childRows(version.id, of(item) ?? []));
    const rows = entries.map(({ version, item }) => ({
      ...omit(item, 'reference', 'platforms', 'contents', 'sightings'),
      ...version,
      platformsRead: item.platforms !== null,
      entrypointRead: item.entrypoint !== null,
      entrypoint: item.entrypoint ?? [],
      shell: item.contents?.shell ?? null,
      recipeShell: item.recipeShell?.present ?? null,
      recipeSource: item.recipeShell?.source ?? null,
    }));
    await insertRows(queries, {
      Image: rows,
      ImagePlatform: children((image) => image.platforms),
      ImageFile: children((image) => image.contents?.files),
      ImageSighting: children((image) => image.sightings),
    });
  },
};
