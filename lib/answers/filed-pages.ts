// A file host answers 200 only where it has a file, and a snapshot has thousands of pages. So a few
// frozen pages are files, and a permalink to any other goes through a file that can show them all.
import { unique } from '@/lib/domain/collections';
import {
  anyPagePath,
  frozenPath,
  IN_QUERY,
  isDataPath,
  paths,
  publishedPath,
  splitPath,
  withQuery,
  type Moment,
} from '@/lib/domain/links';
import type { FactIndex } from '@/lib/rules/fact-index';

/** The pages that are files in each snapshot: the matrices and the open pull requests. */
export const filedPages = ({ facts }: FactIndex, projects: readonly string[]): string[] =>
  unique([
    '/',
    ...projects.map(paths.matrix),
    ...facts.pulls.flatMap(({ project, number }) =>
      projects.includes(project) ? paths.pull(project, number) : [],
    ),
  ]);

/** What a merged pull request did no longer changes, so it has one file for all snapshots. */
export const mergedPulls = (
  { facts }: FactIndex,
  projects: readonly string[],
): { project: string; number: number }[] =>
  facts.changes.flatMap(({ project, pullRequest: number }) =>
    number !== null && projects.includes(project) ? { project, number } : [],
  );

export const mergedPullFile = (page: string): string => `/at/${IN_QUERY}${page}`;

/** A frozen path at which a file host has a file. A server answers it too. */
export function filedPath(
  index: FactIndex,
  projects: readonly string[],
  path: string,
  moment: Moment,
): string {
  const [page] = splitPath(path);
  if (isDataPath(path) || filedPages(index, projects).includes(page))
    return publishedPath(frozenPath(path, moment));
  const isMerged = mergedPulls(index, projects).some(
    ({ project, number }) => paths.pull(project, number) === page,
  );
  if (isMerged) {
    const named = withQuery(path, { at: moment.snapshot });
    return publishedPath(frozenPath(named, { ...moment, snapshot: IN_QUERY }));
  }
  return anyPagePath(path, moment);
}
