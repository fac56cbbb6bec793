'use client';

import { useEffect, useState, type ReactNode } from 'react';
import type { Status } from '@/lib/answers/status/status';
import { fetchJson } from '@/components/shell/fetch-json';
import { FollowStatus, type StatusAnswer } from './follow-status';
import type * as Polling from './poll-status';

/**
 * Keeps a live page current. react-query would take the matrix past its budget for JavaScript, so
 * the page checks itself once without it, and loads it when the first poll is due.
 */
export function KeepCurrent({
  revision,
  followsRuns,
}: {
  revision: string;
  followsRuns: boolean;
}): ReactNode {
  const path = `/api/v1/status?runs=${Number(followsRuns)}`;
  const intervalMs = followsRuns ? 2000 : 10_000;
  const [first, setFirst] = useState<StatusAnswer>({});
  const [polling, setPolling] = useState<typeof Polling>();

  useEffect(() => {
    if (polling) return;
    const fail = (): void => setFirst({ isError: true });
    fetchJson<Status>(path).then((status) => setFirst({ status }), fail);
    // If the server is away just then, the next tick tries again.
    const timer = setInterval(
      () => void import('./poll-status').then(setPolling, fail),
      intervalMs,
    );
    return () => clearInterval(timer);
  }, [path, intervalMs, polling]);

  return polling ? (
    <polling.PollStatus revision={revision} path={path} intervalMs={intervalMs} />
  ) : (
    <FollowStatus revision={revision} {...first} />
  );
}
