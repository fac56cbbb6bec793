import { z } from 'zod';
import { UserError } from '@/lib/domain/errors';
import type { Project } from '@/lib/domain/facts';
import { INSTALLERS, type InstallerId } from '@/lib/domain/installers';
import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { serverPins } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import { isOlder, minorOf, minorsBetween, newestVersion, shiftMinor } from '@/lib/domain/version';
import { listed, sentences } from '@/lib/domain/wording';
import type { FactIndex } from '@/lib/rules/fact-index';
import {
  clusterOf,
  etcdOf,
  installerNamed,
  installerOf,
  isApart,
  isBehindRelease,
  minorsOffered,
  type Cluster,
} from '@/lib/rules/plan/cluster';
import { settableIn, type Goal } from '@/lib/rules/plan/step';
import { quoted } from '@/lib/answers/context';
import { serverIn } from '@/lib/answers/arguments/image';
import { flagSchema, isFlagOn, projectParameter } from '@/lib/answers/query';
import { limitSentence } from '@/lib/answers/shared/plan/step-words';
import {
  etcdMinorIn,
  etcdSpellingsIn,
  etcdSuggestions,
  etcdVersionIn,
} from '@/lib/answers/arguments/etcd-version';
import { kubernetesVersionIn, releaseIn } from '@/lib/answers/arguments/release';

const END = 'A release, a line for its newest release, or an etcd version';

export const upgradeQuerySchema = z.object({
  project: projectParameter,
  from: z.string().describe(`Where the move starts. ${END}`),
  to: z
    .string()
    .describe(
      `Where it ends. ${END}. An etcd minor is its newest patch. For a rollback, it is the older one`,
    ),
  etcd: z
    .string()
    .optional()
    .describe('The etcd that the cluster runs now, if it is not the pinned one'),
  override: flagSchema.describe(
    "That etcd is set in the installer's config, so it stays until it is removed",
  ),
  external: flagSchema.describe('That etcd is managed apart, so no release changes it'),
  toEtcd: z.string().optional().describe('The etcd to end on, between two releases'),
  kubernetes: z.string().optional().describe('The Kubernetes version that the cluster runs'),
  toKubernetes: z
    .string()
    .optional()
    .describe(
      'The Kubernetes minor to end on, if that changes too. `from` and `to` may then be one release',
    ),
  etcdAuth: flagSchema.describe("The cluster uses etcd's own auth"),
});
export type UpgradeQuery = z.infer<typeof upgradeQuerySchema>;

/** A cluster, and where its owner wants it. */
export interface Question {
  from: Cluster;
  goal: Goal & Pick<Cluster, 'image'>;
}

/** A project of one's own may number its releases 3.x too, and then those come first. */
function namesEtcd(index: FactIndex, project: Project, text: string): boolean {
  const minor = etcdMinorIn(index, text);
  return minor !== null && !isOlder(minor, '3.0') && !index.line(project.id, minor);
}

/** With no release there is no list of versions to keep to, so only an installer without one is named. */
function installerWithoutRelease(project: Project, query: UpgradeQuery): InstallerId {
  if (project.id === DEFAULT_PROJECT)
    return isFlagOn(query.external) ? 'external' : isFlagOn(query.override) ? 'kubeadm' : 'unknown';
  const own = installerNamed(project.id);
  return own && settableIn(clusterOf({ installer: own })) === 'any' ? own : 'other';
}

function betweenEtcdVersions(index: FactIndex, project: Project, query: UpgradeQuery): Question {
  const extra = (['etcd', 'toEtcd', 'toKubernetes'] as const).find(
    (name) => query[name] !== undefined,
  );
  if (extra) throw new UserError(`${extra}: leave it out, since from and to are etcd versions.`);
  const isMinor = etcdSpellingsIn(index, query.to).length === 0;
  const to = serverIn(index, (isMinor && etcdSuggestions(index, query.to)[0]) || query.to, 'to');
  const { server, image = null } = serverIn(index, query.from, 'from');
  if (server === to.server && image === (to.image ?? null))
    throw new UserError(`from and to are both ${server}.`);
  const kubernetes = query.kubernetes ? kubernetesVersionIn(query.kubernetes, 'kubernetes') : null;
  const installer = installerWithoutRelease(project, query);
  return {
    from: clusterOf({
      installer,
      kubernetes,
      etcd: server,
      image,
      isSet: isFlagOn(query.override),
      etcdAuth: project.etcdAuth || isFlagOn(query.etcdAuth),
    }),
    goal: { release: null, kubernetes, etcd: to.server, image: to.image ?? null },
  };
}

function minorIn(
  project: Project,
  release: Release,
  text: string,
  field: string,
  hint = '',
): string {
  const minor = minorOf(kubernetesVersionIn(text, field));
  const offered = minorsOffered(release);
  if (!offered || offered.includes(minor)) return minor;
  throw new UserError(
    `${field}: ${project.name} ${release.ref} does not offer Kubernetes ${minor}. It offers ${listed(offered)}.${hint}`,
  );
}

/** A distribution numbers its lines as it likes. Kubernetes has every minor, and none may be skipped. */
function checkNoneSkipped(index: FactIndex, from: Release, to: Release): void {
  const span = from.project === DEFAULT_PROJECT ? minorsBetween(from.line, to.line) : 0;
  const absent = Array.from({ length: Math.abs(span) }, (_, step) =>
    shiftMinor(from.line, step * Math.sign(span)),
  ).find((line) => !index.line(from.project, line));
  if (absent)
    throw new UserError(
      `The data has no ${absent} release, and an upgrade cannot skip that minor.`,
    );
}

