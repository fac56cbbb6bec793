import { compareVersions } from '@/lib/domain/version';
import { uniqueBy } from '@/lib/domain/collections';
import type { FactIndex } from './fact-index';
import { judgeMove } from './judge-move';
import { judgeState, type Judged } from './judge-state';
import type { State } from './state';
import { assess } from './verdict';

/**
 * The judgement of a state whose servers are the members of one cluster. Members that differ are in the
 * middle of a move, and each older one is taken to be on its way to the newest.
 */
export function judgeMembers(index: FactIndex, state: State): Judged {
  const now = judgeState(index, state);
  const known = state.servers
    .filter(({ version }) => version !== null)
    .sort((a, b) => compareVersions(a.version ?? '', b.version ?? ''));
  const newest = known.at(-1);
  if (!newest) return now;
  const moves = known
    .filter(({ version }) => version !== newest.version)
    .map((older) =>
      judgeMove(index, { ...state, servers: [older] }, { ...state, servers: [newest] }),
    );
  if (moves.length === 0) return now;
  const all = [now, ...moves];
  const findings = uniqueBy(
    all.flatMap((each) => each.findings),
    ({ message }) => message,
  );
  const isUnknown = all.some(({ verdict }) => verdict === 'unknown');
  // Most outputs name no image, and that is no gap in what is known of the members.
  const gaps = moves.flatMap((move) => move.gaps.filter(({ kind }) => kind === 'rules'));
  return { ...assess(index, findings, isUnknown), gaps: [...now.gaps, ...gaps] };
}
