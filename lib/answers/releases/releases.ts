import { quoted, type ViewContext } from '@/lib/answers/context';
import { UserError } from '@/lib/domain/errors';
import type { Project } from '@/lib/domain/facts';
import type { Release } from '@/lib/domain/release';
import { membersOf } from '@/lib/rules/fact-index';

/** Newest first: up to `limit` releases that come after the ref `after`, and the ref to go on after. */
export function releasesPage(
  context: ViewContext,
  project: Project,
  after?: string,
  limit = Infinity,
): { releases: Release[]; next: string | null } {
  const all = context.index.lines(project.id).flatMap(membersOf).reverse();
  // A `+` that was not escaped in a query arrives as a space.
  const from = all.findIndex(({ ref }) => ref === after?.replaceAll(' ', '+')) + 1;
  if (after !== undefined && from === 0)
    throw new UserError(`after: ${project.name} has no release ${quoted(after)}.`);
  const page = all.slice(from, from + limit);
  return { releases: page, next: from + limit < all.length ? (page.at(-1)?.ref ?? null) : null };
}
