import { unique } from '@/lib/domain/collections';
import { noFacts, releaseKey } from '@/lib/domain/fact-keys';
import type { Facts } from '@/lib/domain/facts';
import {
  GO_VERSION,
  GO_VERSION_FILE,
  type ChangedGoMod,
  type LineModules,
} from '@/lib/domain/go-mod';
import { hashOf } from '@/lib/domain/hash';
import { clientGoMod, clientVersion } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { goModOf, lineModulesOf, toolFilesOf, UNWANTED_FILE } from '@/lib/projects/extract/modules';
import { keptFor } from '@/lib/rules/client/cost';
import { changedParts } from '@/lib/rules/client/move';
import { FactIndex, type Line } from '@/lib/rules/fact-index';
import type { BlobIds, Repository } from '@/lib/sources/git/repository';
import type { RunContext } from './context';
import { textsAt, textsOf } from './file-texts';

/** Enough for a default branch and every line that still gets patches. */
const NEWEST_LINES = 6;

interface Base {
  release: Release;
  path: string;
  blobs: BlobIds;
}

async function basesOf(repository: Repository, lines: readonly Line[]): Promise<Base[]> {
  const places = lines.slice(-NEWEST_LINES).flatMap(({ branch, newest }) => {
    const release = branch ?? newest;
    const path = clientGoMod(release);
    return path && release.commit ? { release, path, commit: release.commit } : [];
  });
  const trees = await repository.blobIds(
    places.map(({ commit }) => commit),
    unique(places.flatMap(({ path }) => [path, UNWANTED_FILE, ...toolFilesOf(path)])),
  );
  return places.map(({ commit, ...place }) => ({
    ...place,
    blobs: trees.get(commit) ?? new Map(),
  }));
}

/**
 * The go.mod that a bump of each recent line would start from, cut down to what a patch touches. The
 * fingerprints are to be kept with the result, so that a later run reads only the files that changed.
 */
export async function readLineModules(
  context: RunContext,
  repository: Repository,
  { etcdReleases, etcdGoMods, lineModules }: Facts,
  project: string,
  releases: Release[],
): Promise<{ modules: LineModules; fingerprint: [string, string] }[]> {
  const index = new FactIndex({ ...noFacts(), etcdReleases, etcdGoMods, lineModules, releases });
  const etcd = hashOf([context.fingerprints.get('bundle'), etcdReleases, etcdGoMods]);
  const bases = (await basesOf(repository, index.lines(project))).map((base) => {
    const key = `modules ${releaseKey(base.release)}`;
    const hash = hashOf([etcd, base.path, clientVersion(base.release), [...base.blobs]]);
    const stored = index.lineModules(base.release);
    const isKnown = stored?.problem === null && context.fingerprints.get(key) === hash;
    return { ...base, key, hash, known: isKnown ? stored : undefined };
  });
  const ids = bases.flatMap(({ known, path, blobs }) =>
    known ? [] : [path, UNWANTED_FILE].flatMap((file) => blobs.get(file) ?? []),
  );
  // A mirror that is a partial clone may have the pins' files alone, which is no failure.
  const missing = await repository.missing(ids);
  const texts = await textsOf(
    repository,
    ids.filter((id) => !missing.has(id)),
  );
  const read = ({ release, path, blobs }: Base): LineModules => {
    const whole = lineModulesOf(release, path, {
      has: (file) => blobs.has(file),
      text: (file) => texts.get(blobs.get(file) ?? ''),
    });
    const client = clientVersion(release);
    const patches = client ? index.newerPatches(client).map(({ version }) => version) : [];
    return keptFor(index, whole, patches);
  };
  return bases.map((base) => ({
    modules: base.known ?? read(base),
    fingerprint: [base.key, base.hash],
  }));
}

type Tree = Pick<Release, 'commit' | 'pins'>;

/** Adds to both sides of a change the parts of go.mod that it takes to judge the client's move. */
export async function withGoMods<T extends Tree>(
  index: FactIndex,
  repository: Repository,
  before: T,
  after: T,
): Promise<[T & { goMod: ChangedGoMod | null }, T & { goMod: ChangedGoMod | null }]> {
  const paths = unique([before, after].flatMap((tree) => clientGoMod(tree) ?? []));
  const commits = paths.length > 0 ? [before, after].flatMap(({ commit }) => commit ?? []) : [];
  const textAt = await textsAt(repository, commits, [...paths, GO_VERSION_FILE, 'go.work']);
  const [had, has] = [before, after].map((tree) => {
    const [path, commit] = [clientGoMod(tree), tree.commit ?? ''];
    const beside = {
      toolchain: GO_VERSION.exec(textAt(commit, GO_VERSION_FILE)?.trim() ?? '')?.[0] ?? null,
      hasWorkspace: textAt(commit, 'go.work') !== undefined,
    };
    return path === null ? null : { path, text: textAt(commit, path), beside };
  });
  const read = (side: typeof had): ChangedGoMod | null =>
    side ? { ...goModOf(side.path, side.text), ...side.beside } : null;
  const isSame = had?.text === has?.text && had?.beside.toolchain === has?.beside.toolchain;
  const [from, to] = isSame ? [null, null] : changedParts(index, read(had), read(has));
  return [
    { ...before, goMod: from },
    { ...after, goMod: to },
  ];
}
