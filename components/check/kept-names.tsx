'use client';

import type { ReactNode } from 'react';
import { useKept } from './kept';

export function ClusterName({ position, name }: { position: number; name: string }): ReactNode {
  return useKept('names')[position]?.name ?? name;
}

export function MemberNames({ position, names }: { position: number; names: string[] }): ReactNode {
  const kept = useKept('names')[position];
  return names.map((name) => kept?.members[name] ?? name).join(', ');
}

export function Caveats({ position }: { position: number }): ReactNode {
  return useKept('names')[position]?.caveats.map((caveat) => (
    <p key={caveat} className="muted">
      {caveat}
    </p>
  ));
}
