// The browser runs this too, so it imports no schema.
import type { Cells } from '@/lib/answers/shared/cells';

/** The etcd versions that a row has in one role. kube-apiserver's clients count as clients. */
export const pinnedIn = (cells: Cells, role: 'client' | 'server'): string[] =>
  (role === 'server' ? cells.servers : [cells.client, ...cells.apiserverClients]).flatMap(
    (cell) => cell?.version ?? [],
  );
