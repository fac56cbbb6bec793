'use client';

import { useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useEffect, type ReactNode } from 'react';
import type { Status } from '@/lib/answers/status/status';
import { fetchJson } from '@/components/shell/fetch-json';
import { queryClient } from './query-client';

/** Renders the page again, in place, when the server's data is no longer what it shows. */
export function KeepCurrent({
  revision,
  followsRuns,
}: {
  revision: string;
  followsRuns: boolean;
}): ReactNode {
  const router = useRouter();
  const path = `/api/v1/status?runs=${Number(followsRuns)}`;
  // It polls only while the page is in view, and asks at once when the page comes back into view.
  const { data: status, isError } = useQuery(
    {
      queryKey: [path],
      queryFn: () => fetchJson<Status>(path),
      refetchInterval: followsRuns ? 2000 : 10_000,
      // The next poll is the retry.
      retry: false,
    },
    queryClient,
  );
  const latest = status?.revision ?? revision;
  const progress = JSON.stringify(status?.runs ?? []);

  useEffect(() => {
    if (latest !== revision || progress !== '[]') router.refresh();
  }, [latest, revision, progress, router]);

  return (
    isError && (
      <p className="toast" role="status">
        The server is not answering, so this page may be out of date.
      </p>
    )
  );
}
