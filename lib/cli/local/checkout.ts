import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { UserError } from '@/lib/domain/errors';
import { parseReleaseTag } from '@/lib/domain/release-tag';
import { isOlder, newestVersion, minorOf } from '@/lib/domain/version';
import { printable } from '@/lib/domain/wording';
import type { ProjectDefinition } from '@/lib/projects/extract/definition';
import { lineOfRef, selectRefs, type LineRef } from '@/lib/projects/extract/refs';
import { openLocalRepository, repositoryRoot } from '@/lib/sources/git/local-repository';
import type { GitRef, Repository } from '@/lib/sources/git/repository';

export interface Checkout {
  root: string;
  repository: Repository;
}

/** A revision of a local repository, as the user named it. */
export interface Revision extends Omit<GitRef, 'name'> {
  ref: string;
  /** The release line, if the revision's name tells it. */
  line: string | null;
}

export function parseLine(text: string): string {
  const line = /^(?:v|release-)?(\d{1,4}\.\d{1,4})(?:\.(?:[x*]|\d[\w.+-]*))?$/i.exec(
    text.replace(/["'`]/g, '').trim(),
  )?.[1];
  if (line === undefined)
    throw new UserError(`--line: "${printable(text, 80)}" is not a release line such as 1.34.`);
  return minorOf(line);
}

export async function resolveCommit(repository: Repository, text: string): Promise<string> {
  // A fresh clone has all but one of its branches only under `origin`.
  const commit =
    (await repository.resolve(text)) ??
    (text === 'HEAD' ? null : await repository.resolve(`refs/remotes/origin/${text}`));
  if (commit) return commit;
  const hint = (await repository.isShallow())
    ? ' This clone is shallow: fetch more with "git fetch --unshallow" or "--deepen=N".'
    : '';
  throw new UserError(
    `"${printable(text, 80)}" is not a branch, tag or commit of this repository.${hint}`,
  );
}

export async function resolveRevision(
  repository: Repository,
  project: ProjectDefinition,
  text: string,
): Promise<Revision> {
  const [commit, branch] = await Promise.all([
    resolveCommit(repository, text),
    text === 'HEAD' ? repository.currentBranch() : null,
  ]);
  const name = (branch ?? text).replace(
    /^(?:refs\/(?:heads|tags|remotes)\/)?(?:(?:origin|upstream)\/)?/,
    '',
  );
  const tagLine = branch === null ? lineOfRef(project.refs, { name, kind: 'tag' }) : null;
  // Anyone can give a branch the name of a release.
  if (tagLine && (await repository.resolve(`refs/tags/${name}`)) === commit)
    return { ref: name, kind: 'tag', commit, line: tagLine, date: await repository.tagDate(name) };
  return {
    ref: branch ?? text,
    kind: 'branch',
    commit,
    line: lineOfRef(project.refs, { name, kind: 'branch' }),
    date: null,
  };
}

const hasChangelogs = (project: ProjectDefinition): boolean => project.refs.firstLine !== undefined;

/** A Kubernetes tree is on the line of its newest changelog. Older trees keep those in the root. */
async function lineOfTree(repository: Repository, commit: string): Promise<string | null> {
  const names = await repository.fileNames(commit, ['.', 'CHANGELOG/']);
  return newestVersion(
    names.flatMap((name) => /^(?:CHANGELOG\/)?CHANGELOG-(1\.\d{1,3})\.md$/.exec(name)?.[1] ?? []),
  );
}

/**
 * Lines are often tagged only on their own branches, so the tag behind a commit can be several lines
 * old. Once the commit has left that tag's branch, it is on the first line that shares most with it.
 */
async function lineSinceTag(
  repository: Repository,
  refs: readonly LineRef<GitRef>[],
  commit: string,
  tagLine: string,
): Promise<string> {
  const [own, ...later] = refs.filter(
    ({ kind, line }) => kind === 'branch' && !isOlder(line, tagLine),
  );
  if (own?.line !== tagLine) return tagLine;
  let [line, shared] = [tagLine, await repository.mergeBase(commit, own.commit)];
  for (const branch of later) {
    if (shared === null || shared === commit) break;
    const fork = await repository.mergeBase(commit, branch.commit);
    if (fork && fork !== shared && (await repository.mergeBase(fork, shared)) === shared)
      [line, shared] = [branch.line, fork];
  }
  return line;
}

/** A distribution's line comes from a release ref at that commit, or else from its history. */
async function lineOfHistory(
  repository: Repository,
  project: ProjectDefinition,
  { ref, commit }: Revision,
): Promise<string | null> {
  const refs = selectRefs(project.refs, await repository.refs());
  const same =
    refs.find((each) => each.name === ref) ?? refs.find((each) => each.commit === commit);
  if (same) return same.line;
  const behind = await repository.describe(commit, `${project.refs.tagPrefix}[0-9]*`);
  const tagLine = behind && parseReleaseTag(behind.tag)?.line;
  return tagLine ? lineSinceTag(repository, refs, commit, tagLine) : null;
}

/** Finds the line from the revision's name, or else from its files or history. */
export async function lineOf(
  repository: Repository,
  project: ProjectDefinition,
  revision: Revision,
  stated?: string,
  lastResort: string | null = null,
): Promise<string> {
  const named = stated === undefined ? revision.line : parseLine(stated);
  if (named) return named;
  const told = hasChangelogs(project)
    ? await lineOfTree(repository, revision.commit)
    : await lineOfHistory(repository, project, revision);
  const line = told ?? lastResort;
  if (line) return line;
  throw new UserError(
    `Neither the name "${revision.ref}" nor its tree says which release line it is. Give --line, such as --line 1.34, or --project if this is not ${project.name}.`,
  );
}

/** Later than any line, so that every pin with a `since` is expected. */
const LATEST_LINE = '9999.0';

/** Only Kubernetes' pins depend on the line, so any other work tree can do without tags. */
export async function lineOfWorkTree(
  repository: Repository,
  project: ProjectDefinition,
): Promise<string> {
  const head = await resolveRevision(repository, project, 'HEAD');
  if (hasChangelogs(project) || project.kubernetesVersions)
    return lineOf(repository, project, head);
  return head.line ?? (await lineOfHistory(repository, project, head)) ?? LATEST_LINE;
}

/**
 * The lines of a base and a head. A change chooses its own files and the name of its branch, so only a
 * release tag may put the head on another line than the base.
 */
export async function linesOfPair(
  repository: Repository,
  project: ProjectDefinition,
  [base, head]: readonly [Revision, Revision],
  stated?: string,
): Promise<[string, string]> {
  const tagLine = stated === undefined && head.kind === 'tag' ? head.line : null;
  const baseLine = await lineOf(repository, project, base, stated, tagLine);
  return [baseLine, tagLine ?? baseLine];
}

/** The repository that holds a folder. Files that a commit lays out like a repository are not one. */
export async function openCheckout(directory: string): Promise<Checkout> {
  const root = repositoryRoot(directory);
  const checkout = { root, repository: openLocalRepository(root) };
  if (existsSync(join(root, '.git')) || root === dirname(root)) return checkout;
  const outer = await openCheckout(dirname(root)).catch(() => null);
  const commit = await outer?.repository.resolve('HEAD').catch(() => null);
  if (!outer || !commit) return checkout;
  const tracked = await outer.repository.fileNames(commit, [relative(outer.root, root)]);
  return tracked.length > 0 ? outer : checkout;
}
