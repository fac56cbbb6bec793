import type { ViewContext } from '@/lib/answers/context';
import type { Verdict } from '@/lib/domain/finding';
import { paths, withQuery } from '@/lib/domain/links';
import { fileIn, SITE_FILES } from '@/lib/domain/site-files';
import { membersOf } from '@/lib/rules/fact-index';
import { ROUTES, routeOf } from './table';

/** The canonical path of every page that is open to crawlers. Releases, the most numerous, are last. */
export function pagePaths({ index, projects }: ViewContext): string[] {
  const others = projects.slice(1).map(({ id }) => id);
  const lines = projects.flatMap(({ id }) => index.lines(id).toReversed());
  return [
    ...projects.flatMap(({ id }) => [paths.matrix(id), paths.history(id)]),
    ...ROUTES.filter(
      ({ path, title, disallow }) => title && !disallow && !path.includes('['),
    ).flatMap(({ path, perProject }) => [
      path,
      ...(perProject ? others : []).map((project) => withQuery(path, { project })),
    ]),
    ...index.advisories.map(({ id }) => paths.advisory(id)),
    ...index.etcdReleases.map(({ version }) => paths.etcd(version)),
    ...index.facts.vulnerabilities.map(({ id }) => paths.vulnerability(id)),
    ...index.facts.images.map(({ reference }) => paths.image(reference)),
    ...index.facts.pulls
      .filter(({ project }) => projects.some(({ id }) => id === project))
      .map(({ project, number }) => paths.pull(project, number)),
    ...lines.map(({ project, name }) => paths.line(project, name)),
    ...lines.flatMap(membersOf).map(({ project, ref }) => paths.release(project, ref)),
  ];
}

/** The one address of a page, without its filters or anything else that does not choose it. */
export function canonicalPath({ projects }: ViewContext, { pathname, searchParams }: URL): string {
  const { question, perProject } = routeOf(pathname) ?? {};
  const asked = Object.fromEntries(searchParams);
  return withQuery(pathname, {
    ...Object.fromEntries(
      Object.keys(question?.shape ?? {}).map((name) => [name, asked[name]?.trim()]),
    ),
    project: perProject && asked.project !== projects[0]?.id ? asked.project : null,
  });
}

export const hasOwnPreview = (pathname: string): boolean =>
  routeOf(pathname)?.hasOwnPreview ?? false;

/** The picture in a page's preview. A frozen page gives no `pathname`, since its own would change. */
export const previewFile = (pathname: string | null, verdict: Verdict | null): string =>
  pathname !== null && hasOwnPreview(pathname)
    ? fileIn(pathname, 'preview.png')
    : SITE_FILES.preview(verdict ?? 'plain');
