import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import {
  BUNDLED_ADVISORIES,
  configPath,
  knownProjects,
  parseConfig,
  parseUntrustedConfig,
  type Config,
  type Environment,
} from '@/lib/config/config';
import { dataFolder } from '@/lib/config/settings';
import type { Catalogue } from '@/lib/domain/advisory';
import { errorMessage, orNull, UserError } from '@/lib/domain/errors';
import { shortCommit } from '@/lib/domain/wording';
import { isCatalogueFile, loadCatalogue, parseCatalogue } from '@/lib/ingest/bundled/catalogue';
import type { AlteredSetting } from './check-document';
import type { Checkout } from './checkout';
import { CommitFiles, type Place } from './commit-files';

/** What a change is judged by. */
export interface BaseSettings {
  config: Config;
  catalogue: Catalogue;
  altered: AlteredSetting[];
}

/** The files as the base has them, and before and after the change. The base may have moved on. */
interface Sides {
  root: string;
  baseName: string;
  base: CommitFiles;
  before: CommitFiles;
  after: CommitFiles;
}

const contentOf = (place: Place | null): string => place?.tracked?.id ?? place?.path ?? '';

const nameIn = ({ root }: Sides, path: string): string =>
  relative(root, resolve(path)).replaceAll(sep, '/') || '.';

/** So that a mistake is looked for in the right commit. */
const nameAtBase = (sides: Sides, { path, tracked }: Place): string =>
  tracked ? `${sides.baseName}:${nameIn(sides, path)}` : path;

async function isAltered({ before, after }: Sides, path: string): Promise<boolean> {
  return contentOf(await before.find(path)) !== contentOf(await after.find(path));
}

/** Each file of a catalogue, by name. Null if only the other side has the folder. */
async function catalogueFiles(
  files: CommitFiles,
  path: string,
): Promise<Map<string, Place> | null> {
  const folder = await files.find(path);
  if (!folder) return null;
  const names = await files.list(folder).catch((error: unknown) => {
    throw new UserError(`The advisory folder cannot be read: ${errorMessage(error)}`);
  });
  const places = new Map<string, Place>();
  for (const name of names.filter(isCatalogueFile)) {
    const place = await files.find(join(path, name));
    if (place) places.set(name, place);
  }
  return places;
}

async function readCatalogue(
  files: CommitFiles,
  path: string,
  places: ReadonlyMap<string, Place>,
): Promise<Catalogue> {
  const texts = new Map<string, string>();
  for (const [name, place] of places) texts.set(name, await files.read(place));
  return parseCatalogue({
    path,
    names: [...texts.keys()],
    read(name) {
      const text = texts.get(name);
      if (text === undefined) throw new UserError(`${join(path, name)}: no such file`);
      return text;
    },
  });
}

async function baseCatalogue(sides: Sides, path: string): Promise<Catalogue> {
  const folder = path === BUNDLED_ADVISORIES ? null : await sides.base.find(path);
  const places = folder && (await catalogueFiles(sides.base, path));
  return places
    ? readCatalogue(sides.base, nameAtBase(sides, folder), places)
    : loadCatalogue(BUNDLED_ADVISORIES);
}

async function altersCatalogue(sides: Sides, path: string): Promise<boolean> {
  if (path === BUNDLED_ADVISORIES) return false;
  const contents = async (files: CommitFiles): Promise<string> => {
    const places = await catalogueFiles(files, path).catch(() => null);
    return [...(places ?? [])].map(([name, place]) => `${name} ${contentOf(place)}`).join();
  };
  return (await contents(sides.before)) !== (await contents(sides.after));
}

/** Once merged, a catalogue that does not load would stop every later change, its own repair too. */
async function validateCatalogue(sides: Sides, path: string): Promise<void> {
  const folder = await sides.after.find(path);
  if (folder === null)
    throw new UserError(`The change removes ${nameIn(sides, path)}, which the config names.`);
  const places = folder.tracked && (await catalogueFiles(sides.after, path));
  // A link that leaves the repository is not followed, as the error would quote what it leads to.
  if (places && [...places.values()].every(({ tracked }) => tracked))
    await readCatalogue(sides.after, nameIn(sides, path), places);
}

async function baseConfig(sides: Sides, env: Environment): Promise<Config> {
  const { path, isNamed } = configPath(env);
  const place = await sides.base.find(path);
  if (!place || !(place.tracked ?? (isNamed || existsSync(place.path))))
    return parseConfig(env, '');
  const name = place.tracked ? nameAtBase(sides, place) : path;
  return parseConfig(env, await sides.base.read(place), name);
}

/** An earlier step of the job may have written its own config over the head's. No link is followed. */
function asCheckedOut(place: Place): Place {
  const { path } = place;
  return orNull(() => realpathSync(path) === path && lstatSync(path).isFile()) ? { path } : place;
}

/**
 * Takes whatever lies in the repository from the base commit, so that a change cannot judge itself.
 * Only a project that the base does not know is read by the head's declaration.
 */
export async function baseSettings(
  checkout: Checkout,
  { base, head }: { base: string; head: string },
  projectId: string,
  env: Environment,
): Promise<BaseSettings> {
  const start = (await checkout.repository.mergeBase(base, head)) ?? base;
  const sides: Sides = {
    root: checkout.root,
    baseName: shortCommit(base),
    base: new CommitFiles(checkout, base, head),
    before: new CommitFiles(checkout, start, head),
    after: new CommitFiles(checkout, head, start),
  };
  const { path } = configPath(env);
  const config = await baseConfig(sides, env);
  const altered: AlteredSetting[] = [];
  const note = (file: string, isUsed = false): void =>
    void altered.push({ path: nameIn(sides, file), isUsed });

  const id = projectId.toLowerCase();
  const isKnown = knownProjects(config).some((project) => project.id === id);
  const altersConfig = await isAltered(sides, path);
  const place = altersConfig || !isKnown ? await sides.after.find(path) : null;
  const parse = async (from: Place): Promise<Pick<Config, 'projects' | 'advisories'>> =>
    parseUntrustedConfig(path, await sides.after.read(from));
  const own = place?.tracked && (await parse(place));
  const declared =
    place?.tracked && !isKnown
      ? (await parse(asCheckedOut(place))).projects.filter(
          (each) => typeof each !== 'string' && each.id === id,
        )
      : [];
  if (altersConfig || declared.length > 0) note(path, declared.length > 0);

  if (await altersCatalogue(sides, config.advisories)) note(config.advisories);
  const next = own?.advisories ?? (altersConfig ? BUNDLED_ADVISORIES : config.advisories);
  if (altered.length > 0 && next !== BUNDLED_ADVISORIES) await validateCatalogue(sides, next);

  // The copies of a site's data and of the last run's are read from the disk too.
  const data = dataFolder(env);
  if (await isAltered(sides, data))
    throw new UserError(
      `The change alters the data folder ${nameIn(sides, data)}, which would judge it. Set ETCD_SKEW_DATA_DIR to a folder outside the repository.`,
    );

  // A mirror is read from the disk, which holds the change's version of it.
  const mirrors: Config['mirrors'] = {};
  for (const [source, mirror] of Object.entries(config.mirrors))
    if (isAbsolute(mirror) && (await isAltered(sides, mirror))) note(mirror);
    else mirrors[source] = mirror;

  return {
    config: { ...config, projects: [...config.projects, ...declared], mirrors },
    catalogue: await baseCatalogue(sides, config.advisories),
    altered,
  };
}
