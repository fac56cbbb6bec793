import { isDeepStrictEqual } from 'node:util';
import { isPresent } from '@/lib/domain/collections';
import { noFacts } from '@/lib/domain/fact-keys';
import type { Facts } from '@/lib/domain/facts';
import { LIMITS } from '@/lib/domain/limits';
import { labelsKept, type Pull } from '@/lib/domain/pull';
import { printable } from '@/lib/domain/wording';
import { probesOf, type ProjectDefinition } from '@/lib/projects/extract/definition';
import { readRelease } from '@/lib/projects/extract/read-release';
import { isNeededRef, selectRefs } from '@/lib/projects/extract/refs';
import { FactIndex } from '@/lib/rules/fact-index';
import { movesText } from '@/lib/rules/pulls/moves';
import type { Repository } from '@/lib/sources/git/repository';
import type { GitHub, OpenPull } from '@/lib/sources/github/github';
import type { RunContext } from '@/lib/ingest/context';
import type { KnownFacts } from '@/lib/ingest/knowledge';
import { parseCommits, pathsOf, type FilesOf } from '@/lib/ingest/parsed-blobs';
import type { ProjectInputs } from '@/lib/ingest/read-project';
import { withGoMods } from '@/lib/ingest/read-modules';
import { Results } from './candidates';

const TITLE_LENGTH = 200;
const LABEL_LENGTH = 50;

/** What git says of a pull request that moves a client or a server. */
type Bump = Pick<Pull, 'branch' | 'line' | 'before' | 'after'>;

interface Reading {
  context: RunContext;
  project: ProjectDefinition;
  inputs: ProjectInputs;
  knowledge: KnownFacts;
  repository: Repository;
  /** What etcd's modules require. */
  etcd: FactIndex;
}

function filesIn(
  { context, project, inputs, repository }: Reading,
  commits: string[],
): Promise<FilesOf> {
  const request = {
    owner: project.id,
    variant: inputs.declaration,
    probes: probesOf(project.sites),
  };
  return parseCommits(repository, context.memo, request, commits);
}

/** Whether the probes find other values at two commits. A value that only moved down is the same. */
function valuesDiffer({ sites }: ProjectDefinition, filesOf: FilesOf, commits: string[]): boolean {
  const [before, after] = commits.map((commit) =>
    pathsOf(probesOf(sites)).map((path) =>
      Object.values(filesOf(commit)(path) ?? {}).map((values) =>
        values.map(({ key, text, problem }) => [key, text, problem]),
      ),
    ),
  );
  return !isDeepStrictEqual(before, after);
}

/** Reads the pins at a pull request's head and at its fork point, as `check` does. */
async function treesOf(
  { project, inputs, knowledge }: Reading,
  filesOf: FilesOf,
  branch: { name: string; line: string },
  commits: { before: string; after: string },
): Promise<Bump> {
  const treeAt = (commit: string): Pull['before'] => {
    const ref = {
      ref: branch.name,
      kind: 'branch',
      line: branch.line,
      commit,
      date: null,
    } as const;
    const { kubernetes, pins } = readRelease(project, ref, filesOf(commit), knowledge);
    return { commit, kubernetes, pins, goMod: null };
  };
  return knowledge.resolving(inputs.etcd, () => ({
    branch: branch.name,
    line: branch.line,
    before: treeAt(commits.before),
    after: treeAt(commits.after),
  }));
}

/**
 * A search result does not name its base, and with no token GitHub answers only 60 other requests an
 * hour. So each head is first compared with the nearest commit of any branch, and `baseOf` is asked
 * only about those that would move a pin from there, on some line.
 */
