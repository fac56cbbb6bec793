import { unique } from '@/lib/domain/collections';
import type { Level } from '@/lib/domain/finding';
import { LEVEL_LABELS } from '@/lib/domain/wording';
import type { Cells } from '@/lib/answers/shared/cells';

/** A row's cells with their small print, which is worded once for a snapshot. */
export interface CaptionedCells extends Cells {
  /** The server against the client, such as `5 patches ahead`. */
  skewText: string;
  /** The worst advisory's name, and the worst finding that marks no cell, such as a lost platform. */
  reasons: string;
  /** The clients of kube-apiserver that have a fault, or else the range of them all. */
  apiserverNotes: { text: string; level: Level | null }[];
}

function skewText({ skew, client }: Cells): string {
  if (!skew) return client ? 'unknown' : 'no client';
  if (!skew.ahead) return 'same version';
  return `${skew.size} ${skew.ahead === 'server' ? 'ahead' : 'behind'}`;
}

function apiserverNotes({ apiserverClients }: Cells): CaptionedCells['apiserverNotes'] {
  const faults = apiserverClients.flatMap(({ text, flag }) =>
    flag
      ? {
          text: `kube-apiserver: ${text}, ${LEVEL_LABELS[flag.level].toLowerCase()}`,
          level: flag.level,
        }
      : [],
  );
  if (faults.length > 0 || apiserverClients.length === 0) return faults;
  const ends = unique([apiserverClients.at(0)?.text, apiserverClients.at(-1)?.text]);
  return [{ text: `kube-apiserver: ${ends.join('–')}`, level: null }];
}

export function captioned(cells: Cells): CaptionedCells {
  const { worst, otherFault } = cells;
  const reasons = [worst?.harm && worst.label, otherFault !== worst?.label && otherFault];
  return {
    ...cells,
    skewText: skewText(cells),
    reasons: reasons.filter(Boolean).join(' · '),
    apiserverNotes: apiserverNotes(cells),
  };
}
