import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Status } from '@/lib/answers/status/status';
import { fetchJson } from '@/components/shell/fetch-json';
import { FollowStatus } from './follow-status';
import { queryClient } from './query-client';

/** Polls while the page is in view, and asks at once when it comes back into view. */
export function PollStatus({
  revision,
  path,
  intervalMs,
}: {
  revision: string;
  path: string;
  intervalMs: number;
}): ReactNode {
  const { data, isError } = useQuery(
    {
      queryKey: [path],
      queryFn: () => fetchJson<Status>(path),
      refetchInterval: intervalMs,
      // The next poll is the retry.
      retry: false,
    },
    queryClient,
  );
  return <FollowStatus revision={revision} status={data} isError={isError} />;
}
