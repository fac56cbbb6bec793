import { uniqueBy } from '@/lib/domain/collections';
import {
  DATA_STALE,
  explainsUnknown,
  PIN_NOT_BUNDLED,
  type Assessment,
  type Finding,
} from '@/lib/domain/finding';
import { isOfApiserver, roleName } from '@/lib/domain/stored-codes';
import { andMore, sentences } from '@/lib/domain/wording';
import { TOO_OLD } from '@/lib/rules/age';
import { isAboutVersion } from '@/lib/rules/better-versions';
import type { FactIndex } from '@/lib/rules/fact-index';
import { describeRange, knownBadRanges, rangeHolding } from '@/lib/rules/ranges';
import { apiserverClientName, type Role, type State } from '@/lib/rules/state';
import { countsAgainst, isKnownBad } from '@/lib/rules/verdict';

type Fault = Finding & { about: Role; version: string };

/** Whether a finding is one that a later version of the client or the server can clear. */
const isFault = (index: FactIndex, finding: Finding): finding is Fault =>
  finding.version !== null &&
  (finding.about === 'client' || finding.about === 'server') &&
  isAboutVersion(index, finding);

/** The worst fault of each client and each server. */
export const faultsIn = (index: FactIndex, findings: readonly Finding[]): Fault[] =>
  uniqueBy(
    findings.filter((finding) => isFault(index, finding)),
    (fault) => `${roleName(fault)} ${fault.version}`,
  );

export function reasonFor(index: FactIndex, state: State, finding: Finding): string {
  if (finding.about === 'upgrade' && index.advisory(finding.id))
    return `The move between its members ${isKnownBad(finding) ? 'is known-bad' : 'has a caution'}: ${finding.label}.`;
  if (!isFault(index, finding) || !index.advisory(finding.id)) return finding.message;
  const { about, version, label } = finding;
  const range =
    isKnownBad(finding) && rangeHolding(version, knownBadRanges(index.advisories, about));
  const stretch = range ? describeRange(range) : null;
  const bad = stretch === version ? 'is known-bad' : `is in the known-bad range ${stretch ?? ''}`;
  const fault = label.startsWith('CVE-') ? 'has a vulnerability' : 'has a known bug';
  const name = isOfApiserver(finding) ? apiserverClientName(state, version) : `The ${about}`;
  return `${name}, ${version}, ${stretch ? bad : fault}: ${label}.`;
}

/** Why a state has its verdict: the worst finding, and the worst of each other known-bad version. */
export function reasonSentence(
  index: FactIndex,
  state: State,
  { verdict, findings }: Assessment,
): string {
  const counting = findings.filter(countsAgainst);
  const worst = (verdict === 'unknown' && counting.find(explainsUnknown)) || counting[0];
  // The headline ends with the client that was not checked, so it is not told here as well.
  if (!worst && findings.some(({ id }) => id === PIN_NOT_BUNDLED))
    return 'No known problem affects its server.';
  if (!worst)
    return verdict === 'unknown'
      ? 'The client or the server could not be read.'
      : sentences(
          'No known problem affects it.',
          findings.some(({ id }) => id === DATA_STALE) && TOO_OLD,
        );
  const told = new Set([worst, ...faultsIn(index, counting.filter(isKnownBad))]);
  const others = uniqueBy(counting, ({ id }) => id).filter(
    ({ id }) => ![...told].some((each) => each.id === id),
  );
  return sentences(...[...told].map((finding) => reasonFor(index, state, finding))).replace(
    /\.?$/,
    `${andMore(others.length, 'problem')}.`,
  );
}
