import { compareText, uniqueBy } from '@/lib/domain/collections';
import { UserError } from '@/lib/domain/errors';
import type { Project } from '@/lib/domain/facts';
import { MINIMUM_RAISED } from '@/lib/domain/kubeadm-map';
import { evidenceUrl, pullRequestUrl, withQuery } from '@/lib/domain/links';
import { pinLocation } from '@/lib/domain/pins';
import type { Pull } from '@/lib/domain/pull';
import type { PinChange } from '@/lib/domain/release';
import { compareVersions, isOlder } from '@/lib/domain/version';
import { counted, formatDay, listed, sentences } from '@/lib/domain/wording';
import { clientMove, type ClientMove } from '@/lib/rules/client/move';
import { explainGaps } from '@/lib/rules/gaps';
import { judgePull, arrivalOf } from '@/lib/rules/pulls/judge-pull';
import { movedPins } from '@/lib/rules/pulls/moves';
import { pullsOn } from '@/lib/rules/pulls/warnings';
import { affectsVerdict } from '@/lib/rules/verdict';
import { quoted, type ViewContext } from '@/lib/answers/context';
import { bumpsOf, bumpsOfEdit, type BumpSummary } from '@/lib/answers/shared/bump-contents';
import { PINS, releasesWith } from '@/lib/answers/shared/pin-changes';
import { listingOf, type Listing } from './listing';
import { deadlineText, pullObject, pullsView, type PullObject } from './pulls';

export interface OpenPullView extends PullObject {
  remaining: PullObject['introduced'];
  gaps: string[];
  clientMove: ClientMove | null;
  deadlineText: string;
  pins: { site: string; place: string; url: string | null; from: string; to: string }[];
}

export interface PullPage {
  project: Project;
  number: number;
  url: string;
  summary: string;
  listing: Listing;
  bumps: BumpSummary[];
  open: OpenPullView | null;
  /** The project's other open pull requests that move a pin. */
  others: PullObject[];
  /** For a pull request that has merged, so that a link to its page goes on answering. */
  merged: PinChange[];
}

function openView(context: ViewContext, project: Project, pull: Pull): OpenPullView {
  const { index } = context;
  const object = pullObject(context, project, pull);
  const arrival = arrivalOf(index, pull);
  return {
    ...object,
    remaining: arrival.findings.filter(
      (finding) =>
        affectsVerdict(finding) && !object.introduced.some(({ id }) => id === finding.id),
    ),
    gaps: explainGaps(judgePull(index, pull).gaps),
    clientMove: clientMove(index, pull.before, pull.after),
    deadlineText: deadlineText(context.day, object.deadline),
    pins: movedPins(pull).map(({ site, from, to }) => {
      const [pin, tree] = to ? [to, pull.after] : [from, pull.before];
      return {
        site,
        place: pin ? pinLocation(pin) : site,
        url: pin ? evidenceUrl(project, tree, pin) : null,
        from: from ? (from.raw ?? 'could not read') : 'none',
        to: to ? (to.raw ?? 'could not read') : 'none',
      };
    }),
  };
}

function openSummary(view: OpenPullView): string {
  const [added = 0, fixed = 0] = [view.introduced, view.resolved].map(
    (all) => all.filter(affectsVerdict).length,
  );
  return sentences(
    `On ${view.line} it moves the ${view.moves}.`,
    `That fixes ${fixed > 0 ? counted(fixed, 'problem') : 'no problem'}, adds ${added || 'none'} and leaves ${view.remaining.length || 'none'} unfixed.`,
    view.introduced.find(({ id }) => id === MINIMUM_RAISED)?.message,
    view.notChecked && `Not checked: ${view.notChecked}.`,
  );
}

/**
 * What a merged pull request changed. A pick can keep the number of its original in its message, so
 * only the first commit with the number counts, and on one day that of the newest line.
 */
