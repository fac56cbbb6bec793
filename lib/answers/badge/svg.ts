import { makeBadge } from 'badge-maker';
import type { Verdict } from '@/lib/domain/finding';
import { VERDICT_LABELS } from '@/lib/domain/wording';

export const VERDICT_COLOURS: Readonly<Record<Verdict, string>> = {
  'known-bad': '#b42318',
  unknown: '#59636e',
  caution: '#8a5a00',
  ok: '#1a7f37',
};

/** It has a date, because a published badge is a file that stays as it is if publishing stops. */
export const lineBadge = (label: string, servers: string, verdict: Verdict, age: string): string =>
  makeBadge({
    label,
    message: `etcd ${servers} · ${VERDICT_LABELS[verdict].toLowerCase()} · ${age}`,
    color: VERDICT_COLOURS[verdict],
  });

export const noDataBadge = (label: string): string =>
  makeBadge({ label, message: 'no data', color: VERDICT_COLOURS.unknown });
