import { useRouter } from 'next/navigation';
import { useEffect, type ReactNode } from 'react';
import type { Status } from '@/lib/answers/status/status';

export interface StatusAnswer {
  status?: Status | undefined;
  isError?: boolean;
}

/** Renders the page again, in place, when the status says that its data is no longer the newest. */
export function FollowStatus({
  revision,
  status,
  isError,
}: StatusAnswer & { revision: string }): ReactNode {
  const router = useRouter();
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