function checkSettable(index: FactIndex, cluster: Cluster, field: string): void {
  const { setting } = INSTALLERS[cluster.installer];
  const settable = settableIn(cluster);
  const etcd = cluster.etcd ?? '';
  if (
    setting &&
    (setting.unlisted !== 'refused' || settable.length === 0 || settable.includes(etcd))
  )
    return;
  throw new UserError(
    sentences(
      `${field}: etcd ${etcd} cannot be set.`,
      limitSentence(index, cluster, etcd),
      !setting && 'If its etcd runs apart, say "external".',
    ),
  );
}

function betweenReleases(index: FactIndex, project: Project, query: UpgradeQuery): Question {
  const etcdIn = (field: 'etcd' | 'toEtcd'): string | null =>
    query[field] === undefined ? null : etcdVersionIn(index, query[field], field);
  const [etcd, toEtcd] = [etcdIn('etcd'), etcdIn('toEtcd')];
  const owned = (['external', 'override'] as const).find((name) => isFlagOn(query[name]));
  if (owned && etcd === null)
    throw new UserError(`${owned}: give the version of that etcd too, as "etcd".`);
  if (query.toKubernetes && !query.kubernetes)
    throw new UserError(
      'toKubernetes: give the version that the cluster runs now too, as "kubernetes".',
    );
  const [start, end] = [releaseIn(index, project, query.from), releaseIn(index, project, query.to)];
  checkNoneSkipped(index, start, end);
  const toKubernetes = query.toKubernetes ?? query.kubernetes;
  const from = clusterOf({
    installer: owned === 'external' ? 'external' : installerOf(index, start),
    release: start,
    kubernetes: query.kubernetes ? minorIn(project, start, query.kubernetes, 'kubernetes') : null,
    etcd,
    isSet: owned === 'override',
    etcdAuth: isFlagOn(query.etcdAuth),
  });
  if (from.isSet) checkSettable(index, from, 'override');
  else from.isSet = !isApart(from) && settableIn(from).length > 0 && isBehindRelease(from);
  const hint = query.toKubernetes ? '' : ' To move Kubernetes too, give one as "toKubernetes".';
  const kubernetes = toKubernetes
    ? minorIn(project, end, toKubernetes, query.toKubernetes ? 'toKubernetes' : 'kubernetes', hint)
    : null;
  if (start === end && kubernetes === from.kubernetes && (toEtcd ?? etcdOf(from)) === etcdOf(from))
    throw new UserError(`from and to are both ${start.ref}.`);
  return { from, goal: { release: end, kubernetes, etcd: toEtcd, image: null } };
}

/** What a query asks, or an error that says what is wrong with it. */
export function questionIn(index: FactIndex, project: Project, query: UpgradeQuery): Question {
  if (isFlagOn(query.external) && isFlagOn(query.override))
    throw new UserError('Give external or override, not both: no installer sets an external etcd.');
  const [isEtcd, isEtcdToo] = [query.from, query.to].map((text) => namesEtcd(index, project, text));
  if (isEtcd === isEtcdToo)
    return (isEtcd ? betweenEtcdVersions : betweenReleases)(index, project, query);
  const [etcd, other] = isEtcd ? [query.from, query.to] : [query.to, query.from];
  const release = releaseIn(index, project, other);
  throw new UserError(
    `${quoted(etcd)} is an etcd version and ${release.ref} is a ${project.name} release. Give two releases or two etcd versions; with two releases, "etcd" says which etcd you run now.`,
  );
}

/** The newest Kubernetes minor that gets a release's default etcd, or else one of the cluster's own etcd minor. */
function defaultMinor(release: Release, etcd: string | null): string | null {
  const pins = serverPins(release);
  const alike = pins.find(({ version }) => etcd && version && minorOf(version) === minorOf(etcd));
  const chosenFor = (alike ?? pins[0])?.kubernetes ?? [];
  return newestVersion(chosenFor.length > 0 ? chosenFor : (minorsOffered(release) ?? []));
}

/**
 * A plan is for one cluster. If no Kubernetes minor was named, and etcd depends on it or it has to move, the
 * plan starts from the first release's default.
 */
export function withKubernetesChosen(index: FactIndex, question: Question): Question {
  const { from, goal } = question;
  if (!from.release || !goal.release || from.kubernetes !== null) return question;
  if (!INSTALLERS[from.installer].moveKubernetes) return question;
  const [first = '0', last = '0'] = [from.release.line, goal.release.line].sort((a, b) =>
    isOlder(a, b) ? -1 : 1,
  );
  const depends = index
    .lines(from.release.project)
    .filter(({ name }) => !isOlder(name, first) && !isOlder(last, name))
    .some(
      ({ newest }) =>
        serverPins(newest).filter(({ kubernetes }) => kubernetes.length > 0).length > 1,
    );
  const [start, end] = [defaultMinor(from.release, from.etcd), defaultMinor(goal.release, null)];
  const offered = minorsOffered(goal.release) ?? [];
  if (!start || !end || (!depends && offered.includes(start))) return question;
  const nearest = offered.find((minor) => !isOlder(minor, start)) ?? end;
  // Within a line, nobody expects Kubernetes to move.
  const kubernetes = depends && from.release.line !== goal.release.line ? end : nearest;
  return { from: { ...from, kubernetes: start }, goal: { ...goal, kubernetes } };
}
