import type { Finding } from '@/lib/domain/finding';
import { counted, LEVEL_LABELS, shortCommit } from '@/lib/domain/wording';
import type { ReleaseObject } from '@/lib/views/release-object';
import { codeList, versionPhrase } from './phrases';
import { code, strong, type Phrase, type Report, type ReportRow } from './report';

export interface CheckOutcome {
  base: ReleaseObject;
  head: ReleaseObject;
  introduced: Finding[];
  resolved: Finding[];
  accepted: Finding[];
  couldNotCheck: string[];
  skipped: string[];
}

function pinPhrase(role: 'client' | 'server', { base, head }: CheckOutcome): Phrase[] {
  const [before, after] = [base[role]?.raw, head[role]?.raw];
  return before === after
    ? []
    : [[`The ${role} moves from `, versionPhrase(before), ' to ', versionPhrase(after), '.']];
}

const findingItem =
  (done: boolean) =>
  ({ id, level, message }: Finding, at: number): ReportRow => ({
    id: `${id} ${at}`,
    done,
    cells: [[strong(LEVEL_LABELS[level]), ' ', code(id), done ? ' (accepted)' : ''], [message]],
  });

export function checkReport(outcome: CheckOutcome, exitCode: 0 | 1 | 2): Report {
  const { base, head, resolved, accepted, couldNotCheck, skipped } = outcome;
  const blocking = outcome.introduced.filter(({ level }) => level !== 'note');
  const cleared = resolved.filter(({ level }) => level !== 'note').map(({ id }) => id);
  const moves = [...pinPhrase('server', outcome), ...pinPhrase('client', outcome)];
  const result =
    ['nothing new', counted(blocking.length, 'new finding'), 'could not check'][exitCode] ?? '';
  return {
    title: `etcd-skew check: ${result}`,
    lead: moves.length > 0 ? moves : [['The client and the server that users get do not move.']],
    columns: null,
    rows: [...blocking.map(findingItem(false)), ...accepted.map(findingItem(true))],
    notes: [
      ...(cleared.length > 0 ? [['Resolves ', ...codeList(cleared), '.']] : []),
      ...couldNotCheck.map((reason) => [strong('Could not check'), ` ${reason}`]),
      ...skipped.map((reason) => [`Left out: ${reason}`]),
    ],
    provenance: `Compared ${shortCommit(base.commit ?? '')} with ${shortCommit(head.commit ?? '')} on line ${head.line}.`,
    permalink: null,
  };
}
