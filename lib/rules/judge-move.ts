import { groupBy, unique, uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { canonicalImage } from '@/lib/domain/image-reference';
import { hasShell } from '@/lib/domain/images';
import { serverFor } from '@/lib/domain/pins';
import { compareVersions, minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { imageLosses } from './checks/image-losses';
import { isPastReviews } from './checks/not-reviewed';
import { loweredPin, upgradeRules } from './checks/upgrade-rules';
import type { FactIndex } from './fact-index';
import { findingsOfGaps, type Gap } from './gaps';
import { platformGaps, type Judged } from './judge-state';
import { stateOf, type Pinned, type Server, type State } from './state';
import { assess } from './verdict';

/** One way in which a move can replace a cluster's server. */
export interface Replacement {
  before: Server;
  after: Server;
  /** The Kubernetes minors on which it happens. Empty for the move from default to default. */
  kubernetes: string[];
}

/** Default to default, and then whatever else happens to a cluster that keeps its Kubernetes minor. */
export function replacementsOf(from: State, to: State): Replacement[] {
  const minors = unique([...from.servers, ...to.servers].flatMap(({ kubernetes }) => kubernetes));
  // Servers that name no minors belong to several installers. One that has no peer had the default.
  const installers = minors.length > 0 ? 1 : Math.max(from.servers.length, to.servers.length);
  const pairs = [
    ...Array.from({ length: installers }, (_, at) => ({
      before: from.servers[at] ?? from.servers[0],
      after: to.servers[at] ?? to.servers[0],
      minor: null,
    })),
    ...minors.sort(compareVersions).map((minor) => ({
      before: serverFor(from.servers, minor),
      after: serverFor(to.servers, minor),
      minor,
    })),
  ];
  const distinct = groupBy(pairs, ({ before, after }) =>
    [before?.version, before?.image, after?.version, after?.image].join(),
  );
  return [...distinct.values()].flatMap((group) => {
    const { before, after, minor } = group[0] ?? {};
    const kubernetes = minor === null ? [] : group.flatMap((each) => each.minor ?? []);
    return before && after ? { before, after, kubernetes } : [];
  });
}

/** The upgrade and downgrade rules that one replacement breaks. */
export const rulesBroken = (
  index: FactIndex,
  { before: { version: before }, after: { version: after } }: Replacement,
  { etcdAuth, installer }: State,
): Finding[] =>
  before && after
    ? [...upgradeRules(index, before, after, etcdAuth), ...loweredPin(before, after, installer)]
    : [];

const onMinors = (finding: Finding, { kubernetes }: Replacement): Finding =>
  kubernetes.length > 0
    ? { ...finding, message: `${finding.message} This is on Kubernetes ${listed(kubernetes)}.` }
    : finding;

/** Images can be compared only if both were read. With no image on either side, nothing is lost. */
function imageGaps(index: FactIndex, { before, after }: Replacement): Gap[] {
  const [had, has] = [before, after].map(({ image }) => image && canonicalImage(image));
  if (had === has || ((!had || !has) && before.version === after.version)) return [];
  return [before, after].flatMap(({ image: reference, version }): Gap[] => {
    const image = index.knownImage(reference);
    const subject = reference ? canonicalImage(reference) : `etcd ${version ?? '(unknown)'}`;
    const isUnopened = hasShell(image) === null && image?.state !== 'missing';
    return [
      ...(reference ? platformGaps(index, reference) : [{ kind: 'platforms', subject } as const]),
      ...(isUnopened ? [{ kind: 'shell', subject } as const] : []),
    ];
  });
}

/** The rules for entering or leaving a minor are written when that minor is reviewed. */
function ruleGaps({ facts }: FactIndex, { before, after }: Replacement): Gap[] {
  const minors = unique(
    [before, after].flatMap(({ version }) => (version ? minorOf(version) : [])),
  );
  return minors
    .filter((minor) => minors.length > 1 && isPastReviews(minor, facts.reviews))
    .map((subject) => ({ kind: 'rules', subject, decides: true }));
}

/**
 * The one judgement of going straight from one state to another: the rules that it breaks and what
 * the image loses. Where it arrives is a state, which `judgeState` judges.
 */
export function judgeMove(index: FactIndex, from: State, to: State): Judged {
  const replacements = replacementsOf(from, to);
  const found = replacements.flatMap((replacement) =>
    [
      ...rulesBroken(index, replacement, to),
      ...imageLosses(
        index.knownImage(replacement.before.image),
        index.knownImage(replacement.after.image),
      ),
    ].map((finding) => ({ finding, replacement })),
  );
  const findings = uniqueBy(found, ({ finding }) => finding.message).map(
    ({ finding, replacement }) => onMinors(finding, replacement),
  );
  const isUnread =
    replacements.length === 0 ||
    replacements.some(({ before, after }) => !before.version || !after.version);
  const gaps = replacements.flatMap((each) => [
    ...ruleGaps(index, each),
    ...imageGaps(index, each),
  ]);
  return { ...assess(index, [...findings, ...findingsOfGaps(gaps)], isUnread), gaps };
}

/** The rules that a move straight from one release to another breaks, worst first. */
export const rulesBetween = (index: FactIndex, from: Pinned, to: Pinned): Finding[] =>
  judgeMove(index, stateOf(index, from), stateOf(index, to)).findings.filter(
    ({ about }) => about === 'upgrade',
  );
