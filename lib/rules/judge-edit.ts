import { isPresent, uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { entryMoves, pinName, previousMinor, type EntryMove } from '@/lib/domain/kubeadm-map';
import { withMovedSites } from '@/lib/domain/left-behind';
import { pinLocation } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { isOlder } from '@/lib/domain/version';
import { brokenSites, movesWithNeeds, sitesBroken } from './broken-sites';
import type { ManualStep } from './bump';
import { finding } from './check';
import { judgeModules, type WithGoMod } from './client/unfinished';
import { minimumRaised } from './external-minimum';
import type { FactIndex } from './fact-index';
import { judgeChange, type Change } from './judge-change';
import { isUnreviewedPatch } from './later-patch';
import { stateOf, type Pinned, type State } from './state';
import { sortFindings } from './verdict';

export interface Edit extends Change {
  /** Those of `introduced` that only say that a later patch is not reviewed. They pass `check`. */
  notReviewed: Finding[];
  /** The lines that need something which the new image lacks. */
  first: ManualStep[];
}

type Judgement = Omit<Edit, 'first'>;

function judgeStates(index: FactIndex, from: State, to: State): Judgement {
  const change = judgeChange(index, from, to);
  const notReviewed = change.introduced.filter((each) => isUnreviewedPatch(each, from, to));
  return { ...change, notReviewed };
}

/** kubeadm installs nothing older than the previous minor, so the entries below that reach no one. */
const installedMoves = (before: Pinned, after: Pinned): EntryMove[] =>
  entryMoves(before, after).filter(({ minor }) => !isOlder(minor, previousMinor(after) ?? minor));

/** The images, beside the server's, whose facts it takes to judge an edit. */
export const otherImagesCompared = (before: Pinned, after: Pinned): string[] =>
  [...installedMoves(before, after), ...movesWithNeeds(before, after)].flatMap(({ from, to }) =>
    [from.image, to.image].filter(isPresent),
  );

/** A control plane of another minor, as this tree's kubeadm installs it. */
const controlPlane = (index: FactIndex, tree: Pinned, minor: string, entry: Pin): State => ({
  ...stateOf(index, tree),
  servers: [{ version: entry.version, image: entry.image, kubernetes: [] }],
  client: undefined,
  apiserverClients: [],
  kubernetes: [minor],
  pins: [],
});

const forEntry = (each: Finding, { minor, to }: EntryMove): Finding => ({
  ...each,
  label: `${each.label} (for Kubernetes ${minor})`,
  message: `${each.message} This kubeadm installs ${to.raw ?? ''} for a ${minor} control plane.`,
  subjects: [...each.subjects, pinName(to)],
});

/** A map that kubeadm cannot use for a minor, though each of its entries can be read. */
const unusable = (entry: Pin): Finding =>
  finding({
    id: 'pin-unreadable',
    level: 'caution',
    about: 'release',
    label: `could not read ${pinName(entry)}`,
    message: `Could not read the ${pinName(entry)} at ${pinLocation(entry)}: ${entry.problem ?? ''}.`,
    subjects: [entry.site],
  });

function judgeEntry(index: FactIndex, before: Pinned, after: Pinned, move: EntryMove): Judgement {
  const { minor, from, to } = move;
  if (to.version === null) {
    const isReported = after.pins.some(({ site, problem }) => site === to.site && problem);
    return {
      introduced: isReported ? [] : [unusable(to)],
      notReviewed: [],
      resolved: [],
      gaps: [],
    };
  }
  const { introduced, notReviewed, resolved, gaps } = judgeStates(
    index,
    controlPlane(index, before, minor, from),
    controlPlane(index, after, minor, to),
  );
  const marked = introduced.map((each) => forEntry(each, move));
  return {
    introduced: marked,
    notReviewed: marked.filter((_, at) => notReviewed.some((each) => each === introduced[at])),
    // The line's own server may still have the fault, so the label says for whom it is gone.
    resolved: resolved.map((each) => forEntry(each, move)),
    gaps,
  };
}

/**
 * The one judgement of an edit to a project's files, for `check`, pull requests, `bump` and its plans.
 * Beside the move of the line's own pins, it covers the rest of what kubeadm promises, the other
 * files that run the image, and the rest of go.mod.
 */
export function judgeEdit(
  index: FactIndex,
  before: Pinned & WithGoMod,
  after: Pinned & WithGoMod,
): Edit {
  const own = judgeStates(
    index,
    stateOf(index, before),
    stateOf(index, withMovedSites(before, after)),
  );
  const entries = installedMoves(before, after).map((move) =>
    judgeEntry(index, before, after, move),
  );
  const modules = { ...judgeModules(index, before, after), notReviewed: [], gaps: [] };
  const all = [own, ...entries, modules];
  const broken = brokenSites(index, before, after);
  // A site can move to a poorer image while the server stays.
  const losses = uniqueBy(broken, ({ loss }) => loss.id)
    .map(({ loss }) => loss)
    .filter(({ id }) => !own.introduced.some((each) => each.id === id));
  return {
    introduced: sortFindings(index, [
      ...all.flatMap(({ introduced }) => introduced),
      ...losses,
      ...sitesBroken(broken),
      ...minimumRaised(before, after),
    ]),
    notReviewed: all.flatMap(({ notReviewed }) => notReviewed),
    resolved: uniqueBy(
      all.flatMap(({ resolved }) => resolved),
      ({ id, about }) => `${id} ${about}`,
    ),
    gaps: all.flatMap(({ gaps }) => gaps),
    first: broken.map(({ step }) => step),
  };
}
