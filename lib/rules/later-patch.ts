import { isOfApiserver } from '@/lib/domain/stored-codes';
import type { Finding } from '@/lib/domain/finding';
import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import { replacementsOf } from './judge-move';
import type { State } from './state';

/** The versions that the subject of a finding takes the place of. */
function replacedBy(finding: Finding, from: State, to: State): (string | null | undefined)[] {
  if (isOfApiserver(finding)) return from.apiserverClients.map(({ version }) => version);
  if (finding.about === 'client') return [from.client];
  return replacementsOf(from, to)
    .filter(({ after }) => after.version === finding.version)
    .map(({ before }) => before.version);
}

/**
 * Whether a finding only says that a later patch of the same etcd minor has not been reviewed. That is
 * true of every patch on its first day, so it must not stop a change.
 */
export function isUnreviewedPatch(finding: Finding, from: State, to: State): boolean {
  const { id, version } = finding;
  if (id !== 'not-reviewed' || version === null || isPrerelease(version)) return false;
  const replaced = replacedBy(finding, from, to);
  return (
    replaced.length > 0 &&
    replaced.every((old) => !!old && minorOf(old) === minorOf(version) && !isOlder(version, old))
  );
}
