import type { Facts, JudgedFacts } from '@/lib/domain/facts';
import type { Assessment, Finding } from '@/lib/domain/finding';
import { BLANK_PIN, isShippedServer } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import type { Check, Subject } from './check';
import { advisories } from './checks/advisories';
import { behindLatest } from './checks/behind-latest';
import { clientServerSkew } from './checks/client-server-skew';
import { imageMissing } from './checks/image-missing';
import { notReviewed } from './checks/not-reviewed';
import { olderThanPreviousLine } from './checks/older-than-previous-line';
import { pinDrift } from './checks/pin-drift';
import { pinIndirect } from './checks/pin-indirect';
import { pinUnreadable } from './checks/pin-unreadable';
import { platformLost } from './checks/platform-lost';
import { platformMislabelled } from './checks/platform-mislabelled';
import { shellLost } from './checks/shell-lost';
import { tagMoved } from './checks/tag-moved';
import { FactIndex } from './fact-index';
import { assess, findingsNewIn } from './verdict';

const CHECKS: readonly Check[] = [
  pinUnreadable,
  imageMissing,
  platformLost,
  shellLost,
  olderThanPreviousLine,
  pinDrift,
  tagMoved,
  platformMislabelled,
  notReviewed,
  advisories,
  pinIndirect,
  clientServerSkew,
  behindLatest,
];

export function judgeRelease(subject: Subject): Assessment {
  const decisive = subject.release.pins.filter(
    (pin) => pin.role === 'client' || isShippedServer(pin),
  );
  const isIncomplete = decisive.length === 0 || decisive.some(({ version }) => version === null);
  return assess(
    subject.index,
    CHECKS.flatMap((check) => check(subject)),
    isIncomplete,
  );
}

export function judgeAll(facts: Facts): JudgedFacts {
  const index = new FactIndex(facts);
  const judgements = facts.releases.map((release) => ({
    project: release.project,
    ref: release.ref,
    ...judgeRelease({ release, previous: index.previous(release), index }),
  }));
  return { ...facts, judgements };
}

export interface OwnVersions {
  server?: string | undefined;
  client?: string | undefined;
  kubernetes?: string | undefined;
}

/** For versions that someone runs, which no release need pin. */
export function judgeVersions(
  index: FactIndex,
  { server, client, kubernetes }: OwnVersions,
): Assessment {
  const pin = (role: Pin['role'], version: string | undefined): Pin[] =>
    version ? [{ ...BLANK_PIN, site: role, role, raw: version, version }] : [];
  const release: Release = {
    project: '',
    ref: '',
    kind: 'branch',
    line: '0.0',
    commit: null,
    movedFrom: null,
    date: null,
    origin: 'ingest',
    kubernetes: kubernetes ? [kubernetes] : [],
    pins: [...pin('client', client), ...pin('server', server)],
  };
  return judgeRelease({ release, previous: undefined, index });
}

export interface FindingChanges {
  introduced: Finding[];
  resolved: Finding[];
}

/** Findings that describe a release's place among others, not anything that it holds. */
const RELATIVE = ['older-than-previous-line', 'behind-latest', 'client-server-skew'];

/** Whether enough is known of a release to tell that it is free of a finding. */
function canRuleOut(index: FactIndex, release: Release, { id, about }: Finding): boolean {
  const areRead = (matches: (pin: Pin) => boolean): boolean => {
    const pins = release.pins.filter(matches);
    return pins.length > 0 && pins.every(({ version }) => version !== null);
  };
  if (id === 'pin-unreadable') return true;
  if (id === 'pin-drift') return areRead(({ followsServer }) => followsServer);
  if (about === 'image' || id === 'image-missing') return index.shippedImage(release) !== undefined;
  if (about === 'client') return areRead(({ role }) => role === 'client');
  return about !== 'server' || areRead(isShippedServer);
}

/** What going from one ref straight to another brings and clears, whatever lies between them. */
export function judgeChange(index: FactIndex, from: Release, to: Release): FindingChanges {
  const findingsOf = (release: Release, previous?: Release): Finding[] =>
    judgeRelease({ release, previous, index }).findings.filter(({ id }) => !RELATIVE.includes(id));
  const [before, after] = [findingsOf(from), findingsOf(to, from)];
  const remains = ({ id, about }: Finding): boolean =>
    after.some((each) => each.id === id && each.about === about);
  return {
    introduced: findingsNewIn(after, before),
    resolved: before.filter((finding) => !remains(finding) && canRuleOut(index, to, finding)),
  };
}
