import { compareText, groupBy, unique, uniqueBy } from '@/lib/domain/collections';
import { parseEtcdSpelling, respell, type EtcdSpelling } from '@/lib/domain/etcd-version';
import { tagIn } from '@/lib/domain/image-reference';
import { isInherited, kubeadmChoice } from '@/lib/domain/inheritance';
import { mapEntries } from '@/lib/domain/kubeadm-map';
import {
  clientGoMod,
  clientPin,
  isCompanion,
  isGoMod,
  isShippedServer,
  serverPin,
  serverPins,
} from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { isOfFork, purposeOf } from '@/lib/domain/stored-codes';
import { isOlder, minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { siblingImage } from './availability';
import { canRaise } from './external-minimum';

type Pinned = Pick<Release, 'pins'>;

/** One of the servers that users get, and the version that it moves to. */
export interface ServerMove {
  from: string | null;
  to: EtcdSpelling;
  /** Set if only kubeadm's entries for older Kubernetes minors have that server. */
  isInMapOnly?: boolean;
}

export interface Bump {
  servers: readonly ServerMove[];
  client: string | null;
  /** Whether kubeadm's minimum for an external etcd rises with a server of its minor. */
  raisesMinimum?: boolean;
}

export interface PinEdit {
  pin: Pin;
  from: string;
  to: string;
}

export interface ManualStep {
  path: string;
  lineNumber: number | null;
  what: string;
}

/**
 * A release whose users all get one etcd minor moves to a target on that minor or a later one. If it
 * offers a choice, the servers on the target's minor move. No server is taken down a minor, so an
 * older target is only for kubeadm's entries on that minor.
 */
export function movesTo(release: Pinned, to: EtcdSpelling): ServerMove[] {
  const servers = serverPins(release);
  const versions = unique(servers.map(({ version }) => version));
  const minor = minorOf(to.version);
  if (servers.length > 0 && versions.every((each) => each && isOlder(minor, minorOf(each)))) {
    const entries = unique(mapEntries(release).flatMap(({ version }) => version ?? []));
    return entries.flatMap((from) =>
      minorOf(from) === minor ? { from, to, isInMapOnly: true } : [],
    );
  }
  if (servers.length <= 1) return [{ from: versions[0] ?? null, to }];
  const minors = unique(versions.map((version) => version && minorOf(version)));
  if (minors.length === 1 && servers.every(({ kubernetes }) => kubernetes.length === 0))
    return versions.map((from) => ({ from, to }));
  return versions.flatMap((from) => (from !== null && minorOf(from) === minor ? { from, to } : []));
}

function targetOf(pin: Pin, { servers, raisesMinimum }: Bump): EtcdSpelling | undefined {
  const { version } = pin;
  if (version === null) return undefined;
  const isOnItsMinor = ({ to }: ServerMove): boolean => minorOf(to.version) === minorOf(version);
  if (pin.role === 'other-line') return servers.find(isOnItsMinor)?.to;
  if (pin.role === 'external-minimum')
    return servers.find(({ to }) => raisesMinimum && canRaise(pin, to.version))?.to;
  const own = servers.filter(({ isInMapOnly }) => !isInMapOnly);
  if (isShippedServer(pin) || isCompanion(pin)) return own.find(({ from }) => from === version)?.to;
  return pin.followsServer ? (own.find(isOnItsMinor) ?? own[0])?.to : undefined;
}

function respelled(raw: string, target: EtcdSpelling): string {
  const tag = tagIn(raw);
  const current = parseEtcdSpelling(tag);
  if (!current || respell(current, target) === tag) return raw;
  // A digest would go on naming the old image, so it is dropped.
  return raw.slice(0, raw.lastIndexOf(tag)) + respell(current, target);
}

/** A fork's own label, such as `-k3s1`. An image revision or an architecture is not one. */
export function forkSuffix(spelling: EtcdSpelling | null): string | null {
  const suffix = spelling?.suffix ?? '';
  return /^(?:(?:-\d+)?(?:-(?:amd64|arm64|arm|ppc64le|s390x))?|\+incompatible)$/.test(suffix)
    ? null
    : suffix;
}

const forkSuffixOf = ({ raw }: Pin): string | null =>
  forkSuffix(parseEtcdSpelling(tagIn(raw ?? '')));

const isSamePlace = (a: Pin, b: Pin): boolean => a.path === b.path && a.lineNumber === b.lineNumber;

/** The companions that say in words what to do. */
export const instructionsIn = ({ pins }: Pinned): Pin[] =>
  pins.filter((pin) => purposeOf(pin) === 'instruction');

/** A project shows that it keeps its client in step with its server by an instruction at the client's line. */
export function inStepInstruction(release: Pinned): Pin | undefined {
  const pin = clientPin(release);
  return pin && instructionsIn(release).find((each) => isSamePlace(each, pin));
}

/** Whether the server is a module of the go.mod that has the client, so that the two move as one. */
export function isInOneGoMod(release: Pinned): boolean {
  const server = serverPin(release);
  return !!server?.path && !isInherited(server) && server.path === clientGoMod(release);
}

/** In one go.mod, a bump of the server or of the client is a bump of both. */
function widened(release: Pinned, bump: Bump): Bump {
  const { servers, client } = bump;
  if (!isInOneGoMod(release)) return bump;
  if (servers[0]) return { ...bump, client: servers[0].to.version };
  const from = serverPin(release)?.version ?? null;
  return client
    ? { ...bump, servers: [{ from, to: { prefix: '', version: client, suffix: '' } }] }
    : bump;
}

/** The version that the client moves to: the one asked for, or the server's if that is later and they are in step. */
export function clientTarget(release: Pinned, bump: Bump): string | null {
  const { client } = widened(release, bump);
  const pin = clientPin(release);
  const instruction = inStepInstruction(release);
  const inStep = instruction && targetOf(instruction, bump)?.version;
  return inStep && isOlder(client ?? pin?.version ?? inStep, inStep) ? inStep : client;
}

/** Whether `go get` can make the move. A fork's tag must be looked up, and 3.5 changed the imports. */
export const isMovedByGo = (client: Pin, to: string): boolean =>
  isGoMod(client.path ?? '') &&
  !isOfFork(client) &&
  !forkSuffixOf(client) &&
  [client.version, to].every((version) => version && !isOlder(minorOf(version), '3.5'));

/** Go's tools must move a module, as go.sum and the other etcd modules have to agree with it. */
function moduleSteps(pin: Pin, version: string): ManualStep[] {
  const { path, lineNumber } = pin;
  if (path === null) return [];
  const fork = forkSuffixOf(pin);
  const target =
    fork || isOfFork(pin) ? `the fork's tag of ${version} (now ${pin.raw ?? ''})` : version;
  const move = { path, lineNumber, what: `Move every etcd module to ${target}.` };
  if (!isGoMod(path)) return [move];
  const what = 'Regenerate it, and any vendored code, once go.mod has changed.';
  return [move, { path: path.replace(/mod$/, 'sum'), lineNumber: null, what }];
}

function kubeadmSteps(release: Pinned, version: string): ManualStep[] {
  const { path = null, lineNumber = null } = kubeadmChoice(release) ?? {};
  const what = `kubeadm chooses the etcd. Pin a Kubernetes release whose kubeadm has ${version}, or set etcd.local.imageTag in its ClusterConfiguration.`;
  return path === null ? [] : [{ path, lineNumber, what }];
}

/** The steps for a pin whose text cannot just be replaced, or null if it can. */
function stepsInsteadOfEdit(release: Pinned, pin: Pin, to: EtcdSpelling): ManualStep[] | null {
  const { path, lineNumber, raw } = pin;
  if (isInherited(pin)) return pin.version === to.version ? [] : kubeadmSteps(release, to.version);
  if (path === null) return [];
  if (instructionsIn(release).some((each) => isSamePlace(each, pin))) return [];
  if (pin.version === to.version) return null;
  const step = (what: string): ManualStep[] => [{ path, lineNumber, what }];
  if (isGoMod(path)) return moduleSteps(pin, to.version);
  const fork = forkSuffixOf(pin);
  if (fork && !forkSuffix(to))
    return step(
      `Replace ${raw ?? ''} with the fork's tag of ${to.version}. Look that tag up first: it may not exist yet, or may not end in ${fork}.`,
    );
  // An old snapshot has no companions, but it still shows that a template picks the version.
  const isTemplated = release.pins.some(
    (each) => purposeOf(each) === 'step' && each.raw?.includes('{{'),
  );
  return isTemplated && !release.pins.some(isCompanion)
    ? step(`Add ${to.version} here. A template picks this value, so do not just replace it.`)
    : null;
}

export const byPlace = (a: Omit<ManualStep, 'what'>, b: Omit<ManualStep, 'what'>): number =>
  compareText(a.path, b.path) || (a.lineNumber ?? 0) - (b.lineNumber ?? 0);

/** One step for each instruction, which names all its versions if several servers share it. */
function instructedSteps(release: Pinned, bump: Bump): ManualStep[] {
  const client = clientPin(release);
  const due = instructionsIn(release).flatMap((pin) => {
    const { path, lineNumber, note } = pin;
    const to = targetOf(pin, bump)?.version;
    const stated = parseEtcdSpelling(pin.raw ?? '')?.version ?? pin.version;
    const isDue = to !== undefined && to !== stated && !(client && isSamePlace(pin, client));
    return isDue && path !== null ? { step: { path, lineNumber, what: note ?? '' }, to } : [];
  });
  return [...groupBy(due, ({ step }) => JSON.stringify(step)).values()].flatMap((group) => {
    const versions = listed(unique(group.map(({ to }) => to)));
    return group
      .slice(0, 1)
      .map(({ step }) => ({ ...step, what: step.what.replaceAll('<version>', versions) }));
  });
}

/** What a bump takes: the values that can be replaced as text, and the rest, to be done by hand.
 * It leaves out a client's move that `clientCommands` makes. */
export function workFor(release: Pinned, asked: Bump): { edits: PinEdit[]; byHand: ManualStep[] } {
  const bump = widened(release, asked);
  const [client, clientVersion] = [clientPin(release), clientTarget(release, bump)];
  const edits: PinEdit[] = [];
  const steps = instructedSteps(release, bump);
  if (client && clientVersion && !isInOneGoMod(release) && !isMovedByGo(client, clientVersion))
    steps.push(...moduleSteps(client, clientVersion));

  for (const pin of release.pins) {
    const target = targetOf(pin, bump);
    if (!target || pin.raw === null) continue;
    const instead = stepsInsteadOfEdit(release, pin, target);
    const to = respelled(pin.raw, target);
    if (instead) steps.push(...instead);
    else if (to !== pin.raw) edits.push({ pin, from: pin.raw, to });
  }
  const byHand = uniqueBy(steps, ({ path, what }) => `${path} ${what}`);
  return { edits, byHand: byHand.sort(byPlace) };
}

/** The pins as they would be after a bump, so that it can be judged before anyone makes it. */
export function bumped(release: Pinned, asked: Bump): Pinned {
  const bump = widened(release, asked);
  const client = clientTarget(release, bump);
  const pins = release.pins.map((pin): Pin => {
    if (client && pin.role === 'client')
      return { ...pin, raw: `v${client}`, version: client, commitsAhead: 0 };
    const target = targetOf(pin, bump);
    if (!target) return pin;
    const { version } = target;
    const raw = pin.raw && respelled(pin.raw, target);
    return { ...pin, raw, version, image: siblingImage(pin.image, version), upstream: null };
  });
  return { pins };
}
