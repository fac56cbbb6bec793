import { z } from 'zod';
import { GITHUB_API, isOnGitHub } from '@/lib/domain/pull';
import { formatInstant, sentences } from '@/lib/domain/wording';
import type { ViewContext } from '@/lib/answers/context';

export const listingSchema = z.object({
  repository: z.string(),
  state: z
    .enum(['read', 'last-known', 'not-read'])
    .describe('Only with `read` does an empty list mean that no pull request is open'),
  changedAt: z.string().nullable().describe('When the list was first found to be as it is'),
  text: z.string(),
});
export type Listing = z.infer<typeof listingSchema>;

/** Says how far a repository's list of open pull requests can be trusted. */
export function listingOf({ index, failingSources }: ViewContext, repository: string): Listing {
  const list = index.facts.pullLists.find((each) => each.repository === repository);
  // The project's git goes first: while that fails, the API is not asked about it.
  const failing = [repository, GITHUB_API].find((source) => failingSources.includes(source));
  if (!list) {
    const reason = isOnGitHub(repository)
      ? failing && `, because ${failing} is failing`
      : ', because the project is not on GitHub';
    const hasOld = index.facts.pulls.some(
      ({ project }) => index.project(project)?.repository === repository,
    );
    const text = sentences(
      `Pull requests were not read${reason ?? ''}.`,
      hasOld && 'Those shown are from an earlier run, and may have changed or closed.',
    );
    return { repository, state: 'not-read', changedAt: null, text };
  }
  const { changedAt, word } = list;
  const when = formatInstant(changedAt);
  const text = sentences(
    failing
      ? `${failing} is failing, so these are the last known pull requests. They may be as old as ${when}.`
      : `The open pull requests last changed on ${when}.`,
    word && `It has only those with "${word}" in their title or description.`,
  );
  return { repository, state: failing ? 'last-known' : 'read', changedAt, text };
}
