import { isOfApiserver } from '@/lib/domain/stored-codes';
import type { Finding } from '@/lib/domain/finding';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { compareRanks, isOlder, isPrerelease, minorOf, newestVersion } from '@/lib/domain/version';
import { minimumGaps } from '@/lib/rules/checks/external-minimum';
import { apiserverClientsIn, type ApiserverClient } from './apiserver';
import type { FactIndex } from './fact-index';
import { judgeState } from './judge-state';
import { kubernetesWith, withKubernetes, withServer, type Role, type State } from './state';
import { affectsVerdict, findingsNewIn, isKnownBad } from './verdict';

/** Whether a finding comes from the version itself, so that a later version can clear it. */
export const isAboutVersion = (index: FactIndex, { id }: Finding): boolean =>
  ['external-minimum', 'kubeadm-flags', 'installer-flags'].includes(id) ||
  index.advisory(id) !== undefined;

/** What would count against one part of a state if that part had another version. */
function findingsWith(index: FactIndex, state: State, role: Role, version: string): Finding[] {
  const tried = role === 'server' ? withServer(state, version) : { ...state, client: version };
  return judgeState(index, tried).findings.filter(
    (each) => each.about === role && affectsVerdict(each) && !isOfApiserver(each),
  );
}

export const isSound = (index: FactIndex, state: State, role: Role, version: string): boolean =>
  !findingsWith(index, state, role, version).some(isKnownBad);

/** The stable etcd releases after a version, oldest first. */
const releasesAfter = (index: FactIndex, version: string): string[] =>
  index.etcdReleases
    .map((release) => release.version)
    .filter((each) => !isPrerelease(each) && isOlder(version, each));

/**
 * The lowest later etcd release that is not known-bad in this state, and whose later
 * patches are not either. Each one is tried by judging it, so advice cannot disagree with a verdict.
 */
export function lowestSound(
  index: FactIndex,
  state: State,
  role: Role,
  version: string,
): string | null {
  const lowest = releasesAfter(index, version).find((candidate) =>
    [candidate, ...index.newerPatches(candidate).map((each) => each.version)].every((each) =>
      isSound(index, state, role, each),
    ),
  );
  if (lowest === undefined) return null;
  // kubeadm may refuse any patch but the newest, for all that is known of its minimum.
  const isMinimumUnknown = role === 'server' && minimumGaps(state).length > 0;
  return (isMinimumUnknown ? index.newerPatches(lowest).at(-1)?.version : undefined) ?? lowest;
}

/**
 * Only another Kubernetes release changes kube-apiserver's client. This is the lowest later one that
 * has no known-bad client and makes nothing else known-bad, and whose later patches do not either.
 */
export function soundKubernetes(
  index: FactIndex,
  state: State,
  client: string,
): ApiserverClient | null {
  const current = newestVersion(kubernetesWith(state, client)) ?? '0';
  const others = judgeState(index, state).findings.filter((each) => !isOfApiserver(each));
  const clears = ({ kubernetes, version }: ApiserverClient): boolean => {
    const { findings } = judgeState(index, withKubernetes(index, state, kubernetes));
    return version !== null && !findingsNewIn(findings, others).some(isKnownBad);
  };
  for (const { stable } of index.lines(DEFAULT_PROJECT)) {
    const later = apiserverClientsIn(
      index,
      stable.flatMap(({ kubernetes }) => kubernetes).filter((each) => isOlder(current, each)),
    );
    const first = later[later.findLastIndex((each) => !clears(each)) + 1];
    if (first) return first;
  }
  return null;
}

/** Of a version and its later patches, the lowest with the fewest findings. A known-bad one comes last. */
export function bestPatch(index: FactIndex, state: State, role: Role, version: string): string {
  const [best] = [version, ...index.newerPatches(version).map((each) => each.version)]
    .map((patch) => {
      const findings = findingsWith(index, state, role, patch);
      return { patch, rank: [Number(findings.some(isKnownBad)), findings.length] };
    })
    .sort((a, b) => compareRanks(a.rank, b.rank));
  return best?.patch ?? version;
}

/** The one version to move to: the best patch, or a later minor's if that clears a fault which no patch fixes. */
export function bestVersion(index: FactIndex, state: State, role: Role, version: string): string {
  const patch = bestPatch(index, state, role, version);
  const left = findingsWith(index, state, role, patch);
  const nextMinor = releasesAfter(index, patch).find((each) => minorOf(each) !== minorOf(patch));
  if (!nextMinor || !left.some((each) => isAboutVersion(index, each) && each.fixedIn === null))
    return patch;
  const later = bestVersion(index, state, role, nextMinor);
  const isBetter =
    isSound(index, state, role, later) &&
    (left.some(isKnownBad) || findingsWith(index, state, role, later).length < left.length);
  return isBetter ? later : patch;
}
