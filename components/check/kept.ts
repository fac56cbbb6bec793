// Names never leave the browser. The tab keeps them under the versions that it sent, so an answer
// shows them here, and says "cluster 1" and "member 1" to anyone else who opens its link.
import { useMemo, useSyncExternalStore } from 'react';
import type { Group } from '@/lib/answers/scan/inputs';
import type { PrivateDetails } from '@/lib/answers/scan/private-details';
import { orNull } from '@/lib/domain/errors';

/** The inputs behind an answer, with the words that list them. */
export interface KeptGroup {
  name: string;
  inputs: Group;
  contents: string[];
}

interface Kept {
  names: PrivateDetails[];
  inputs: KeptGroup[];
}

/** A browser may refuse storage. The answer still opens, without names and with nothing to add to. */
export function keep(clusters: string, kept: Kept): void {
  const entries = Object.entries(kept).map(
    ([part, value]) => [`${part} of ${clusters}`, JSON.stringify(value)] as const,
  );
  orNull(() => {
    // What other inputs with the same versions left must not pass for these.
    for (const [key] of entries) sessionStorage.removeItem(key);
    for (const [key, value] of entries) sessionStorage.setItem(key, value);
  });
}

const never = (): (() => void) => () => undefined;

/** What this tab knows of the answer that it shows. */
export function useKept<Part extends keyof Kept>(part: Part): Kept[Part] {
  const stored = useSyncExternalStore(
    never,
    () => {
      const clusters = new URLSearchParams(location.search).get('clusters') ?? '';
      return orNull(() => sessionStorage.getItem(`${part} of ${clusters}`));
    },
    () => null,
  );
  return useMemo(() => JSON.parse(stored ?? '[]') as Kept[Part], [stored]);
}
