import { indexBy } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import { releaseKey } from '@/lib/domain/fact-keys';
import type { Project, Snapshot } from '@/lib/domain/facts';
import type { Assessment, Finding } from '@/lib/domain/finding';
import { imageHost } from '@/lib/domain/image-reference';
import { paths } from '@/lib/domain/links';
import { nearest } from '@/lib/domain/nearest';
import type { Release } from '@/lib/domain/release';
import { printable } from '@/lib/domain/wording';
import { rowWithAge, staleFinding, type LastRead } from '@/lib/rules/age';
import { FactIndex } from '@/lib/rules/fact-index';

export class SnapshotIndex extends FactIndex<Snapshot> {
  private readonly judgements = indexBy(this.facts.judgements, releaseKey);

  private lastAged: SnapshotIndex | undefined;

  /** The verdict and findings that a release was given when the snapshot was taken, and their age. */
  assessment(release: Release): Assessment {
    const stored = this.judgements.get(releaseKey(release));
    return rowWithAge(this, stored ?? { verdict: 'unknown', findings: [] });
  }

  /** The same facts with this caution, or with none. Views keep their results by index, so it is reused. */
  aged(stale: Finding | null): SnapshotIndex {
    if (stale?.message === this.stale?.message) return this;
    if (!this.lastAged || stale?.message !== this.lastAged.stale?.message)
      this.lastAged = new SnapshotIndex(this.facts, stale);
    return this.lastAged;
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
  index: index.aged(staleFinding(lastRead, day)),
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
