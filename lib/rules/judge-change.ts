import { uniqueBy } from '@/lib/domain/collections';
import { isOfApiserver } from '@/lib/domain/stored-codes';
import type { Finding } from '@/lib/domain/finding';
import type { FactIndex } from './fact-index';
import type { Gap } from './gaps';
import { judgeMove } from './judge-move';
import { judgeState } from './judge-state';
import type { State } from './state';
import { findingsNewIn, sortFindings } from './verdict';

export interface Change {
  introduced: Finding[];
  resolved: Finding[];
  gaps: Gap[];
}

/** These notes say how a version stands to others, so nearly every change would alter them. */
const RELATIVE = ['behind-latest', 'client-server-skew'];

/** Whether enough is known of a state to tell that it is free of a finding. */
function canRuleOut(index: FactIndex, state: State, finding: Finding): boolean {
  const { id, about } = finding;
  const areRead = (items: readonly { version: string | null }[]): boolean =>
    items.length > 0 && items.every(({ version }) => version !== null);
  if (id === 'pin-unreadable') return true;
  if (id === 'pin-drift') return areRead(state.pins.filter(({ followsServer }) => followsServer));
  if (about === 'image' || id === 'image-missing')
    return index.image(state.servers[0]?.image) !== undefined;
  if (isOfApiserver(finding)) return areRead(state.apiserverClients);
  if (about === 'client') return typeof state.client === 'string';
  return about !== 'server' || areRead(state.servers);
}

/** A move as a difference: its own findings, and those that the two states do not share. */
export function judgeChange(index: FactIndex, from: State, to: State): Change {
  const [start, end] = [judgeState(index, from), judgeState(index, to)];
  const move = judgeMove(index, from, to);
  const [before = [], after = []] = [start, end].map(({ findings }) =>
    findings.filter(({ id }) => !RELATIVE.includes(id)),
  );
  const keyOf = ({ id, about }: Finding): string => `${id} ${about}`;
  const remaining = new Set(after.map(keyOf));
  const gone = before
    // That a version was not reviewed is no fault of it, so leaving it fixes nothing.
    .filter(({ id }) => id !== 'not-reviewed')
    .filter((each) => !remaining.has(keyOf(each)) && canRuleOut(index, to, each));
  const isNew = (gap: Gap): boolean =>
    !start.gaps.some(({ kind, subject }) => kind === gap.kind && subject === gap.subject);
  return {
    introduced: sortFindings(index, [...move.findings, ...findingsNewIn(after, before)]),
    resolved: uniqueBy(gone, keyOf),
    gaps: [...move.gaps, ...end.gaps.filter(isNew)],
  };
}
