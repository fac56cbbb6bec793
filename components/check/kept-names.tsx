'use client';

import { useSyncExternalStore, type ReactNode } from 'react';
import { orNull } from '@/lib/domain/errors';
import type { PrivateDetails } from '@/lib/answers/scan/pasted-output';

// Names never leave the browser. The tab keeps them under the versions that it sent, so an answer
// shows them here, and says "cluster 1" and "member 1" to anyone else who opens its link.

const keyOf = (clusters: string): string => `names of ${clusters}`;

/** A browser may refuse storage, and then only the names are lost. */
export function keepNames(clusters: string, kept: readonly PrivateDetails[]): void {
  orNull(() => sessionStorage.setItem(keyOf(clusters), JSON.stringify(kept)));
}

const never = (): (() => void) => () => undefined;

function useKept(position: number): PrivateDetails | undefined {
  const stored = useSyncExternalStore(
    never,
    () => {
      const clusters = new URLSearchParams(location.search).get('clusters') ?? '';
      return orNull(() => sessionStorage.getItem(keyOf(clusters)));
    },
    () => null,
  );
  return stored === null ? undefined : (JSON.parse(stored) as PrivateDetails[])[position];
}

export function ClusterName({ position, name }: { position: number; name: string }): ReactNode {
  return useKept(position)?.name ?? name;
}

export function MemberNames({ position, names }: { position: number; names: string[] }): ReactNode {
  const kept = useKept(position);
  return names.map((name) => kept?.members[name] ?? name).join(', ');
}

export function Caveats({ position }: { position: number }): ReactNode {
  return useKept(position)?.caveats.map((caveat) => (
    <p key={caveat} className="muted">
      {caveat}
    </p>
  ));
}
