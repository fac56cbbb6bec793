import { indexBy, remembered, unique } from '@/lib/domain/collections';
import {
  packModules,
  unpackModules,
  type ChangelogEntry,
  type EtcdBuild,
  type Requirements,
} from '@/lib/domain/etcd-build';
import { mergeByKey } from '@/lib/domain/fact-keys';
import type { EtcdRelease, Facts } from '@/lib/domain/facts';
import { packGoMods, unpackGoMods, type TagRequirements } from '@/lib/domain/go-mod';
import { hashOf } from '@/lib/domain/hash';
import { changelogPath } from '@/lib/domain/links';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { compareVersions, isPrerelease, minorOf } from '@/lib/domain/version';
import { printable } from '@/lib/domain/wording';
import type { RunContext } from '@/lib/ingest/context';
import { FormatError } from '@/lib/projects/formats/text';
import type { BlobIds, GitRef, Repository } from '@/lib/sources/git/repository';
import { parseChangelog } from './changelog';
import {
  changedFiles,
  CLIENT_FOLDERS,
  clientCodeOf,
  codeHash,
  VERSION_FILE,
  versionFileHash,
} from './client-code';
import { MODULE_FILES, parseGoMod, parseGoSum, parseImportedGoMod } from './requirements';
import { UnreadableFiles } from './unreadable';

type Builds = Pick<Facts, 'etcdBuilds' | 'etcdModules' | 'etcdGoMods'>;

const GO_VERSION = '.go-version';
/** The server became a module of its own in 3.5. */
const GO_MODS = ['server/go.mod', 'go.mod'];
const sumOf = (goMod: string): string => goMod.replace(/mod$/, 'sum');
const MOST_CLIENT_FILES = 100;

/** Go writes 1.20.0 as `1.20`, and 1.21.0-rc.2 as `1.21rc2`. */
function parseGoVersion(text: string): string {
  const [, minor, patch = '.0', stage, number = ''] =
    /^(?:go|v)?(1\.\d{1,3})(?:(\.\d{1,3})|(beta|rc)(\d{1,3}))?$/.exec(text.trim()) ?? [];
  if (!minor) throw new FormatError('it names no Go version', null);
  return `${minor}${patch}${stage ? `-${stage}.${number}` : ''}`;
}

/** Returns a function that parses one of these blobs, once however many tags share it. */
async function parserOf(
  repository: Repository,
  ids: readonly string[],
  unreadable: UnreadableFiles,
): Promise<<T>(name: string, id: string | undefined, parse: (text: string) => T) => T | undefined> {
  const blobs = new Map<string, Buffer | null>();
  for await (const { id, bytes } of repository.blobs(ids)) blobs.set(id, bytes);
  const parsed = new Map<unknown, Map<string, { value: unknown }>>();
  return <T>(name: string, id: string | undefined, parse: (text: string) => T) =>
    id === undefined
      ? undefined
      : (remembered(
          remembered(parsed, parse, () => new Map<string, { value: unknown }>()),
          id,
          () => ({ value: unreadable.parse(name, blobs.get(id) ?? null, parse) }),
        ).value as T | undefined);
}

const goModIn = (files: BlobIds): string => GO_MODS.find((path) => files.has(path)) ?? '';

/** Only an old go.mod needs its go.sum, which is large. A tag with a .go-version is not that old. */
const goSumIn = (files: BlobIds): string => (files.has(GO_VERSION) ? '' : sumOf(goModIn(files)));

type Read = <T>(path: string, parser: (text: string) => T) => T | undefined;

/** Undefined if they are not known. */
function requirementsIn(files: BlobIds, read: Read): Requirements | undefined {
  const goMod = read(goModIn(files), parseGoMod);
  if (!goMod || goMod.listsAll || !files.has(goSumIn(files))) return goMod?.required;
  const indirect = read(goSumIn(files), parseGoSum);
  return indirect && new Map([...indirect, ...goMod.required]);
}

/** Before 3.5, etcd was one module, with no `client/v3`. */
const moduleFilesIn = (files: BlobIds): [string, string][] =>
  files.has('client/v3/go.mod') ? [...MODULE_FILES].filter(([, path]) => files.has(path)) : [];

/** Undefined unless every one of the tag's modules could be read. */
function modulesIn(files: BlobIds, read: Read): TagRequirements | undefined {
  const modules = new Map<string, Requirements>();
  for (const [name, path] of moduleFilesIn(files)) {
    const required = read(path, parseImportedGoMod);
    if (!required) return undefined;
    modules.set(name, required);
  }
  return modules.size > 0 ? modules : undefined;
}

