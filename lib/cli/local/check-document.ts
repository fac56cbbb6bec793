import type { BumpPlan } from '@/lib/answers/backports/bump-plan';
import type { BumpSummary } from '@/lib/answers/shared/bump-contents';
import { clientMoveBlocks } from '@/lib/answers/shared/client-cost';
import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import { list, paragraph, section, type Block } from '@/lib/document/blocks';
import { detailOf, findingNames, findingTitle, worthTelling } from '@/lib/document/findings';
import { code, strong, type Inline } from '@/lib/document/inline';
import type { Report } from '@/lib/document/report';
import { shorten } from '@/lib/document/shorten';
import { groupBy, unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { entriesText, entryMoves, MINIMUM_RAISED } from '@/lib/domain/kubeadm-map';
import { takenOutOfList } from '@/lib/domain/left-behind';
import { fileLocation, serverPins } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { compareVersions } from '@/lib/domain/version';
import { counted, LEVEL_LABELS, listed, shortCommit } from '@/lib/domain/wording';
import type { ClientMove } from '@/lib/rules/client/move';

/** A config, a catalogue or a mirror that lies in the repository, and that the change alters. */
export interface AlteredSetting {
  path: string;
  /** True only of a config that declares a project which the base does not know. */
  isUsed: boolean;
}

export const alteredSentence = ({ path, isUsed }: AlteredSetting): string =>
  isUsed
    ? `The base does not declare this project, so its pins were found as ${path} declares them in the change. Nothing else in that file was used.`
    : `The change alters ${path}. This check used the base's copy, but later checks will use the new one.`;

type ManualStep = Omit<BumpPlan['first'][number], 'url'>;

export interface CheckOutcome {
  base: ReleaseObject;
  head: ReleaseObject;
  introduced: Finding[];
  resolved: Finding[];
  accepted: Finding[];
  /** Later patches of the same etcd minor that the catalogue has not reviewed. They pass. */
  notReviewed: Finding[];
  /** The lines that need a shell or a platform which the new image lacks. */
  first: ManualStep[];
  /** What each change of etcd version brings. */
  bumps: BumpSummary[];
  /** What else moves in go.mod, if one of etcd's modules does. */
  clientMove: ClientMove | null;
  altered: AlteredSetting[];
  /** The reasons why this is not a full answer. */
  couldNotCheck: string[];
  /** What was left out without making the result unsafe. */
  skipped: string[];
  /** The side checks that were not made, in a few words. Empty if all were. */
  notChecked: string;
}

type Value = Pick<Pin, 'raw' | 'version'> | null | undefined;

/** The text of a pin that cannot be read is no version, so it is not printed as one. */
function moveText(subject: string, from: Value, to: Value, isPlural = false): Inline {
  const [before, after] = [from, to].map((pin) => pin?.version && pin.raw);
  if (before && after)
    return [
      `${subject} ${isPlural ? 'move' : 'moves'} from `,
      code(before),
      ' to ',
      code(after),
      '.',
    ];
  if (before) return [`${subject} can no longer be read. The base has `, code(before), '.'];
  if (after) return [`${subject} could not be read in the base. The head has `, code(after), '.'];
  return `${subject} could not be read in the base or the head.`;
}

function pinMove(role: 'client' | 'server', { base, head }: CheckOutcome): Inline {
  const [before, after] = [base[role]?.raw, head[role]?.raw];
  if (before !== after) return moveText(`The ${role}`, base[role], head[role]);
  const isUnreadable = after === undefined && head.pins.some((pin) => pin.role === role);
  return isUnreadable && `The ${role} could not be read, so it is not known whether it moves.`;
}

/** A project may have a server for each Kubernetes version or installer, and any of them may move. */
function otherServersMove({ base, head }: CheckOutcome): Inline {
  const [before = '', after = ''] = [base, head].map(({ pins }) =>
    listed(
      unique(
        serverPins({ pins })
          .slice(1)
          .map(({ raw }) => raw ?? 'unknown'),
      ),
    ),
  );
  return (
    before !== after &&
    `The servers besides the default move from ${before || 'none'} to ${after || 'none'}.`
  );
}

/** The entries of kubeadm's map that make the same move are named together. */
const mapMoves = ({ base, head }: CheckOutcome): Inline[] =>
  [
    ...groupBy(entryMoves(base, head), ({ from, to }) => [from.raw, to.raw].join()).values(),
  ].flatMap((group) => {
    const minors = group.map(({ minor }) => minor).sort(compareVersions);
    return group
      .slice(0, 1)
      .filter(({ from, to }) => from.raw !== to.raw)
      .map(({ from, to }) => moveText(entriesText(minors), from, to, minors.length > 1));
  });

/** The same tag in another repository is another image. */
function imageMove({ base: { server: before }, head: { server: after } }: CheckOutcome): Inline {
  if (!before?.image || !after?.image || before.raw !== after.raw || before.image === after.image)
    return null;
  return ['The image moves from ', code(before.image), ' to ', code(after.image), '.'];
}

function listChange({ base, head }: CheckOutcome): Inline {
  const paths = unique(takenOutOfList(base, head).flatMap(({ path }) => path ?? []));
  return paths.length > 0 && `The change takes ${listed(paths)} out of etcd's refPaths.`;
}

const findingItem = (finding: Finding, isAccepted: boolean): Block =>
  section(
    [strong(LEVEL_LABELS[finding.level]), ': ', findingTitle(finding), isAccepted && ' (accepted)'],
    paragraph(detailOf(finding)),
    { short: isAccepted ? 'done' : 'to-do' },
  );

const minimumRise = ({ introduced, accepted }: CheckOutcome): Finding | undefined =>
  [...introduced, ...accepted].find(({ id }) => id === MINIMUM_RAISED);

const firstItem = (step: ManualStep): Block =>
  section([strong('Do first'), ': ', code(fileLocation(step))], paragraph(step.what), {
    short: 'to-do',
  });

function titleOf(outcome: CheckOutcome, exitCode: 0 | 1 | 2): string {
  const { base, head, introduced, notReviewed, altered, notChecked } = outcome;
  const count = introduced.filter(({ level }) => level !== 'note').length;
  const patches = unique(notReviewed.flatMap(({ version }) => version ?? []));
  return [
    ['no new problems', counted(count, 'new problem'), 'could not check'][exitCode],
    [base, head].every(({ verdict }) => verdict === 'known-bad') && 'still known-bad',
    minimumRise(outcome)?.label,
    patches.length > 0 && `etcd ${listed(patches)} not reviewed for advisories`,
    altered.length > 0 && `the change alters ${listed(altered.map(({ path }) => path))}`,
    notChecked && `not checked: ${notChecked}`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function checkReport(outcome: CheckOutcome, exitCode: 0 | 1 | 2): Report {
  const { base, head, resolved, accepted, couldNotCheck, skipped } = outcome;
  const moves = [
    pinMove('server', outcome),
    otherServersMove(outcome),
    ...mapMoves(outcome),
    imageMove(outcome),
    pinMove('client', outcome),
  ].filter(Boolean);
  const rise = minimumRise(outcome);
  const blocks = [
    list(moves) ||
      paragraph(
        outcome.clientMove
          ? 'go.mod changes, but the pins of the etcd client and server do not.'
          : 'The etcd client and server that users get do not change.',
      ),
    outcome.bumps.map(({ summary }) => paragraph(summary)),
    clientMoveBlocks(outcome.clientMove),
    paragraph(listChange(outcome)),
    rise?.level === 'note' && paragraph(rise.message),
    worthTelling(outcome.introduced).map((finding) => findingItem(finding, false)),
    accepted.map((finding) => findingItem(finding, true)),
    outcome.first.map(firstItem),
    resolved.some(({ level }) => level !== 'note') &&
      paragraph('Fixes ', findingNames(resolved, { withIds: true }), '.'),
    outcome.notReviewed.map(({ message }) => paragraph(message)),
    outcome.altered.map((each) => paragraph(alteredSentence(each))),
    couldNotCheck.map((reason) => paragraph(strong('Could not check:'), ` ${reason}`)),
    skipped.map((reason) => paragraph(`Skipped: ${reason}`)),
  ];
  const provenance = `Compared ${shortCommit(base.commit ?? '')} with ${shortCommit(head.commit ?? '')} on line ${unique([base.line, head.line]).join(' → ')}.`;
  const title = `etcd-skew check: ${titleOf(outcome, exitCode)}`;
  return shorten({ title, blocks }, { provenance, permalink: null });
}
