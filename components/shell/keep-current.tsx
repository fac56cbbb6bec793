'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useState, type ReactNode } from 'react';
import type { Status } from '@/lib/answers/status/status';
import { fetchJson } from '@/components/shell/fetch-json';

/** The server's latest status, asked for while the page is in view. */
function useStatus(followsRuns: boolean): { status?: Status; isError?: boolean } {
  const [answer, setAnswer] = useState<{ status?: Status; isError?: boolean }>({});
  useEffect(() => {
    const ask = (): void => {
      if (document.hidden) return;
      fetchJson<Status>(`/api/v1/status?runs=${Number(followsRuns)}`).then(
        (status) => setAnswer({ status }),
        () => setAnswer((last) => ({ ...last, isError: true })),
      );
    };
    ask();
    const timer = setInterval(ask, followsRuns ? 2000 : 10_000);
    document.addEventListener('visibilitychange', ask);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', ask);
    };
  }, [followsRuns]);
  return answer;
}

/** Renders the page again, in place, when the server's data is no longer what it shows. */
export function KeepCurrent({
  revision,
  followsRuns,
}: {
  revision: string;
  followsRuns: boolean;
}): ReactNode {
  const router = useRouter();
  const { status, isError } = useStatus(followsRuns);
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