/** The changelogs are on the default branch only. */
async function changelogBlobs(
  repository: Repository,
  refs: readonly GitRef[],
  paths: string[],
): Promise<BlobIds> {
  const branches = refs.filter(({ kind }) => kind === 'branch');
  const tip =
    ['main', 'master'].flatMap((name) => branches.filter((ref) => ref.name === name))[0]?.commit ??
    (await repository.resolve('HEAD'));
  return (tip && (await repository.blobIds([tip], paths)).get(tip)) || new Map();
}

async function buildsOf(
  repository: Repository,
  tags: readonly EtcdRelease[],
  changelogs: BlobIds,
  stored: Builds,
  unreadable: UnreadableFiles,
): Promise<Builds> {
  const trees = await repository.successiveTrees(
    tags.map(({ commit }) => commit),
    [GO_VERSION, ...GO_MODS, ...GO_MODS.map(sumOf), ...MODULE_FILES.values(), ...CLIENT_FOLDERS],
  );
  const wanted = [...changelogs.values()];
  for (const files of trees()) {
    const goMods = moduleFilesIn(files).map(([, path]) => path);
    for (const path of [GO_VERSION, VERSION_FILE, goModIn(files), goSumIn(files), ...goMods])
      wanted.push(files.get(path) ?? '');
  }
  const ids = unique(wanted.filter(Boolean));
  // A mirror without blobs is enough for the tags, so it is no failure.
  if ((await repository.missing(ids)).size > 0) {
    unreadable.add("The tags' files", 'the mirror is a partial clone that lacks them');
    const { etcdBuilds, etcdModules, etcdGoMods } = stored;
    return { etcdBuilds, etcdModules, etcdGoMods };
  }
  const parse = await parserOf(repository, ids, unreadable);

  const before = indexBy(stored.etcdBuilds, ({ version }) => version);
  const entriesOf = (version: string): ChangelogEntry[] | null => {
    const path = changelogPath(version);
    const entries = parse(path, changelogs.get(path), parseChangelog);
    // A changelog that cannot be read now takes nothing away.
    return (entries ? entries.get(version) : before.get(version)?.changelog) ?? null;
  };

  const builds: EtcdBuild[] = [];
  const requirements = unpackModules(stored);
  const goMods = unpackGoMods(stored.etcdGoMods);
  let previous: { version: string; code: BlobIds } | undefined;
  for (const files of trees()) {
    const { version } = tags[builds.length] as EtcdRelease;
    const read: Read = (path, parser) => parse(`${path} at v${version}`, files.get(path), parser);
    const code = clientCodeOf(version, files, read(VERSION_FILE, versionFileHash));
    const required = requirementsIn(files, read);
    if (required) requirements.set(version, required);
    else requirements.delete(version);
    const modules = modulesIn(files, read);
    if (modules) goMods.set(version, modules);
    else goMods.delete(version);
    const patched =
      previous && !isPrerelease(previous.version) && minorOf(previous.version) === minorOf(version)
        ? changedFiles(previous.code, code)
        : [];
    builds.push({
      version,
      origin: 'ingest',
      go: read(GO_VERSION, parseGoVersion) ?? null,
      hasModules: required !== undefined,
      clientCode: codeHash(code),
      clientFiles: patched.slice(0, MOST_CLIENT_FILES).map((path) => printable(path)),
      changelog: entriesOf(version),
    });
    previous = { version, code };
  }
  return {
    etcdBuilds: mergeByKey('etcdBuilds', stored.etcdBuilds, builds),
    etcdModules: packModules(requirements),
    etcdGoMods: packGoMods(goMods),
  };
}

/** Reads what each of etcd's tags is made of, unless no tag and no changelog has changed. */
export async function readBuilds(
  { fingerprints, log }: RunContext,
  facts: Facts,
  repository: Repository,
  refs: readonly GitRef[],
  releases: readonly EtcdRelease[],
): Promise<Partial<Facts>> {
  const key = `builds ${ETCD_REPOSITORY}`;
  const fingerprint = hashOf([fingerprints.get('bundle'), refs]);
  if (fingerprints.get(key) === fingerprint) return {};

  const tags = releases.toSorted((a, b) => compareVersions(a.version, b.version));
  const pathsOf = (some: readonly EtcdRelease[]): string[] =>
    unique(some.map(({ version }) => changelogPath(version)));
  const changelogs = await changelogBlobs(repository, refs, pathsOf(tags));
  const unreadable = new UnreadableFiles();
  for (const path of pathsOf(tags.filter(({ version }) => !isPrerelease(version))))
    if (!changelogs.has(path)) unreadable.add(path, 'it is missing');
  const builds = await buildsOf(repository, tags, changelogs, facts, unreadable);

  const reading = { source: ETCD_REPOSITORY, bundledOn: null, versions: [] };
  fingerprints.set(key, fingerprint);
  return {
    ...builds,
    readings: mergeByKey('readings', facts.readings, [
      { ...reading, ...unreadable.report(ETCD_REPOSITORY, log) },
    ]),
  };
}