export function changesBy({ index }: ViewContext, project: Project, number: number): PinChange[] {
  const changes = index.facts.changes
    .filter((change) => change.project === project.id && change.pullRequest === number)
    .sort((a, b) => compareText(a.date, b.date) || compareVersions(b.line, a.line));
  return changes.filter(({ line }) => line === changes[0]?.line);
}

/** Says so if a later change moved the pin back down. */
function undoingText({ index }: ViewContext, changes: readonly PinChange[]): string | undefined {
  const undoes = (later: PinChange, change: PinChange): boolean =>
    (['project', 'line', 'role'] as const).every((field) => later[field] === change[field]) &&
    later.position > change.position &&
    later.fromVersion === change.toVersion &&
    isOlder(later.toVersion ?? change.toVersion ?? '0', change.toVersion ?? '0');
  const undoing = index.facts.changes.find((later) => changes.some((each) => undoes(later, each)));
  return (
    undoing &&
    `On ${formatDay(undoing.date)} the ${undoing.role} was taken back to ${undoing.toVersion ?? ''}.`
  );
}

function releasedText({ index }: ViewContext, changes: readonly PinChange[]): string {
  const { first, stable } = releasesWith(index, changes[0] as PinChange);
  if (!first) return 'No release has it yet.';
  const release = stable ?? first;
  const replaced = uniqueBy(changes.toReversed(), ({ role }) => role).flatMap(
    ({ role, toVersion }) => {
      const version = PINS[role](release)?.version;
      return version && version !== toVersion ? `the ${role} was ${version}` : [];
    },
  );
  const since = replaced.length > 0 ? `, by when ${listed(replaced)}` : '';
  return stable
    ? `${stable.ref} was the first release with it${since}.`
    : `${first.ref} was the first pre-release with it${since}. No stable release has it yet.`;
}

/** The part of a merged pull request's summary that no later release changes. */
export function mergeText(changes: readonly PinChange[]): string {
  const [{ line, date }] = changes as [PinChange];
  const moves = changes.map(
    ({ role, fromVersion, toVersion }) =>
      `${role} ${fromVersion ?? 'unknown'} → ${toVersion ?? 'unknown'}`,
  );
  return `It was merged on ${line} on ${formatDay(date)}, and moved the ${listed(moves)}.`;
}

const mergedSummary = (context: ViewContext, changes: readonly PinChange[]): string =>
  sentences(mergeText(changes), releasedText(context, changes), undoingText(context, changes));

export function pullPage(context: ViewContext, project: Project, asked: string): PullPage {
  const { index } = context;
  if (!/^[1-9]\d{0,8}$/.test(asked))
    throw new UserError(`${quoted(asked)} is not the number of a pull request.`, 'not-found');
  const number = Number(asked);
  const listing = listingOf(context, project.repository);
  const pull = pullsOn(index, project.id).find((each) => each.number === number);
  const others = pullsView(context, project).pulls.filter((each) => each.number !== number);
  const page = {
    project,
    number,
    url: pullRequestUrl(project.repository, number),
    listing,
    others,
  };
  if (pull) {
    const open = openView(context, project, pull);
    return {
      ...page,
      summary: openSummary(open),
      bumps: bumpsOfEdit(index, pull),
      open,
      merged: [],
    };
  }
  const merged = changesBy(context, project, number);
  if (merged.length > 0) {
    const moves = merged.map(({ role, fromVersion: from, toVersion: to }) => ({ role, from, to }));
    const bumps = bumpsOf(index, moves);
    return { ...page, summary: mergedSummary(context, merged), bumps, open: null, merged };
  }
  throw new UserError(
    listing.state === 'not-read'
      ? `${listing.text} No merged change of ${project.name} has the number ${number}.`
      : `${project.name} #${number} is not a known etcd bump. It may be closed, or move no pin. ${listing.text}`,
    'not-found',
    [{ label: 'the bumps in flight', path: withQuery('/backports', { project: project.id }) }],
  );
}
