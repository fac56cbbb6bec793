import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { BUNDLED_ADVISORIES } from '@/lib/config/config';
import { parseYamlFile, readSettingsText, yamlBoolean, yamlCount } from '@/lib/config/yaml-file';
import { harmSchema, severitySchema, type Advisory, type Catalogue } from '@/lib/domain/advisory';
import { unique } from '@/lib/domain/collections';
import { errorMessage, UserError } from '@/lib/domain/errors';
import { levelSchema } from '@/lib/domain/finding';
import { daySchema } from '@/lib/domain/scalars';
import { isOlder, isVersion, minorOf } from '@/lib/domain/version';

const INDEX_FILE = 'catalogue.yaml';
const ID = /^[a-z0-9][a-z0-9-]{0,79}$/;

const orNull = <T extends z.ZodType>(schema: T): z.ZodDefault<z.ZodNullable<T>> =>
  schema.nullable().default(null);

const version = z
  .string()
  .refine((text) => text === '0' || (isVersion(text) && text.split('.').length >= 3), {
    error: 'expected a version such as 3.5.13',
    abort: true,
  });

const range = z
  .strictObject({ introduced: version, fixed: orNull(version), until: orNull(version) })
  .refine(
    ({ fixed, until }) => fixed === null || until === null,
    'give "fixed" or "until", not both',
  )
  .refine(
    ({ introduced, fixed, until }) =>
      [fixed, until].every((end) => end === null || isOlder(introduced, end)),
    'the range must end after it starts',
  );

const symptom = z
  .string()
  .refine((text) => /\w\W+\w/.test(text), 'give enough of the message to tell it apart')
  .transform((text) => text.replaceAll('...', '…'));

const advisoryFile = z
  .strictObject({
    title: z.string(),
    summary: z.string(),
    level: levelSchema,
    severity: severitySchema,
    harm: orNull(harmSchema),
    appliesTo: z.enum(['server', 'client', 'upgrade']),
    condition: orNull(z.string()),
    needsEtcdAuth: yamlBoolean.default(false),
    ranges: z.array(range).default([]),
    targetRanges: z.array(range).default([]),
    maxMinorsUp: orNull(yamlCount),
    maxMinorsDown: orNull(yamlCount),
    effects: z.array(z.strictObject({ kubernetes: range, effect: z.string() })).default([]),
    aliases: z.array(z.string()).default([]),
    symptoms: z.array(symptom).default([]),
    disclosed: orNull(daySchema),
    references: z
      .array(z.url({ protocol: /^https?$/, error: 'expected an http or https link' }))
      .min(1),
    verifiedBy: z.string(),
    confidence: z.enum(['verified', 'partial']),
  })
  .superRefine(
    (
      { appliesTo, ranges, targetRanges, maxMinorsUp, maxMinorsDown, needsEtcdAuth, level },
      context,
    ) => {
      const complain = (key: string, message: string): void =>
        context.addIssue({ code: 'custom', path: [key], message });
      const limitsStep = maxMinorsUp !== null || maxMinorsDown !== null;
      if (appliesTo !== 'upgrade' && (limitsStep || targetRanges.length > 0))
        complain('appliesTo', 'only an upgrade rule has a target or a step limit');
      if (!limitsStep && ranges.length === 0) complain('ranges', 'list the affected versions');
      if (appliesTo === 'upgrade' && !limitsStep && targetRanges.length === 0)
        complain('targetRanges', 'list the versions upgraded to');
      if (needsEtcdAuth && level !== 'note')
        complain('level', "an advisory that needs etcd's own auth is a note");
    },
  );

const markedFile = z.looseObject({ draft: yamlBoolean });

/** A draft is left out, whatever else it says, so that it can never pass as reviewed. */
const advisoryOrDraft = z.preprocess((file) => {
  const marked = markedFile.safeParse(file).data;
  if (!marked) return file;
  const { draft, ...advisory } = marked;
  return draft ? null : advisory;
}, advisoryFile.nullable());

const indexFile = (
  files: ReadonlyMap<string, string>,
): z.ZodType<{ reviewed: string; reviewedThrough: string[]; order: string[] }> =>
  z.strictObject({
    reviewed: daySchema,
    reviewedThrough: z
      .array(version)
      .min(1)
      .refine(
        (versions) => unique(versions.filter(isVersion).map(minorOf)).length === versions.length,
        'give one version for each minor',
      ),
    order: z
      .array(
        z.string().refine((id) => files.has(id), {
          error: ({ input }) => `${String(input)} has no file`,
        }),
      )
      .default([]),
  });

/** A folder of advisories, on disk or in a commit. */
export interface CatalogueFolder {
  /** How messages name it. */
  path: string;
  names: readonly string[];
  read: (name: string) => string;
}

export const isCatalogueFile = (name: string): boolean => /^[^.].*\.ya?ml$/i.test(name);

/** The name of each advisory's file, by its id. */
function advisoryIds({ path: folder, names }: CatalogueFolder): Map<string, string> {
  const files = new Map<string, string>();
  for (const name of names.filter((each) => isCatalogueFile(each) && each !== INDEX_FILE).sort()) {
    const id = name.replace(/\.ya?ml$/i, '');
    if (!ID.test(id))
      throw new UserError(
        `${join(folder, name)}: the name is the advisory's id; use lower-case letters, digits and dashes`,
      );
    if (files.has(id))
      throw new UserError(`${join(folder, name)}: another file has the id "${id}"`);
    files.set(id, name);
  }
  return files;
}

export function loadCatalogue(path: string): Catalogue {
  let names: string[];
  try {
    names = readdirSync(path);
  } catch (error) {
    throw new UserError(`The advisory folder cannot be read: ${errorMessage(error)}`);
  }
  return parseCatalogue({ path, names, read: (name) => readSettingsText(join(path, name)) });
}

/** Far quicker than loading the catalogue. */
export function bundledReviewDay(): string {
  const file = join(BUNDLED_ADVISORIES, INDEX_FILE);
  return parseYamlFile(file, readSettingsText(file), z.object({ reviewed: z.string() })).reviewed;
}

/** Loads one advisory from each file. Those that `order` does not list come last, by id. */
export function parseCatalogue(folder: CatalogueFolder): Catalogue {
  const parse = <T>(name: string, schema: z.ZodType<T>): T =>
    parseYamlFile(join(folder.path, name), folder.read(name), schema);
  const files = advisoryIds(folder);
  const { reviewed, reviewedThrough, order } = parse(INDEX_FILE, indexFile(files));
  const advisories = unique([...order, ...files.keys()])
    .flatMap((id) => {
      const advisory = parse(files.get(id) ?? id, advisoryOrDraft);
      return advisory ? { id, advisory } : [];
    })
    .map(({ id, advisory }, position): Advisory => ({ id, position, ...advisory }));
  return {
    advisories,
    reviews: reviewedThrough.map((through) => ({
      minor: minorOf(through),
      through,
      date: reviewed,
    })),
  };
}
