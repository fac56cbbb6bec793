import { compareText, unique } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import type { Project } from '@/lib/domain/facts';
import { imageHost } from '@/lib/domain/image-reference';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { GITHUB_API, isOnGitHub, PROMOTER } from '@/lib/domain/pull';
import { ETCD_REPOSITORY } from '@/lib/domain/source';
import { VULNDB_REPOSITORY } from '@/lib/domain/vulnerability';
import { printable } from '@/lib/domain/wording';
import type { SnapshotIndex, ViewContext } from './context';
import { cachedBySnapshot } from './snapshot-cache';

type Shown = Pick<ViewContext, 'index' | 'projects'>;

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

const everySource = cachedBySnapshot(
  ({ index }: Pick<Shown, 'index'>, projects: Project[]): string[] =>
    sourcesBehind({ index, projects }, projects, storedImages(index)),
);

const CODE_LENGTH = 4;
const NONE = 'none';

/**
 * A dozen sources can fail together, and a pasted table has a link in each row, so links name a
 * source by a short hash (FNV-1a). Links that were shared depend on it, so it can never change.
 */
function codeOf(source: string): string {
  const hash = new TextEncoder()
    .encode(source)
    .reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193) >>> 0, 0x811c9dc5);
  return hash.toString(36).padStart(CODE_LENGTH, '0').slice(-CODE_LENGTH);
}

/** The `failing` of a link to this context, or null if its snapshot already has the same failures. */
export function failingCodes(context: ViewContext): string | null {
  const { index, failingSources } = context;
  if (failingSources.length + index.facts.failingSources.length === 0) return null;
  const sources = everySource({ index }, context.projects);
  const codesOf = (failing: readonly string[]): string =>
    sources
      .filter((source) => failing.includes(source))
      .map(codeOf)
      .sort(compareText)
      .join('.') || NONE;
  const codes = codesOf(failingSources);
  return codes === codesOf(index.facts.failingSources) ? null : codes;
}

/** The sources that a link's `failing` names. */
export function failingIn(index: SnapshotIndex, codes: string): string[] {
  if (codes === NONE) return [];
  const sources = everySource({ index }, index.projects);
  return unique(codes.split('.')).map((code) => {
    const source = sources.find((each) => codeOf(each) === code);
    if (source) return source;
    throw new UserError(
      `failing: "${printable(code, 20)}" names no source of this snapshot. The link may be cut short.`,
    );
  });
}
