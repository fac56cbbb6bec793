import { makeBadge } from 'badge-maker';
import type { Verdict } from '@/lib/domain/finding';
import { VERDICT_LABELS } from '@/lib/domain/wording';

export const VERDICT_COLOURS: Readonly<Record<Verdict, string>> = {
  'known-bad': '#b42318',
  unknown: '#59636e',
  caution: '#8a5a00',
  ok: '#1a7f37',
};

export const lineBadge = (label: string, servers: string, verdict: Verdict): string =>
  makeBadge({
    label,
    message: `etcd ${servers} · ${VERDICT_LABELS[verdict].toLowerCase()}`,
    color: VERDICT_COLOURS[verdict],
  });

export const noDataBadge = (label: string): string =>
  makeBadge({ label, message: 'no data', color: VERDICT_COLOURS.unknown });
