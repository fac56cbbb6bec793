import { unique } from '@/lib/domain/collections';
import type { Project } from '@/lib/domain/facts';
import { imageHost } from '@/lib/domain/image-reference';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { GITHUB_API, isOnGitHub, PROMOTER } from '@/lib/domain/pull';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { VULNDB_REPOSITORY } from '@/lib/domain/vulnerability';
import type { SnapshotIndex, ViewContext } from './context';
import { cachedBySnapshot } from './snapshot-cache';

export type Shown = Pick<ViewContext, 'index' | 'projects'>;

/** What a page or a report has facts of. */
export interface Subjects {
  projects: readonly Project[];
  /** Images that it shows whether or not those projects pin them. */
  images?: readonly string[];
}

const registriesOf = cachedBySnapshot(
  ({ index }: Pick<Shown, 'index'>, ids: readonly string[]): string[] => {
    const images = index.facts.releases
      .filter(({ project }) => ids.includes(project))
      .flatMap(({ pins }) => pins.flatMap(({ role, image }) => (role === 'server' && image) || []));
    return unique(unique(images).map(imageHost));
  },
);

/** The git repositories and registries behind a page about these projects and these other images. */
export function sourcesBehind(
  { index, projects: shown }: Shown,
  projects: readonly Project[],
  images: readonly string[] = [],
): string[] {
  // Where a project's own client is not kube-apiserver's, that one comes from a Kubernetes release.
  const kubernetes = projects.some(({ clientIsApiserver }) => !clientIsApiserver)
    ? shown.find(({ id }) => id === DEFAULT_PROJECT)?.repository
    : undefined;
  return unique([
    ...projects.flatMap(({ sources }) => sources),
    ...(kubernetes ? [kubernetes] : []),
    ETCD_REPOSITORY,
    VULNDB_REPOSITORY,
    ...registriesOf(
      { index },
      projects.map(({ id }) => id),
    ),
    ...images.map(imageHost),
    ...(projects.some(({ repository }) => isOnGitHub(repository)) ? [GITHUB_API] : []),
    ...(projects.some(({ id }) => id === DEFAULT_PROJECT) ? [PROMOTER.repository] : []),
  ]);
}

export const storedImages = (index: SnapshotIndex): string[] =>
  index.facts.images.map(({ reference }) => reference);
