import { uniqueBy } from '@/lib/domain/collections';
import type { Finding } from '@/lib/domain/finding';
import { pinName, previousMinor, previousMinorPin } from '@/lib/domain/kubeadm-map';
import { pinLocation, serverPin } from '@/lib/domain/pins';
import type { Pin } from '@/lib/domain/release';
import { brokenSites } from './broken-sites';
import type { ManualStep } from './bump';
import { finding } from './check';
import { minimumRaised } from './external-minimum';
import type { FactIndex } from './fact-index';
import { judgeChange, type Change } from './judge-change';
import { judgeState } from './judge-state';
import { stateOf, type Pinned, type State } from './state';
import { sortFindings } from './verdict';

export interface Edit extends Change {
  /** The lines that need something which the new image lacks. */
  first: ManualStep[];
}

const isSame = (a: Pin | undefined, b: Pin | undefined): boolean =>
  a?.version === b?.version && a?.image === b?.image;

/** kubeadm's entry for the previous minor on both sides, unless it stays or just moves with the server. */
export function previousMinorMove(before: Pinned, after: Pinned): [Pin, Pin] | null {
  if (previousMinor(before) !== previousMinor(after)) return null;
  const [from, to] = [previousMinorPin(before), previousMinorPin(after)];
  if (!from || !to || isSame(from, to)) return null;
  return isSame(from, serverPin(before)) && isSame(to, serverPin(after)) ? null : [from, to];
}

/** A control plane of the previous minor, as this tree's kubeadm installs it. */
const controlPlane = (index: FactIndex, tree: Pinned, entry: Pin): State => ({
  ...stateOf(index, tree),
  servers: [{ version: entry.version, image: entry.image, kubernetes: [] }],
  client: undefined,
  apiserverClients: [],
  kubernetes: entry.kubernetes,
  pins: [],
});

const forEntry =
  (entry: Pin) =>
  (each: Finding): Finding => ({
    ...each,
    label: `${each.label} (for ${entry.kubernetes.join()})`,
    message: `${each.message} This kubeadm installs ${entry.raw ?? ''} for a ${entry.kubernetes.join()} control plane.`,
    subjects: [...each.subjects, pinName(entry)],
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

function judgePreviousMinor(index: FactIndex, before: Pinned, after: Pinned): Change {
  const [from, to] = previousMinorMove(before, after) ?? [];
  const nothing = { introduced: [], resolved: [], gaps: [] };
  if (!from || !to) return nothing;
  if (to.version === null) {
    const isReported = after.pins.some(({ site, problem }) => site === to.site && problem);
    return { ...nothing, introduced: isReported ? [] : [unusable(to)] };
  }
  const change = judgeChange(
    index,
    controlPlane(index, before, from),
    controlPlane(index, after, to),
  );
  const own = judgeState(index, stateOf(index, after)).findings;
  return {
    introduced: change.introduced.map(forEntry(to)),
    // A fault is not resolved while the line's own server has it.
    resolved: change.resolved.filter(({ id }) => !own.some((each) => each.id === id)),
    gaps: change.gaps,
  };
}

/**
 * The one judgement of an edit to a project's files, for `check`, pull requests, `bump` and its plans.
 * Beside the move of the line's own pins, it covers the rest of what kubeadm promises and the other
 * files that run the image.
 */
export function judgeEdit(index: FactIndex, before: Pinned, after: Pinned): Edit {
  const own = judgeChange(index, stateOf(index, before), stateOf(index, after));
  const previous = judgePreviousMinor(index, before, after);
  const broken = brokenSites(index, before, after);
  // A site can move to a poorer image while the server stays.
  const losses = uniqueBy(broken, ({ loss }) => loss.id)
    .map(({ loss }) => loss)
    .filter(({ id }) => !own.introduced.some((each) => each.id === id));
  return {
    introduced: sortFindings(index, [
      ...own.introduced,
      ...previous.introduced,
      ...losses,
      ...minimumRaised(before, after),
    ]),
    resolved: uniqueBy(
      [...own.resolved, ...previous.resolved],
      ({ id, about }) => `${id} ${about}`,
    ),
    gaps: [...own.gaps, ...previous.gaps],
    first: broken.map(({ step }) => step),
  };
}
