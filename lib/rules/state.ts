import { groupBy, remembered, unique } from '@/lib/domain/collections';
import { kubeadmChoice } from '@/lib/domain/inheritance';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { flagsForNewEtcd, flagsForOldEtcd } from '@/lib/domain/installer-pins';
import { clientPin, externalMinimumPin, isInstalledByKubeadm, serverPins } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { whyUnknown, type Topic } from '@/lib/domain/stored-codes';
import { compareVersions, minorOf } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { apiserverClientsIn, apiserverClientsOf, type ApiserverClient } from './apiserver';
import type { FactIndex } from './fact-index';

/** Who puts etcd in place: kubeadm, the cluster's owner (`external`), or a distribution's own code. */
export const INSTALLER_KINDS = ['kubeadm', 'external', 'other'] as const;
export type InstallerKind = (typeof INSTALLER_KINDS)[number];

export interface Server {
  /** Null if it could not be read. */
  version: string | null;
  image: string | null;
  /** The Kubernetes minors that get this server. Empty means all of them. */
  kubernetes: readonly string[];
  /** The flags that a running member was seen to have, if its command was shown. */
  flags?: readonly string[] | null;
}

/** One release of kubeadm, and the oldest external etcd that it takes, if that is in the data. */
export interface Kubeadm {
  name: string;
  minimum: string | null;
}

/** The program that starts etcd, and the flags that it passes. A null list was not read. */
export interface Launcher {
  program: string;
  release: string;
  /** The flags that etcd 3.7 would get and no longer has. */
  oldFlags: string[] | null;
  /** The flags that an etcd before 3.6 would get and does not have yet. */
  newFlags: string[] | null;
  pinnedMinors: string[];
}

/** What a cluster runs, or would run. Releases, work trees and typed versions all become one. */
export interface State {
  /** The default comes first. */
  servers: readonly Server[];
  /** Null if it is not known, and undefined if there is none. */
  client: string | null | undefined;
  /** The release's name, if its client is unknown only because the bundled data lacks it. */
  unbundledClientOf: string | null;
  /** Empty where `client` is kube-apiserver's, or where no exact Kubernetes release is known. */
  apiserverClients: readonly ApiserverClient[];
  kubernetes: readonly string[];
  /** Null if nothing shows it. A demand of kubeadm that fails is then only a caution. */
  installer: InstallerKind | null;
  kubeadm: Kubeadm | null;
  /** Null where no installer is known to pass flags. */
  launcher: Launcher | null;
  etcdAuth: boolean;
  /** The pins that the state was read from, if it was read from files. */
  pins: readonly Pin[];
}

export type Pinned = Pick<Release, 'project' | 'ref' | 'kubernetes' | 'pins'>;

const minorsPinned = (release: Pinned | undefined): string[] =>
  release ? serverPins(release).flatMap(({ version }) => (version ? minorOf(version) : [])) : [];

const launcherOf = (program: string, release: Pinned): Launcher => ({
  program,
  release: release.ref,
  oldFlags: flagsForOldEtcd(release),
  newFlags: flagsForNewEtcd(release),
  pinnedMinors: minorsPinned(release),
});

type Demands = Pick<State, 'kubeadm' | 'launcher'>;

const demandsOfKubeadm = (release: Pinned): Demands => ({
  kubeadm: { name: release.ref, minimum: externalMinimumPin(release)?.version ?? null },
  launcher: launcherOf('kubeadm', release),
});

/** `1.34` resolves to the newest 1.34.x. An unknown `1.34.99` resolves to nothing. */
export const kubernetesAt = (index: FactIndex, version: string): Release | undefined =>
  version === minorOf(version)
    ? index.line(DEFAULT_PROJECT, version)?.newest
    : index.release(DEFAULT_PROJECT, `v${version}`);

function demandsAt(index: FactIndex, version: string): Demands {
  const release = kubernetesAt(index, version);
  if (release) return demandsOfKubeadm(release);
  const pinnedMinors = minorsPinned(kubernetesAt(index, minorOf(version)));
  return {
    kubeadm: { name: version, minimum: null },
    launcher: {
      program: 'kubeadm',
      release: version,
      oldFlags: null,
      newFlags: null,
      pinnedMinors,
    },
  };
}

/** What a release's installer asks of etcd. It may leave etcd to the kubeadm of the Kubernetes that it pins. */
function demandsOf(index: FactIndex, release: Pinned): Demands {
  const chosen = kubeadmChoice(release)?.version;
  if (chosen) return demandsAt(index, chosen);
  if (isInstalledByKubeadm(release)) return demandsOfKubeadm(release);
  const launcher = launcherOf(index.project(release.project)?.name ?? release.project, release);
  return { kubeadm: null, launcher: (launcher.oldFlags ?? launcher.newFlags) && launcher };
}

/** kubeadm passes no flags to an external etcd, and has no say where another program installs it. */
function demandsUnder(
  index: FactIndex,
  installer: InstallerKind | null,
  kubernetes?: string,
): Demands {
  if (!kubernetes || installer === 'other') return { kubeadm: null, launcher: null };
  const demands = demandsAt(index, kubernetes);
  return installer === 'external' ? { ...demands, launcher: null } : demands;
}

