import { indexBy } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { releaseKey } from '@/lib/domain/fact-keys';
import type { Project, Snapshot } from '@/lib/domain/facts';
import type { Assessment } from '@/lib/domain/finding';
import { imageHost } from '@/lib/domain/image-reference';
import { paths } from '@/lib/domain/links';
import { nearest } from '@/lib/domain/nearest';
import type { Release } from '@/lib/domain/release';
import { printable } from '@/lib/domain/wording';
import type { LastRead } from '@/lib/rules/age';
import { FactIndex } from '@/lib/rules/fact-index';

export class SnapshotIndex extends FactIndex<Snapshot> {
  private readonly judgements = indexBy(this.facts.judgements, releaseKey);

  /** The verdict and findings that a release was given when the snapshot was taken. */
  assessment(release: Release): Assessment {
    return this.judgements.get(releaseKey(release)) ?? { verdict: 'unknown', findings: [] };
  }
}

/** Everything that a view may use. No view reads the clock, so a link always gives the same answer. */
export interface ViewContext {
  index: SnapshotIndex;
  /** The day on which support dates are read. */
  day: string;
  projects: Project[];
  failingSources: readonly string[];
  lastRead: LastRead;
}

export const dayTaken = (index: SnapshotIndex): string => index.facts.takenAt.slice(0, 10);

export const liveContext = (
  index: SnapshotIndex,
  day: string,
  projectIds: readonly string[],
  failingSources: readonly string[],
  lastRead: LastRead,
): ViewContext => ({
  index,
  day,
  projects: index.projects.filter(({ id }) => projectIds.includes(id)),
  failingSources,
  lastRead,
});

export const isRegistryFailing = ({ failingSources }: ViewContext, image: string | null): boolean =>
  image !== null && failingSources.includes(imageHost(image));

export const quoted = (text: string): string => `"${printable(text, 80)}"`;

/** Finds a project by its id. Without an id, it is the first project that the site shows. */
export function projectIn({ projects }: ViewContext, id: string | undefined): Project {
  const project =
    id === undefined ? projects[0] : projects.find((each) => each.id === id.trim().toLowerCase());
  if (project) return project;
  const ids = projects.map((each) => each.id);
  const close = nearest(id ?? '', ids);
  const suggestions = (close.length > 0 ? close : ids).map((each) => ({
    label: each,
    path: paths.matrix(each),
    replaces: id,
  }));
  throw new UserError(`There is no project ${quoted(id ?? '')}.`, 'not-found', suggestions);
}

/** The project that a page's query names, or else the first project that the site shows. */
export const projectAsked = (context: ViewContext, searchParams: URLSearchParams): Project =>
  projectIn(context, searchParams.getAll('project').findLast(Boolean));
