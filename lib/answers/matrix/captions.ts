import { unique } from '@/lib/domain/collections';
import type { Level } from '@/lib/domain/finding';
import { LEVEL_LABELS } from '@/lib/domain/wording';
import type { Cells } from '@/lib/answers/shared/cells';

/** A row's cells with their small print, which is worded once for a snapshot. */
export interface CaptionedCells extends Cells {
  /** Such as `server +5`. */
  skewText: string;
  /** The finding behind the harm, and the worst one that is about no etcd version. */
  reasons: string;
  /** The clients of kube-apiserver that have a fault, or else the range of them all. */
  apiserverNotes: { text: string; level: Level | null }[];
}

/** Patches are the usual unit, so they go unnamed. */
function skewText({ skew, client }: Cells): string {
  if (!skew) return client ? 'unknown' : 'n/a';
  if (!skew.ahead) return skew.size;
  const size = skew.size.replace(/ patch(?:es)?$/, '');
  return `${skew.ahead} ${/^\d/.test(size) ? `+${size}` : 'ahead'}`;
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
