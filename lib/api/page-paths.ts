import { paths, withQuery } from '@/lib/domain/links';
import { ROUTES } from '@/lib/domain/routes';
import { membersOf } from '@/lib/rules/fact-index';
import type { ViewContext } from '@/lib/answers/context';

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
