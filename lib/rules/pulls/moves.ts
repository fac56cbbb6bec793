import { groupBy, unique, uniqueBy } from '@/lib/domain/collections';
import { entryMoves, pinName } from '@/lib/domain/kubeadm-map';
import {
  clientPin,
  externalMinimumPin,
  isShown,
  serverPinFor,
  serverPins,
} from '@/lib/domain/pins';
import type { Pull } from '@/lib/domain/pull';
import type { Pin } from '@/lib/domain/release';

export type Trees = Record<'before' | 'after', Omit<Pull['before'], 'goMod'>>;

/** A pin on both sides of a pull request. It is undefined on a side that lacks it. */
export interface PinPair {
  site: string;
  from: Pin | undefined;
  to: Pin | undefined;
}

export interface PinMove extends PinPair {
  role: 'client' | 'server';
  /** For an entry of kubeadm's map, the other Kubernetes minor that it is for. */
  entryFor?: string;
}

const differs = ({ from, to }: PinPair): boolean =>
  (['raw', 'version', 'image'] as const).some((field) => from?.[field] !== to?.[field]);

/** What a pull request does to the client and to each server that users get, the default first. */
export function movesOf({ before, after }: Trees): PinMove[] {
  const servers = serverPins(after).map((to, at): PinMove => {
    // A server is compared with the one that the same Kubernetes got before.
    const same = to.kubernetes.map((minor) => serverPinFor(before, minor)).findLast(Boolean);
    const from = at === 0 ? serverPins(before)[0] : same;
    return { role: 'server', site: to.site, from, to };
  });
  const entries = entryMoves(before, after).map(({ minor, from, to }): PinMove => ({
    role: 'server',
    site: to.site,
    from,
    to,
    entryFor: minor,
  }));
  const [from, to] = [clientPin(before), clientPin(after)];
  const moves = [
    ...servers,
    ...entries,
    { role: 'client', site: to?.site ?? '', from, to } as const,
  ];
  return uniqueBy(moves, ({ role, from, to }) => [role, from?.raw, to?.raw].join()).filter(
    (move) => differs(move) && (move.from !== undefined || move === servers[0]),
  );
}

/** A pin that keeps its version changes in its revision or its repository, so those are named. */
function moveText({ role, from, to, entryFor }: PinMove): string {
  const field = (['version', 'raw', 'image'] as const).find((each) => from?.[each] !== to?.[each]);
  const [before, after] = [from, to].map((pin) =>
    pin ? (pin[field ?? 'version'] ?? 'unreadable') : 'none',
  );
  return `${role} ${before ?? ''} → ${after ?? ''}${entryFor ? ` for Kubernetes ${entryFor}` : ''}`;
}

function minimumText({ before, after }: Trees): string[] {
  const [from, to] = [before, after].map((tree) => externalMinimumPin(tree)?.version);
  return from && to && from !== to ? [`external minimum ${from} → ${to}`] : [];
}

/** Empty for a pull request that changes nothing for users, which is no etcd bump. */
export const movesText = (pull: Trees): string =>
  [...movesOf(pull).map(moveText), ...minimumText(pull)].join(', ');

/** Every pin that a pull request changes, with those that only CI or the tests use. */
export function movedPins({ before, after }: Trees): PinPair[] {
  const byPlace = ({ pins }: Trees['before']): Map<string, Pin[]> =>
    groupBy(pins.filter(isShown), ({ site, role, kubernetes }) =>
      JSON.stringify([site, role, kubernetes]),
    );
  const [had, has] = [byPlace(before), byPlace(after)];
  return unique([...has.keys(), ...had.keys()]).flatMap((place) => {
    const [old = [], current = []] = [had.get(place), has.get(place)];
    return (current.length >= old.length ? current : old)
      .map((pin, at) => ({ site: pinName(pin), from: old[at], to: current[at] }))
      .filter(differs);
  });
}
