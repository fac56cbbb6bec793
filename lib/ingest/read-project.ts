import { readProjectBaseline } from '@/lib/ingest/bundled/baseline';
import { remembered } from '@/lib/domain/collections';
import type { Facts } from '@/lib/domain/facts';
import { mergeByKey } from '@/lib/domain/fact-keys';
import { hashOf } from '@/lib/domain/hash';
import type { Pin, PinChange, Release } from '@/lib/domain/release';
import { counted } from '@/lib/domain/wording';
import { probesOf, type ProjectDefinition } from '@/lib/projects/extract/definition';
import { EXTRACTOR_VERSION } from '@/lib/projects/extract/parse-file';
import { readRelease } from '@/lib/projects/extract/read-release';
import { isNeededRef, selectRefs, type LineRef } from '@/lib/projects/extract/refs';
import { Tree } from '@/lib/projects/extract/tree';
import type { BlobIds, GitRef, Repository } from '@/lib/sources/git/repository';
import { carryChangesOver, carryReleasesOver, type SourceStates } from './carry-over';
import type { RunContext } from './context';
import { readHistory } from './history';
import type { KnownFacts } from './knowledge';
import { doubtAboutLoss } from './mass-loss';
import { describeMoves, movesIn } from './moves';
import { parseBlobs, pathsOf } from './parsed-blobs';
import { readLineModules } from './read-modules';

export interface ProjectInputs {
  /** This is a function because it is costly, and needed only if the repository has changed. */
  knowledge: () => KnownFacts;
  etcd: Repository | null;
  states: SourceStates;
  /** A value that changes whenever `knowledge` may have changed. */
  fingerprint: unknown;
  declaration: unknown;
}

interface Reading {
  releases: Release[];
  changes: PinChange[];
}

/** A ref that `since` now leaves out is still listed, so it does not count as lost. */
function checkPlausible(
  refs: readonly LineRef<GitRef>[],
  known: readonly Release[],
  accept: boolean,
): void {
  if (refs.length === 0) throw new Error('it lists no release tags or branches');
  if (!refs.some(({ tracked }) => tracked))
    throw new Error('it lists no release tags or branches that are recent enough to be read');
  const listed = new Set(refs.map(({ name }) => name));
  const gone = known.filter(({ ref }) => !listed.has(ref)).length;
  const doubt = doubtAboutLoss(gone, known.length, 'refs');
  if (doubt !== null && !accept) throw new Error(doubt);
}

async function readRefs(
  context: RunContext,
  project: ProjectDefinition,
  inputs: ProjectInputs,
  repository: Repository,
  refs: readonly LineRef<GitRef>[],
): Promise<Reading> {
  const { etcd, declaration } = inputs;
  const knowledge = inputs.knowledge();
  const tracked = refs.filter((ref) => ref.tracked);
  const probes = probesOf(project.sites);
  const deciding = project.sites.filter(({ secondary }) => !secondary);

  const readingBlobs = repository.blobIds(
    tracked.map(({ commit }) => commit),
    pathsOf(probes),
  );
  const [blobs, history] = await Promise.all([
    readingBlobs,
    readHistory(repository, refs, readingBlobs, pathsOf(probesOf(deciding))),
  ]);
  const trees = [
    ...blobs.values(),
    ...history.touches.flatMap(({ before, after }) => [before, after]),
  ];
  const filesAt = await parseBlobs(repository, context.memo, {
    owner: project.id,
    variant: declaration,
    probes,
    trees,
  });

  const { releases, moves } = await knowledge.resolving(etcd, () => {
    const releases = tracked.map((ref) => {
      const files = filesAt(blobs.get(ref.commit) ?? new Map());
      return readRelease(project, { ...ref, ref: ref.name }, files, knowledge);
    });
    // The files after one commit are the files before the next, so their pins are read only once.
    const seen = new Map<string, Map<BlobIds, Pin[]>>();
    const pinsAt = (files: BlobIds, line: string): Pin[] =>
      remembered(
        remembered(seen, line, () => new Map<BlobIds, Pin[]>()),
        files,
        () =>
          deciding.flatMap((site) => site.pins(new Tree(filesAt(files), line, null, knowledge))),
      );
    return { releases, moves: movesIn(history, releases, pinsAt) };
  });
  return { releases, changes: await describeMoves(repository, project.id, moves) };
}

/** Returns the facts with one project's releases and history brought up to date. */
export async function readProject(
  context: RunContext,
  facts: Facts,
  project: ProjectDefinition,
  inputs: ProjectInputs,
): Promise<Facts> {
  const { sources, fingerprints, log } = context;
  const isRead = (release: Release): boolean =>
    release.project === project.id && release.origin === 'ingest';
  const known = facts.releases.filter(isRead);

  const result = await sources.git(
    project.repository,
    (ref) => isNeededRef(project.refs, ref),
    async (repository) => {
      const refs = selectRefs(project.refs, await repository.refs());
      const tracked = refs.filter((ref) => ref.tracked);
      checkPlausible(refs, known, context.acceptWithdrawals);
      const fingerprint = hashOf([EXTRACTOR_VERSION, inputs.declaration, inputs.fingerprint, refs]);
      const isUnchanged =
        known.length > 0 && fingerprints.get(`project ${project.id}`) === fingerprint;
      log(
        `${project.repository}: ${counted(tracked.length, 'ref')}, ${isUnchanged ? 'unchanged' : 'reading'}`,
      );
      if (isUnchanged) return undefined;
      const reading = await readRefs(context, project, inputs, repository, refs);
      const lines = await readLineModules(context, repository, facts, project.id, reading.releases);
      return { fingerprint, ...reading, lines };
    },
  );
  if (!result) return facts;

  fingerprints.set(`project ${project.id}`, result.fingerprint);
  for (const { fingerprint } of result.lines) fingerprints.set(...fingerprint);
  const releases = carryReleasesOver(result.releases, known, inputs.states);
  const changes = carryChangesOver(result.changes, facts.changes, inputs.states);
  const unreadable = releases.filter(({ pins }) =>
    pins.some(({ problem }) => problem !== null),
  ).length;
  log(
    `${project.repository}: read ${counted(releases.length, 'ref')} (${unreadable} with an unreadable pin) and ${counted(changes.length, 'pin change')}`,
  );
  return {
    ...facts,
    releases: mergeByKey(
      'releases',
      // A withdrawn tag falls back to the bundle, as it would on a new installation.
      context.config.baseline ? readProjectBaseline(project).releases : [],
      facts.releases.filter((release) => !isRead(release)),
      releases,
    ),
    changes: mergeByKey(
      'changes',
      facts.changes.filter((change) => change.project !== project.id),
      changes,
    ),
    lineModules: mergeByKey(
      'lineModules',
      facts.lineModules.filter((each) => each.project !== project.id),
      result.lines.map(({ modules }) => modules),
    ),
  };
}
