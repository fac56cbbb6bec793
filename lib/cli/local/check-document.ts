import { groupBy, unique } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { entriesText, entryMoves, MINIMUM_RAISED } from '@/lib/domain/kubeadm-map';
import { fileLocation, serverPins } from '@/lib/domain/pins';
import { compareVersions } from '@/lib/domain/version';
import { counted, LEVEL_LABELS, listed, shortCommit } from '@/lib/domain/wording';
import type { BumpPlan } from '@/lib/answers/backports/bump-plan';
import type { ReleaseObject } from '@/lib/answers/shared/release-object';
import {
  detailOf,
  findingNames,
  titlePhrase,
  versionPhrase,
  worthTelling,
} from '@/lib/answers/shared/phrases';
import { code, strong, type Phrase, type Report, type ReportRow } from '@/lib/document/report';

/** A config, a catalogue or a mirror that lies in the repository, and that the change alters. */
export interface AlteredSetting {
  path: string;
  /** True only of a config that declares a project which the base does not know. */
  isUsed: boolean;
}

export const alteredSentence = ({ path, isUsed }: AlteredSetting): string =>
  isUsed
    ? `The base does not declare this project, so its pins were found as ${path} declares them in the change. Nothing else in that file was used.`
    : `The change alters ${path}. That has no effect on this answer, but later changes are judged by it.`;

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
  altered: AlteredSetting[];
  /** The reasons why this is not a full answer. */
  couldNotCheck: string[];
  /** What was left out without making the result unsafe. */
  skipped: string[];
  /** The side checks that were not made, in a few words. Empty if all were. */
  notChecked: string;
}

function pinPhrase(role: 'client' | 'server', { base, head }: CheckOutcome): Phrase[] {
  const [before, after] = [base[role]?.raw, head[role]?.raw];
  if (before !== after)
    return [[`The ${role} moves from `, versionPhrase(before), ' to ', versionPhrase(after), '.']];
  const isUnreadable = after === undefined && head.pins.some((pin) => pin.role === role);
  return isUnreadable
    ? [[`The ${role} could not be read, so it is not known whether it moves.`]]
    : [];
}

/** A project may have a server for each Kubernetes version or installer, and any of them may move. */
function otherServersPhrase({ base, head }: CheckOutcome): Phrase[] {
  const [before = '', after = ''] = [base, head].map(({ pins }) =>
    listed(
      unique(
        serverPins({ pins })
          .slice(1)
          .map(({ raw }) => raw ?? 'unknown'),
      ),
    ),
  );
  return before === after
    ? []
    : [[`The servers besides the default move from ${before || 'none'} to ${after || 'none'}.`]];
}

/** The entries of kubeadm's map that make the same move are named together. */
const entryPhrases = ({ base, head }: CheckOutcome): Phrase[] =>
  [
    ...groupBy(entryMoves(base, head), ({ from, to }) => [from.raw, to.raw].join()).values(),
  ].flatMap((group) => {
    const minors = group.map(({ minor }) => minor).sort(compareVersions);
    return group
      .slice(0, 1)
      .filter(({ from, to }) => from.raw !== to.raw)
      .map(({ from, to }): Phrase => [
        `${entriesText(minors)} ${minors.length === 1 ? 'moves' : 'move'} from `,
        versionPhrase(from.raw),
        ' to ',
        versionPhrase(to.raw),
        '.',
      ]);
  });

/** The same tag in another repository is another image. */
function imagePhrase({
  base: { server: before },
  head: { server: after },
}: CheckOutcome): Phrase[] {
  if (!before?.image || !after?.image || before.raw !== after.raw || before.image === after.image)
    return [];
  return [['The image moves from ', code(before.image), ' to ', code(after.image), '.']];
}

const findingItem =
  (done: boolean) =>
  (finding: Finding, at: number): ReportRow => ({
    id: `${finding.id} ${at}`,
    done,
    cells: [
      [
        strong(LEVEL_LABELS[finding.level]),
        ' ',
        ...titlePhrase(finding),
        done ? ' (accepted)' : '',
      ],
      [detailOf(finding)],
    ],
  });

const minimumRise = ({ introduced, accepted }: CheckOutcome): Finding | undefined =>
  [...introduced, ...accepted].find(({ id }) => id === MINIMUM_RAISED);

const firstItem = (step: ManualStep): ReportRow => ({
  id: fileLocation(step),
  done: false,
  cells: [[strong('Do first'), ' ', code(fileLocation(step))], [step.what]],
});

function headline(outcome: CheckOutcome, exitCode: 0 | 1 | 2): string {
  const { base, head, introduced, notReviewed, altered, notChecked } = outcome;
  const count = introduced.filter(({ level }) => level !== 'note').length;
  const patches = unique(notReviewed.flatMap(({ version }) => version ?? []));
  return [
    ['nothing new', counted(count, 'new finding'), 'could not check'][exitCode],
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
    ...pinPhrase('server', outcome),
    ...otherServersPhrase(outcome),
    ...entryPhrases(outcome),
    ...imagePhrase(outcome),
    ...pinPhrase('client', outcome),
  ];
  const rise = minimumRise(outcome);
  return {
    title: `etcd-skew check: ${headline(outcome, exitCode)}`,
    lead: [
      ...(moves.length > 0 ? moves : [['The client and the server that users get do not move.']]),
      ...(rise ? [[rise.message]] : []),
    ],
    columns: null,
    rows: [
      ...worthTelling(outcome.introduced).map(findingItem(false)),
      ...accepted.map(findingItem(true)),
      ...outcome.first.map(firstItem),
    ],
    notes: [
      ...(resolved.some(({ level }) => level !== 'note')
        ? [['Resolves ', ...findingNames(resolved, { withIds: true }), '.']]
        : []),
      ...outcome.notReviewed.map(({ message }) => [message]),
      ...outcome.altered.map((each) => [alteredSentence(each)]),
      ...couldNotCheck.map((reason) => [strong('Could not check'), ` ${reason}`]),
      ...skipped.map((reason) => [`Left out: ${reason}`]),
    ],
    provenance: `Compared ${shortCommit(base.commit ?? '')} with ${shortCommit(head.commit ?? '')} on line ${unique([base.line, head.line]).join(' → ')}.`,
    permalink: null,
  };
}
