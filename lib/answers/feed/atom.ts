import { Feed } from 'feed';
import { anyPagePath, frozenPath, hostedPath, paths } from '@/lib/domain/links';
import { IS_PUBLISHED } from '@/lib/domain/published';
import type { FeedEntry } from './feed';

export interface FeedSource {
  title: string;
  /** How old the data is. A feed that has gone quiet must not read as good news. */
  age: string;
  origin: string;
  /** The feed's own path, and that of the page it follows. */
  path: string;
  pagePath: string;
  updated: string;
}

/** The library puts titles and summaries in as HTML. */
const asHtml = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export function toAtom(
  { title, age, origin, path, pagePath, updated }: FeedSource,
  entries: readonly FeedEntry[],
): string {
  const feed = new Feed({
    id: origin + path,
    title,
    description: age,
    link: origin + hostedPath(pagePath),
    feedLinks: { atom: origin + path },
    author: { name: 'etcd-skew' },
    generator: 'etcd-skew',
    updated: new Date(updated),
  });
  for (const { snapshot, position, project, ref, kind, happenedAt, ...event } of entries) {
    const moment = { snapshot, on: null };
    // A pull request is open in the snapshot of its entry, so a file host has its page.
    const page =
      kind === 'pull-request'
        ? hostedPath(frozenPath(paths.pull(project, Number(ref)), moment))
        : (IS_PUBLISHED ? anyPagePath : frozenPath)(paths.release(project, ref), moment);
    feed.addItem({
      // The id is not a URL, so that feed readers still recognise the entry if the site moves.
      id: `urn:etcd-skew:${snapshot}:${position}`,
      title: asHtml(event.title),
      description: asHtml(event.summary),
      link: origin + page,
      category: [{ name: kind, term: kind }],
      date: new Date(happenedAt),
    });
  }
  return feed.atom1();
}
