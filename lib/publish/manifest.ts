import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { orNull, UserError } from '@/lib/domain/errors';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { SITE_FILES } from '@/lib/domain/site-files';
import { listed, printable } from '@/lib/domain/wording';

/** It rises when an earlier release could no longer keep the folder whole. */
const VERSION = 2;

/** A publish's lock and its unfinished files. */
export const WORK_FOLDER = '.publishing';

/** What git, a host or a file browser keeps in such a folder. They are left as they are. */
const LEFT_ALONE = ['.git', '.DS_Store', 'CNAME', '_headers', WORK_FOLDER];

/** Whether a path stays inside the folder, and is one that a file system can hold. */
export const isSafePath = (path: string): boolean =>
  /^(?:\/[^/\\\0]{1,200})+$/.test(path) &&
  path.split('/').every((name) => !['.', '..', ...LEFT_ALONE].includes(name));

const pathSchema = z.string().refine(isSafePath);

const partSchema = z.object({
  /** A hash of what the files were made from. It is empty while they are being replaced. */
  key: z.string(),
  /** The hash of each file's content. */
  files: z.record(pathSchema, z.string()),
  /** The projects that a snapshot's pages show. Links to those pages depend on it. */
  projects: z.array(z.string()).optional(),
});
export type Part = z.infer<typeof partSchema>;

/** Version 1 had only sizes, so all is written again. Its frozen links meant Kubernetes by default. */
const firstPartSchema = z
  .object({ sizes: z.record(pathSchema, z.int()) })
  .transform(({ sizes }): Part => ({
    key: '',
    files: Object.fromEntries(Object.keys(sizes).map((path) => [path, ''])),
    projects: [DEFAULT_PROJECT],
  }));

const manifestSchema = z.object({
  version: z.int(),
  parts: z.record(z.string(), partSchema.or(firstPartSchema)),
});

export type Parts = Map<string, Part>;

export const manifestText = (parts: Parts): string =>
  JSON.stringify({ version: VERSION, parts: Object.fromEntries(parts) });

export const refusedFolder = (folder: string, reason: string): UserError =>
  new UserError(`Cannot publish to ${folder}: ${reason}. Nothing was changed.`);

function readParts(folder: string): Parts {
  const file = join(folder, SITE_FILES.manifest);
  if (!existsSync(file)) return new Map();
  const json = orNull((): unknown => JSON.parse(readFileSync(file, 'utf8')));
  if ((manifestSchema.pick({ version: true }).safeParse(json).data?.version ?? 0) > VERSION)
    throw refusedFolder(folder, 'it was published by a newer etcd-skew');
  const parts = manifestSchema.safeParse(json).data?.parts;
  if (parts) return new Map(Object.entries(parts));
  throw refusedFolder(
    folder,
    `${SITE_FILES.manifest.slice(1)} is damaged. Copy ${SITE_FILES.history.slice(1)} to an empty folder and publish there, which makes every page again`,
  );
}

/** A link is never ours, whatever its name: a write through it would land outside the folder. */
function foreignFiles(folder: string, path: string, ours: ReadonlySet<string>): string[] {
  return readdirSync(join(folder, path), { withFileTypes: true }).flatMap((entry) => {
    const inside = `${path}/${entry.name}`;
    if (LEFT_ALONE.includes(entry.name)) return [];
    if (entry.isDirectory()) return foreignFiles(folder, inside, ours);
    return entry.isFile() && ours.has(inside) ? [] : inside;
  });
}

/** What earlier publishes wrote. It refuses a folder that holds anything else. */
export function readManifest(folder: string): Parts {
  const parts = readParts(folder);
  const written = [...parts.values()].flatMap(({ files }) => Object.keys(files));
  const foreign = foreignFiles(
    folder,
    '',
    new Set([SITE_FILES.manifest, SITE_FILES.history, ...written]),
  );
  if (foreign.length === 0) return parts;
  const names = foreign.slice(0, 3).map((path) => printable(path.slice(1), 80));
  const more = foreign.length > 3 ? [`${foreign.length - 3} more`] : [];
  throw refusedFolder(
    folder,
    `it holds files that etcd-skew did not write (${listed([...names, ...more])}). Move them away, or choose an empty folder`,
  );
}
