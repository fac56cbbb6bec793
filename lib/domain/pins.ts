import { uniqueBy } from './collections';
import { canonicalImage } from './image-reference';
import type { Pin, Release } from './release';
import { parseReleaseTag } from './release-tag';
import { listIn, purposeOf, whyUnknown, type PinPurpose, type UnknownReason } from './stored-codes';
import { isPrerelease, minorOf } from './version';
import { NOT_BUNDLED } from './wording';

type Pinned = Pick<Release, 'pins'>;

export const BLANK_PIN: Omit<Pin, 'site' | 'role'> = {
  audience: 'users',
  path: null,
  lineNumber: null,
  raw: null,
  version: null,
  commitsAhead: 0,
  image: null,
  kubernetes: [],
  followsServer: false,
  upstream: null,
  note: null,
  problem: null,
};

export const AUDIENCE_LABELS: Readonly<Record<Pin['audience'], string>> = {
  users: 'real clusters',
  fallback: 'kubeadm as a last resort',
  ci: 'CI',
  tests: 'tests',
  example: 'example',
  'image-build': 'image build',
  'external-etcd': 'clusters with external etcd',
};

export const isShippedServer = (pin: Pin): boolean =>
  pin.role === 'server' && pin.audience === 'users';

const COMPANIONS: readonly PinPurpose[] = ['copy', 'instruction', 'image-need'];

/** A place that carries a server's version only so that a bump of that server finds it. */
export const isCompanion = (pin: Pin): boolean => COMPANIONS.includes(purposeOf(pin));

/** Whether a pin has a row where a release's pins are listed or compared. */
export function isShown(pin: Pin): boolean {
  // These would read as something that the release ships.
  const purpose = purposeOf(pin);
  if (purpose === 'old-flags' || purpose === 'new-flags') return listIn(pin)?.length !== 0;
  return purpose !== 'accepted-versions' && !isCompanion(pin);
}

const UNKNOWN_TEXTS: Readonly<Record<UnknownReason, string>> = {
  'not-bundled': NOT_BUNDLED,
  'kubernetes-missing': NOT_BUNDLED,
  unreadable: 'could not read',
};

/** What to show in place of the value of a pin that has none. */
export const unknownText = (pin: Pick<Pin, 'problem'> | undefined): string =>
  UNKNOWN_TEXTS[whyUnknown(pin) ?? 'unreadable'];

export const clientPin = (release: Pinned): Pin | undefined =>
  release.pins.find((pin) => pin.role === 'client');

export const isGoMod = (path: string): boolean => /(?:^|\/)go\.mod$/.test(path);

/** The path of the go.mod that has the client, if one has. */
export function clientGoMod(release: Pinned): string | null {
  const path = clientPin(release)?.path;
  return path && isGoMod(path) ? path : null;
}

/** The server that users get by default. */
export const serverPin = (release: Pinned): Pin | undefined => release.pins.find(isShippedServer);

/** Every server that users can get, the default first. */
export function serverPins(release: Pinned): Pin[] {
  const servers = release.pins.filter(isShippedServer);
  if (servers.length <= 1) return servers;
  // A project with several installers states one server several times.
  return uniqueBy(servers, ({ site, version, image, kubernetes }) =>
    [version ?? site, image && canonicalImage(image), ...kubernetes].join(),
  );
}

/** The server that a Kubernetes minor gets. One that lists no minors serves them all. */
export const serverFor = <T extends { kubernetes: readonly string[] }>(
  servers: readonly T[],
  minor: string,
): T | undefined =>
  servers.find(({ kubernetes }) => kubernetes.length === 0 || kubernetes.includes(minor));

export const serverPinFor = (release: Pinned, kubernetes: string): Pin | undefined =>
  serverFor(serverPins(release), minorOf(kubernetes));

export const externalMinimumPin = (release: Pinned): Pin | undefined =>
  release.pins.find((pin) => pin.role === 'external-minimum');

export const isInstalledByKubeadm = (release: Pinned): boolean =>
  serverPins(release)
    .map(purposeOf)
    .some((each) => each === 'kubeadm-map' || each === 'from-kubeadm');

export const clientVersion = (release: Pinned): string | null =>
  clientPin(release)?.version ?? null;

export const serverVersion = (release: Pinned): string | null =>
  serverPin(release)?.version ?? null;

export const fileLocation = (place: { path: string; lineNumber: number | null }): string =>
  place.lineNumber === null ? place.path : `${place.path}:${place.lineNumber}`;

export const pinLocation = ({ site, path, lineNumber }: Pin): string =>
  path === null ? site : fileLocation({ path, lineNumber });

export function isStableTag(release: Pick<Release, 'kind' | 'ref'>): boolean {
  const tag = release.kind === 'tag' ? parseReleaseTag(release.ref) : null;
  return tag !== null && !isPrerelease(tag.version);
}

/** This text is equal for two refs whose pins have the same values, even on other lines. */
export const pinValues = (release: Pinned): string =>
  JSON.stringify(
    release.pins.map((pin) => [
      [pin.site, pin.role, pin.path, pin.raw, pin.version, pin.image],
      [pin.kubernetes, pin.upstream?.commit, pin.note, pin.problem],
    ]),
  );
