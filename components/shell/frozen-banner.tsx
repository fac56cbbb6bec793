'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { VerdictLabel } from '@/components/verdict';
import { LIMITS } from '@/lib/domain/limits';
import { liveHref, NO_MOMENT, paths, withQuery, type Moment } from '@/lib/domain/links';
import { formatDay, formatInstant } from '@/lib/domain/wording';
import type { ChangedSince } from '@/lib/answers/changes/changed-since';
import { useCurrentSearch } from './current-search';
import { fetchJson } from '@/components/shell/fetch-json';
import { queryClient } from './query-client';

interface FrozenBannerProps {
  origin: string;
  moment: Moment;
  takenAt: string;
  isBaseline: boolean;
  project: string | undefined;
  /** The page's path outside the snapshot, and its query. */
  path: string;
  search: string;
}

/** A list this short is shown unfolded. */
const FEW = 3;

const Standing = ({ verdict, text }: NonNullable<ChangedSince['page']>): ReactNode => (
  <>
    {verdict && <VerdictLabel verdict={verdict} />} {text}
  </>
);

function WhatChanged({
  origin,
  project,
  data: { pulls, changes, total, page },
}: Pick<FrozenBannerProps, 'origin' | 'project'> & { data: ChangedSince }): ReactNode {
  const count = pulls.length + total;
  if (count === 0) return null;
  const nameOf = (id: string, name: string): string => (project ? name : `${id} ${name}`);
  // A pull request's own page has already said it.
  const hasBadPull = pulls.some(
    ({ verdict, text }) => verdict === 'known-bad' && text !== page?.text,
  );
  return (
    <details open={hasBadPull || (!page && count <= FEW)}>
      <summary>What changed</summary>
      <ul>
        {pulls.map((pull) => {
          const name = nameOf(pull.project, `#${pull.number}`);
          const hasPage = pull.verdict !== null || pull.kind === 'merged';
          const href = liveHref(origin, paths.pull(pull.project, pull.number));
          return (
            <li key={name}>
              {hasPage ? <a href={href}>{name}</a> : name}: <Standing {...pull} />
            </li>
          );
        })}
        {changes.map(({ project: id, ref, kind, text }) => {
          const name = nameOf(id, ref);
          const href = liveHref(origin, paths.release(id, ref));
          return (
            <li key={name}>
              {kind === 'withdrawn' ? name : <a href={href}>{name}</a>}: {text}
            </li>
          );
        })}
        {total > changes.length && <li>and {total - changes.length} more</li>}
      </ul>
    </details>
  );
}

/** The browser fetches what has changed since the snapshot, so the frozen page's HTML never changes. */
export function FrozenBanner({
  origin,
  moment,
  takenAt,
  isBaseline,
  project,
  path,
  search,
}: FrozenBannerProps): ReactNode {
  const query = new URLSearchParams(useCurrentSearch(search));
  const now = withQuery(path, { ...Object.fromEntries(query), ...NO_MOMENT });
  const about = withQuery(liveHref(origin, '/api/v1/changes'), { since: moment.snapshot, project });
  const withPage = withQuery(about, { page: path + search });
  // The address of a large scan may leave no room, and the summary does without it.
  const changes = withPage.length > LIMITS.urlLength ? about : withPage;
  const { data, isError } = useQuery(
    {
      queryKey: [changes],
      queryFn: () => fetchJson<ChangedSince>(changes),
    },
    queryClient,
  );
  return (
    <div className="frozen" role="status">
      <div className="bounded">
        <strong>Frozen snapshot</strong>,{' '}
        {isBaseline ? `bundled on ${formatDay(takenAt)}` : `taken ${formatInstant(takenAt)}`}
        {moment.on && `, with support dates as of ${formatDay(moment.on)}`}
        {moment.read && `, with etcd’s releases as read on ${formatDay(moment.read)}`}
        {moment.failing && ', with the state of its sources as this link gives it'}. {data?.summary}
        {isError && 'What has changed since could not be loaded.'}{' '}
        <a href={liveHref(origin, now)}>See it as it is now</a>
        {data?.page && (
          <p className="breakable">
            <strong>This page now:</strong> <Standing {...data.page} />
          </p>
        )}
        {data && <WhatChanged origin={origin} project={project} data={data} />}
      </div>
    </div>
  );
}
