// Snapshots hold a few facts as names and sentences, and their checksums cover that text. This file
// alone writes and decodes it, so that the rest of the code has typed codes and may word them freely.
// None of the text here can ever change: that would change what an old snapshot means.

import type { Finding } from './finding';
import type { Pin } from './release';

/** Values that a rule must tell from others of the same role. */
const VALUE_SITES = {
  /** An entry of kubeadm's `SupportedEtcdVersion`. */
  'kubeadm-map': 'kubeadm map',
  /** The server that a project takes from the kubeadm of the Kubernetes that it pins. */
  'from-kubeadm': 'default of kubeadm',
  /** etcd's version in Kubernetes' build/dependencies.yaml, and the files that it lists. */
  'declared-version': 'declared version',
  'listed-files': 'refPaths',
} as const;

/** Facts that are no version of their own. They are stored with the role `link`. */
const LINK_SITES = {
  /** The flags that kubeadm, or another installer, passes and that etcd 3.7 refuses. */
  'kubeadm-old-flags': 'kubeadm flags that etcd 3.7 refuses',
  'old-flags': 'flags that etcd 3.7 refuses',
  /** The flags of etcd 3.6 that an installer passes and that an older etcd refuses. */
  'new-flags': 'flags that etcd 3.5 refuses',
  'accepted-versions': 'etcd versions that can be set',
  /** A line that needs `SHELL`, or a platform, of the image which its file pins. */
  'image-need': 'need of the image',
} as const;

/** The site under which a reader stores a pin of each purpose. */
export const SITE_FOR = { ...VALUE_SITES, ...LINK_SITES };

export const SHELL = '/bin/sh';

export type PinPurpose =
  | keyof typeof SITE_FOR
  /** Any other version, of which the pin's role says all. */
  | 'value'
  /** A step on the way to the server, such as a chart's tag or an image's registry. */
  | 'step'
  /** A repeat of a server's version, which a bump replaces. */
  | 'copy'
  /** Work to do by hand when a server's version changes. Its note says what. */
  | 'instruction';

const bySite = (sites: Partial<typeof SITE_FOR>): Map<string, PinPurpose> =>
  new Map(Object.entries(sites).map(([purpose, site]) => [site, purpose as PinPurpose]));

const [VALUE_PURPOSES, LINK_PURPOSES] = [bySite(VALUE_SITES), bySite(LINK_SITES)];

export function purposeOf({ site, role, version, note }: Pin): PinPurpose {
  if (role !== 'link') return VALUE_PURPOSES.get(site) ?? 'value';
  const named = LINK_PURPOSES.get(site);
  if (named) return named;
  if (version === null) return 'step';
  return note === null ? 'copy' : 'instruction';
}

/** The site of a module that go.mod replaces with a fork. */
export const siteOfFork = (site: string, fork: string): string => `${site} (fork ${fork})`;

export const isOfFork = ({ site }: Pin): boolean => site.includes(' (fork ');

/** Whether kubeadm's map has no key for the release's minor, so that this entry is the nearest. */
export const isNearestEntry = (pin: Pin): pin is Pin & { note: string } =>
  purposeOf(pin) === 'kubeadm-map' && pin.note !== null;

/** The note of a site that would follow the server if `refPaths` listed it. */
export const LEFT_BEHIND =
  "left behind on purpose: etcd's refPaths in build/dependencies.yaml do not list this file";

export const isLeftBehind = ({ note }: Pin): boolean => note === LEFT_BEHIND;

const MODULE_TEST = 'which compares the etcd modules with the binary.';

/** The note of a project's test that requires etcd's modules at the server's version. */
export const moduleTestNote = (test: string): string =>
  `Run ${test}, ${MODULE_TEST} It has to change if the modules cannot move to <version>, or if they were left behind before.`;

export const isModuleTest = ({ note }: Pin): boolean => note?.includes(MODULE_TEST) ?? false;

const EMPTY_LIST = 'none';

/** The value of a pin that holds flags or versions. */
export const storedList = (words: readonly string[]): string => words.join(' ') || EMPTY_LIST;

/** Null if the list could not be read. */
export function listIn({ raw, problem }: Pin): string[] | null {
  if (!raw || problem !== null) return null;
  return raw === EMPTY_LIST ? [] : raw.split(' ');
}

export type UnknownReason =
  /** The bundled data lacks the value, and nothing has tried to read it. */
  | 'not-bundled'
  /** The pin was read well, but names a Kubernetes release that the data lacks. */
  | 'kubernetes-missing'
  /** Its form is not known. The pin's `problem` says more, for people only. */
  | 'unreadable';

/** The problem of a `kubernetes-missing` pin. */
export const missingKubernetes = (version: string): string =>
  `Kubernetes v${version} is not in the bundled data`;

/** Null if the pin has its value, or if there is no pin. */
export function whyUnknown(pin: Pick<Pin, 'problem'> | undefined): UnknownReason | null {
  const problem = pin?.problem ?? null;
  if (problem === null) return null;
  if (problem === 'the bundled data does not have it') return 'not-bundled';
  return /^Kubernetes v\S+ is not in the bundled data$/.test(problem)
    ? 'kubernetes-missing'
    : 'unreadable';
}

/** What a finding is about, with a distribution's own client told apart from kube-apiserver's. */
export type Topic = Finding['about'] | 'apiserver-client';

const APISERVER = 'kube-apiserver';

export const topicOf = ({ about, subjects }: Pick<Finding, 'about' | 'subjects'>): Topic =>
  about === 'client' && subjects.includes(APISERVER) ? 'apiserver-client' : about;

/** The fields that a finding with this topic is stored with. */
export const storedTopic = (
  topic: Topic,
  subjects: readonly string[] = [],
): Pick<Finding, 'about' | 'subjects'> =>
  topic === 'apiserver-client'
    ? { about: 'client', subjects: [...subjects, APISERVER] }
    : { about: topic, subjects: [...subjects] };

/** A move of one pin, in the title of a `pin-changed` event. */
export const storedMove = (from: string, to: string): string => `${from} → ${to}`;

/** The values that a `pin-changed` event moved its pins to. */
export const movedTo = ({ title }: { title: string }): string[] =>
  [...title.matchAll(/→ ([^\s,]+)/g)].flatMap(([, value]) => value ?? []);

/** Whether a distribution has this finding from its Kubernetes release, and not from a pin of its own. */
export const isOfApiserver = (finding: Pick<Finding, 'about' | 'subjects'>): boolean =>
  topicOf(finding) === 'apiserver-client';

/** A finding's topic in words. */
export const roleName = (finding: Pick<Finding, 'about' | 'subjects'>): string =>
  isOfApiserver(finding) ? "kube-apiserver's client" : finding.about;

/**
 * Stands among a pull request's labels where `cncf-cla: yes` is missing. Older snapshots kept no such
 * label, so its absence from them says nothing.
 */
export const LACKS_CLA = '(lacks cncf-cla: yes)';
