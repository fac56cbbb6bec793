import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { movesIn, type Proposal } from '@/lib/answers/backports/pull-request/moves';
import { hasReleaseBranch, newerReleaseLines } from '@/lib/answers/backports/pull-request/of-plan';
import { asFile, pullRequestText } from '@/lib/answers/backports/pull-request/text';
import { daysOutText, onItsDay, timingOf } from '@/lib/answers/backports/timing';
import { withCaution, type Dated } from '@/lib/answers/data-age';
import { signatureOf } from '@/lib/answers/sharing';
import type { Signature } from '@/lib/document/report';
import { errorMessage, UserError } from '@/lib/domain/errors';
import { noFacts } from '@/lib/domain/fact-keys';
import { withQuery } from '@/lib/domain/links';
import { dayOf } from '@/lib/domain/wording';
import { projectFact } from '@/lib/ingest/bundled-facts';
import { readProjectBaseline } from '@/lib/ingest/bundled/baseline';
import { selectRefs, type LineRef } from '@/lib/projects/extract/refs';
import { lastReadText } from '@/lib/rules/age';
import { FactIndex } from '@/lib/rules/fact-index';
import { freezeOf } from '@/lib/rules/freeze';
import { supportState } from '@/lib/rules/support';
import { openLocalRepository } from '@/lib/sources/git/local-repository';
import type { GitRef, Repository } from '@/lib/sources/git/repository';
import { modulesOnDisk } from './bump-client';
import type { LocalTarget } from './workspace';

type LocalBump = Pick<Proposal, 'before' | 'after'> & { root: string; line: string };

/** The project's own lines, which the facts that judge a work tree leave out. */
function linesKnown({ project, config, newer }: LocalTarget): FactIndex {
  if (newer?.context.index.project(project.id)) return newer.context.index;
  const { releases, supportLines } = config.baseline ? readProjectBaseline(project) : noFacts();
  return new FactIndex({ ...noFacts(), releases, supportLines });
}

/** Whether the work tree is from its line's release branch, or null if the checkout does not show it. */
async function isFromReleaseBranch(
  repository: Repository,
  branches: readonly LineRef<GitRef>[],
  defaultBranches: readonly string[],
  line: string,
): Promise<boolean | null> {
  const main = branches.find(({ name }) => defaultBranches.includes(name));
  const own = branches.find((each) => each !== main && each.line === line);
  const head = own && (await repository.resolve('HEAD'));
  const shared = head && (await repository.mergeBase(head, own.commit));
  if (!shared) return null;
  // Just after a branch is cut, a tree from the default branch still reads as that line.
  return !main || (await repository.mergeBase(shared, main.commit)) !== shared;
}

/** Only a site has a permalink, and only for a project and a version that it has. */
function signatureFor(target: LocalTarget, dated: Dated, line: string, etcd: string): Signature {
  const site = target.newer?.site;
  const project = site?.context.projects.find(({ id }) => id === target.project.id);
  if (!site || !project || !site.context.index.etcdRelease(etcd)) {
    const provenance = withCaution(dated.index, `etcd-skew · ${lastReadText(dated.lastRead)}`);
    return { provenance, permalink: null };
  }
  const lines = site.context.index.line(project.id, line)?.name;
  const path = withQuery('/backports', { project: project.id, etcd, lines });
  return signatureOf(onItsDay(site), path, [project]);
}

function writeText(file: string, text: string, { root, before }: LocalBump): void {
  if (before.pins.some(({ path }) => path !== null && resolve(root, path) === resolve(file)))
    throw new UserError(`--pull-request: ${file} holds a pin. Nothing was changed.`);
  try {
    writeFileSync(file, text);
  } catch (error) {
    throw new UserError(`--pull-request: ${errorMessage(error)}. Nothing was changed.`);
  }
}

/** Writes the pull request if a file is given. Returns the remarks on it, and on whether it can go in now. */
export async function proposeBump(
  target: LocalTarget,
  dated: Dated,
  bump: LocalBump,
  file: string | undefined,
): Promise<string[]> {
  const { project } = target;
  const { root, line, before, after } = bump;
  const versions = movesIn(bump).map(({ to }) => to);
  const [version] = versions;
  if (version === undefined) {
    if (file === undefined) return [];
    throw new UserError(
      '--pull-request: no server or client of this tree moves. If the bump is made already, undo it first, such as with "git stash". Nothing was changed.',
    );
  }
  const [known, today] = [linesKnown(target), dayOf(new Date())];
  const repository = openLocalRepository(root);
  const refs = selectRefs(project.refs, await repository.refs());
  const tags = refs.flatMap(({ kind, name }) => (kind === 'tag' ? name : []));
  const freeze = freezeOf(known, { project: project.id, name: line }, today, tags);
  const timing = timingOf(dated.index, versions, freeze);
  const remarks = [daysOutText(timing, today), timing.freeze ?? []]
    .flat()
    .map((text) => `note: ${text}`);
  if (file === undefined) return remarks;

  const branches = refs.filter(({ kind }) => kind === 'branch');
  const isOnBranch =
    (await isFromReleaseBranch(repository, branches, project.refs.defaultBranches, line)) ??
    hasReleaseBranch(known, project.id, line, today);
  const knownLine = known.line(project.id, line);
  const proposal = {
    ...{ project: projectFact(project, 0), before, after },
    releaseLine: isOnBranch ? line : null,
    hasEnded: knownLine !== undefined && supportState(known, knownLine, today) === 'ended',
    development: known.lines(project.id).at(-1),
    newerLines: newerReleaseLines(known, project.id, line, today),
    freeze,
    modules: modulesOnDisk(root, before),
  };
  // A snapshot also has the open pull requests to link to.
  const index = known.project(project.id) ? known : dated.index;
  const text = pullRequestText(index, proposal, signatureFor(target, dated, line, version));
  if (!text) throw new TypeError('a bump that moves a pin has a text');
  writeText(file, asFile(text), bump);
  return [...remarks, `wrote ${file}. ${text.toAdd}`];
}
