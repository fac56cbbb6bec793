import type { ReactNode } from 'react';
import { Unknown } from '@/components/verdict';
import type { Listing } from '@/lib/answers/pulls/listing';
import { currentRequest } from '@/lib/answers/request-context';
import { GITHUB_API } from '@/lib/domain/pull';
import { formatInstant } from '@/lib/domain/wording';

/** How old the list is. A live page also knows when its two sources last confirmed it. */
export function ListingNote({ listing }: { listing: Listing }): ReactNode {
  const { health, isFrozen } = currentRequest();
  const [confirmed] = [GITHUB_API, listing.repository]
    .map((source) => health.find(({ id }) => id === source)?.lastSuccess ?? '')
    .sort();
  const isKnown = !isFrozen && listing.changedAt && confirmed;
  const when = isKnown && formatInstant(confirmed);
  const age = when && !listing.text.includes(when) && ` Last checked on ${when}.`;
  return (
    <p className={listing.state === 'last-known' ? 'warning' : 'muted small'}>
      {listing.state === 'not-read' ? <Unknown>{listing.text}</Unknown> : listing.text}
      {age}
    </p>
  );
}