async function* readChanged(
  reading: Reading,
  changed: readonly OpenPull[],
  baseOf: (pull: OpenPull) => Promise<string | null>,
): AsyncGenerator<[OpenPull, Bump | null]> {
  const { project, repository } = reading;
  const branches = selectRefs(project.refs, await repository.refs()).filter(
    ({ kind, tracked }) => kind === 'branch' && tracked,
  );
  const heads = await repository.pullHeads(changed.map(({ number }) => number));
  const tips = branches.map(({ commit }) => commit);
  const nearest = await repository.forkPoints(heads, tips);
  const filesOf = await filesIn(reading, [...heads, ...nearest.filter(isPresent)]);

  async function mayBeBump(before: string, after: string): Promise<boolean> {
    if (!valuesDiffer(project, filesOf, [before, after])) return false;
    for (const branch of branches.toReversed())
      if (movesText(await treesOf(reading, filesOf, branch, { before, after })) !== '') return true;
    return false;
  }

  for (const [at, pull] of changed.entries()) {
    const [head = '', near] = [heads[at], nearest[at]];
    const base = near && (await mayBeBump(near, head)) ? await baseOf(pull) : null;
    const branch = branches.find(({ name }) => name === base);
    const fork = branch && (await repository.mergeBase(head, branch.commit));
    if (!branch || !fork) {
      yield [pull, null];
      continue;
    }
    const files = fork === near ? filesOf : await filesIn(reading, [fork, head]);
    const bump = await treesOf(reading, files, branch, { before: fork, after: head });
    if (movesText(bump) === '') {
      yield [pull, null];
      continue;
    }
    const [before, after] = await withGoMods(reading.etcd, repository, bump.before, bump.after);
    yield [pull, { ...bump, before, after }];
  }
}

/** The open pull requests of a project that move its etcd client or one of its servers. */
export async function readBumps(
  context: RunContext,
  github: GitHub,
  open: readonly OpenPull[],
  facts: Facts,
  project: ProjectDefinition,
  inputs: ProjectInputs,
): Promise<Pull[]> {
  const { memo, sources } = context;
  // The default branch moves on to the next line when a release branch is cut.
  const lines = facts.releases
    .filter((release) => release.project === project.id && release.kind === 'branch')
    .map(({ ref, line }) => [ref, line]);
  // Which parts of a go.mod are kept depends on what etcd's tags require.
  const tags = facts.etcdGoMods.map(({ version }) => version);
  const variant = [project.repository, inputs.declaration, inputs.fingerprint, lines, tags];
  const bumps = await Results.load<Bump | null>(memo, `${project.id} bumps`, variant, open);
  const bases = await Results.load<string | null>(memo, `${project.id} bases`, variant[0], open);

  const changed = open.filter((pull) => bumps.get(pull) === undefined);
  const baseOf = async (pull: OpenPull): Promise<string | null> =>
    bases.get(pull) ?? bases.set(pull, await github.baseOf(project.repository, pull.number));
  if (changed.length > 0)
    await sources
      .openGit(
        project.repository,
        (ref) => isNeededRef(project.refs, ref),
        async (repository) => {
          const etcd = new FactIndex({ ...noFacts(), etcdGoMods: facts.etcdGoMods });
          const knowledge = inputs.knowledge();
          const reading = { context, project, inputs, repository, knowledge, etcd };
          for await (const [pull, bump] of readChanged(reading, changed, baseOf))
            bumps.set(pull, bump);
        },
      )
      // A run that meets the rate limit keeps what it has paid for, so a later one finishes.
      .finally(() => Promise.all([bumps.save(), bases.save()]));

  const pulls = open.flatMap((pull): Pull[] => {
    const bump = bumps.get(pull);
    const labels = pull.labels.map(({ name }) => printable(name, LABEL_LENGTH));
    const shown = {
      title: printable(pull.title, TITLE_LENGTH),
      isDraft: pull.draft,
      labels: labelsKept(project.repository, labels),
    };
    return bump ? [{ project: project.id, number: pull.number, ...shown, ...bump }] : [];
  });
  if (pulls.length > LIMITS.bumpsInFlight)
    throw new Error(`${project.repository} has over ${LIMITS.bumpsInFlight} open bumps`);
  return pulls;
}