/** What users of a release, a branch or a work tree get by default. */
export function stateOf(index: FactIndex, release: Pinned): State {
  const client = clientPin(release);
  return {
    servers: serverPins(release),
    client: client?.version,
    unbundledClientOf: whyUnknown(client) === 'not-bundled' ? release.ref : null,
    apiserverClients: apiserverClientsOf(index, release),
    kubernetes: release.kubernetes,
    installer: isInstalledByKubeadm(release) ? 'kubeadm' : 'other',
    ...demandsOf(index, release),
    etcdAuth: index.project(release.project)?.etcdAuth ?? false,
    pins: release.pins,
  };
}

export interface Versions {
  /** Null for an image whose tag names no version. */
  server?: string | null | undefined;
  image?: string | undefined;
  client?: string | undefined;
  kubernetes?: string | undefined;
  installer?: InstallerKind | undefined;
  etcdAuth?: boolean | undefined;
  /** Whether kube-apiserver is Kubernetes' own build, so that `client` is another program's. */
  upstreamApiserver?: boolean | undefined;
}

/** The state of versions that someone names, which no release needs to pin. */
export function stateOfVersions(index: FactIndex, versions: Versions): State {
  const { server, image = null, client, kubernetes, installer = null, etcdAuth = false } = versions;
  // A distribution may build kube-apiserver with another client, but kubeadm runs Kubernetes' own.
  const isUpstream =
    versions.upstreamApiserver === true || (!!server && !client && installer !== 'other');
  const upstream =
    kubernetes && isUpstream ? (kubernetesAt(index, kubernetes)?.kubernetes ?? [kubernetes]) : [];
  return {
    servers: server === undefined ? [] : [{ version: server, image, kubernetes: [] }],
    client,
    unbundledClientOf: null,
    apiserverClients: apiserverClientsIn(index, upstream),
    kubernetes: kubernetes ? [kubernetes] : [],
    installer,
    ...demandsUnder(index, installer, kubernetes),
    etcdAuth,
    pins: [],
  };
}

/** The same cluster with one etcd version in place of its servers. */
export const withServer = (state: State, version: string): State => ({
  ...state,
  servers: [{ version, image: null, kubernetes: [] }],
  pins: [],
});

/** The same cluster on another Kubernetes release. */
export const withKubernetes = (index: FactIndex, state: State, version: string): State => ({
  ...state,
  kubernetes: [version],
  apiserverClients: apiserverClientsIn(index, [version]),
  ...(state.installer !== 'other' && demandsUnder(index, state.installer, version)),
  pins: [],
});

/** The etcd versions that a cluster's members are known to run, oldest first. */
export const versionsRun = ({ servers }: State): string[] =>
  unique(servers.flatMap(({ version }) => version ?? [])).sort(compareVersions);

export type Role = 'server' | 'client';

export interface Component {
  role: Role;
  /** It tells kube-apiserver's client from the project's own. */
  topic: Topic;
  version: string;
  /** The Kubernetes minors that run with it. */
  kubernetes: string[];
  /** How a sentence about it starts. */
  name: string;
}

/** The Kubernetes releases whose kube-apiserver has this client. */
export const kubernetesWith = ({ apiserverClients }: State, client: string): string[] =>
  apiserverClients.flatMap(({ kubernetes, version }) => (version === client ? kubernetes : []));

export const apiserverClientName = (state: State, client: string): string =>
  `kube-apiserver's client in Kubernetes ${listed(kubernetesWith(state, client))}`;

const apiserverComponents = (state: State): Component[] =>
  unique(state.apiserverClients.flatMap(({ version }) => version ?? [])).map((version) => ({
    role: 'client',
    topic: 'apiserver-client',
    version,
    kubernetes: unique(kubernetesWith(state, version).map(minorOf)),
    name: apiserverClientName(state, version),
  }));

const pinned = (role: Role, version: string, kubernetes: string[]): Component => ({
  role,
  topic: role,
  version,
  kubernetes: unique(kubernetes),
  name: `The ${role}`,
});

function findComponents(state: State): Component[] {
  const { servers, client, kubernetes } = state;
  const minorsOf = (own: readonly string[]): string[] =>
    (own.length > 0 ? own : kubernetes).map(minorOf);
  const distinct = [...groupBy(servers, ({ version }) => version)].flatMap(
    ([version, group]): Component[] => {
      const minors = group.flatMap((server) => minorsOf(server.kubernetes));
      return version === null ? [] : [pinned('server', version, minors)];
    },
  );
  const own = client ? [pinned('client', client, minorsOf([]))] : [];
  return [...own, ...apiserverComponents(state), ...distinct];
}

const components = new WeakMap<State, Component[]>();

/** Each distinct client and server version, so that two pins of one version count once. */
export const componentsOf = (state: State): readonly Component[] =>
  remembered(components, state, () => findComponents(state));

/** Whether a version that decides the verdict is missing or could not be read. */
export const isIncomplete = ({ servers, client, installer }: State): boolean =>
  client === null ||
  servers.some(({ version }) => version === null) ||
  (servers.length === 0 &&
    (client === undefined || installer === 'kubeadm' || installer === 'external'));
