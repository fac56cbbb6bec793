import { remembered } from '@/lib/domain/collections';
import type { Assessment } from '@/lib/domain/finding';
import { canonicalImage } from '@/lib/domain/image-reference';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { minorOf } from '@/lib/domain/version';
import { mayBeKnownBad } from './apiserver';
import type { Check } from './check';
import { advisories } from './checks/advisories';
import { behindLatest } from './checks/behind-latest';
import { clientServerSkew } from './checks/client-server-skew';
import { externalMinimum, minimumGaps } from './checks/external-minimum';
import { imageFaults } from './checks/image-faults';
import { imageMissing } from './checks/image-missing';
import { flagGaps, installerFlags } from './checks/installer-flags';
import { memberFlags } from './checks/member-flags';
import { notReviewed } from './checks/not-reviewed';
import { pinDrift } from './checks/pin-drift';
import { pinIndirect } from './checks/pin-indirect';
import { pinNotBundled } from './checks/pin-not-bundled';
import { pinUnreadable } from './checks/pin-unreadable';
import { platformMislabelled } from './checks/platform-mislabelled';
import { reportedNotReviewed } from './checks/reported-not-reviewed';
import { tagMoved } from './checks/tag-moved';
import type { FactIndex } from './fact-index';
import { findingsOfGaps, type Gap } from './gaps';
import { isIncomplete, withKubernetes, type State } from './state';
import { assess } from './verdict';

export type Judged = Assessment & { gaps: Gap[] };

/** Findings of equal rank keep this order. */
const CHECKS: readonly Check[] = [
  pinUnreadable,
  imageMissing,
  externalMinimum,
  installerFlags,
  memberFlags,
  pinDrift,
  tagMoved,
  platformMislabelled,
  notReviewed,
  reportedNotReviewed,
  advisories,
  pinIndirect,
  clientServerSkew,
  behindLatest,
  imageFaults,
  pinNotBundled,
];

/** A gap for an image whose platforms have not been read. A missing image has none to read. */
export function platformGaps(index: FactIndex, reference: string | null): Gap[] {
  const image = index.image(reference);
  return reference === null || image?.platforms || image?.state === 'missing'
    ? []
    : [{ kind: 'platforms', subject: canonicalImage(reference) }];
}

/** A typed Kubernetes version may be a slip of the finger, and must not pass as one that was checked. */
const lineGaps = (index: FactIndex, { kubernetes, kubeadm, pins }: State): Gap[] =>
  kubernetes
    .filter((each) => kubeadm && pins.length === 0 && !index.line(DEFAULT_PROJECT, minorOf(each)))
    .map((subject) => ({ kind: 'line', subject, decides: true }));

/** kubeadm is known to be there, but not which one. That matters if any release of it would refuse this etcd. */
function versionGaps(index: FactIndex, state: State): Gap[] {
  const { installer, kubeadm } = state;
  if (kubeadm || (installer !== 'kubeadm' && installer !== 'external')) return [];
  const isRefused = index.lines(DEFAULT_PROJECT).some(({ newest }) => {
    const there = withKubernetes(index, state, newest.kubernetes[0] ?? newest.line);
    return [externalMinimum, installerFlags].some((check) => check(there, index).length > 0);
  });
  // A member that runs with the flags that it was seen with has shown that it takes them.
  const isSeenRunning = installer === 'kubeadm' && state.servers.every(({ flags }) => flags);
  const subject =
    installer === 'kubeadm'
      ? "kubeadm's flags for etcd"
      : "kubeadm's requirements for an external etcd";
  return isRefused && !isSeenRunning ? [{ kind: 'version', subject, decides: true }] : [];
}

const clientGaps = (index: FactIndex, { unbundledClientOf, apiserverClients }: State): Gap[] => [
  ...(unbundledClientOf === null ? [] : [{ kind: 'client', subject: unbundledClientOf } as const]),
  ...apiserverClients
    .filter(({ version }) => version === null)
    .map(({ kubernetes }): Gap => ({
      kind: 'apiserver',
      subject: kubernetes,
      decides: mayBeKnownBad(index, kubernetes),
    })),
];

/** The checks that cannot be made of a state. */
export const gapsIn = (index: FactIndex, state: State): Gap[] => [
  ...lineGaps(index, state),
  ...versionGaps(index, state),
  ...clientGaps(index, state),
  ...minimumGaps(state),
  ...flagGaps(state),
  ...state.servers.flatMap(({ image }) => platformGaps(index, image)),
];

function judgeAfresh(index: FactIndex, state: State): Judged {
  const gaps = gapsIn(index, state);
  const findings = [...CHECKS.flatMap((check) => check(state, index)), ...findingsOfGaps(gaps)];
  return { ...assess(index, findings, isIncomplete(state)), gaps };
}

/** Plans and remedies try the same few states over and over. Users can type any, hence the bound. */
const tried = new WeakMap<FactIndex, Map<string, Judged>>();
const MAX_TRIED = 2000;

/** The one judgement of what a cluster runs, wherever its versions came from. */
export function judgeState(index: FactIndex, state: State): Judged {
  if (state.pins.length > 0) return judgeAfresh(index, state);
  const known = remembered(tried, index, () => new Map<string, Judged>());
  if (known.size > MAX_TRIED) known.clear();
  return remembered(known, JSON.stringify(state), () => judgeAfresh(index, state));
}
