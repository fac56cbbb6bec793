import { unique } from '@/lib/domain/collections';
import { explainsUnknown, PIN_NOT_BUNDLED, type Finding } from '@/lib/domain/finding';
import { roleName } from '@/lib/domain/stored-codes';
import { imageRepository } from '@/lib/domain/image-reference';
import { INSTALLERS, kubeadmFields } from '@/lib/domain/installers';
import { ownImage } from '@/lib/domain/own-images';
import { serverPins } from '@/lib/domain/pins';
import { isOlder, minorOf, shiftMinor } from '@/lib/domain/version';
import { listed } from '@/lib/domain/wording';
import { bestPatch } from '@/lib/rules/better-versions';
import type { FactIndex } from '@/lib/rules/fact-index';
import {
  etcdOf,
  imageOf,
  isApart,
  isBehindRelease,
  judgeCluster,
  pinOf,
  type Cluster,
} from '@/lib/rules/plan/cluster';
import type { Explained } from '@/lib/rules/plan/explain';
import type { Preparation } from '@/lib/rules/plan/preparations';
import { isRollback, removesSetting, settableIn, type Step } from '@/lib/rules/plan/step';
import { affectsVerdict, isKnownBad } from '@/lib/rules/verdict';

type Sentence = string | false | null | undefined;

/** A step in words. Backticks in the details mark what is typed. */
export interface StepWords {
  /** An instruction that can be a clause of a longer sentence. */
  title: string;
  details: Sentence[];
}

const quotedLabels = (findings: readonly Finding[]): string =>
  listed(unique(findings.map(({ label }) => `“${label}”`)));

const addsSetting = ({ from, to }: Step): boolean => to.isSet && !from.isSet;

/** An upgrade that gives up a set etcd for another, the release's own. */
const switchesToPin = (step: Step): boolean =>
  removesSetting(step) &&
  etcdOf(step.to) !== etcdOf(step.from) &&
  etcdOf(step.to) === pinOf(step.to)?.version;

/** kubeadm's usual registry is not known to have this etcd, so the plan names etcd's own image. */
const leavesRegistry = (index: FactIndex, cluster: Cluster): boolean =>
  cluster.installer === 'kubeadm' &&
  cluster.image === null &&
  imageOf(index, cluster) === ownImage(cluster.etcd ?? '0.0.0');

/** One change of etcd that is advised outside a plan's steps. It says how, if a tag alone will not do. */
export function patchClause(index: FactIndex, patch: Step, when: string): string {
  const fields =
    leavesRegistry(index, patch.to) &&
    kubeadmFields({ version: etcdOf(patch.to) ?? '', image: imageOf(index, patch.to) });
  return `${titleOf(index, patch)} ${when}${fields ? `, with ${fields}` : ''}`;
}

/** In RKE2 and its like, the release's name already says which Kubernetes it is. */
export const movesKubernetes = ({ from, to }: Step): boolean =>
  from.release !== null &&
  to.kubernetes !== from.kubernetes &&
  !!INSTALLERS[to.installer].moveKubernetes;

export function titleOf(index: FactIndex, step: Step, pace = ''): string {
  const { action, from, to } = step;
  const etcd = etcdOf(to) ?? '';
  if (action === 'downgrade-etcd') return `downgrade etcd to ${etcd}`;
  if (action === 'set-etcd') {
    if (removesSetting(step)) return `remove your etcd setting, to get etcd ${etcd}`;
    return isApart(to) ? `move to etcd ${etcd}` : `set etcd ${etcd}`;
  }
  const name = from.release ? '' : `${INSTALLERS[to.installer].name} `;
  const targets = [
    ...(to.release && to.release !== from.release ? [name + to.release.ref] : []),
    ...(movesKubernetes(step) || to.release === from.release
      ? [`Kubernetes ${to.kubernetes ?? ''}`]
      : []),
  ];
  const stays =
    from.release &&
    to.kubernetes &&
    !movesKubernetes(step) &&
    INSTALLERS[to.installer].moveKubernetes;
  const staying = stays ? ` still on Kubernetes ${to.kubernetes ?? ''}` : '';
  const setting = removesSetting(step)
    ? switchesToPin(step)
      ? ` and switch to its etcd ${etcd}`
      : ' with your etcd setting removed'
    : addsSetting(step)
      ? ` with etcd set to ${etcd}`
      : '';
  return `${isRollback(index, step) ? 'roll back' : 'upgrade'}${pace} to ${listed(targets)}${staying}${setting}`;
}

/** What a user cannot set in this release, and what would let them. Empty if anything can be set. */
export function limitSentence(index: FactIndex, cluster: Cluster, wanted?: string): string {
  const { name, setting } = INSTALLERS[cluster.installer];
  const settable = settableIn(cluster);
  if (settable === 'any' || settable.includes(wanted ?? '')) return '';
  const project = index.project(cluster.release?.project ?? '')?.name ?? name;
  const release = [project, cluster.release?.ref].filter(Boolean).join(' ');
  if (cluster.installer === 'vendor')
    return 'The vendor chooses its etcd, so ask for a release with a better one.';
  if (!setting) return `${project} has etcd built in, so only another release changes it.`;
  if (setting.since)
    return `${project} has a setting for etcd's version only from ${setting.since}.`;
  if (setting.unlisted === 'needs-checksum')
    return `${release} has no checksum for ${wanted ? `etcd ${wanted}` : 'a better etcd'}. To run it anyway, set \`etcd_binary_checksum\` from that etcd release's SHA256SUMS beside \`etcd_version\`.`;
  const own =
    settable.length > 0
      ? `runs only etcd ${listed(settable)}`
      : 'runs only the etcd versions that it bundles';
  return `${release} ${own}, so a newer one takes a later ${project}.`;
}

function howTo(index: FactIndex, step: Step): Sentence[] {
  const { action, from, to } = step;
  const { setting, moveKubernetes } = INSTALLERS[to.installer];
  const version = etcdOf(to) ?? '';
  const isChanged = version !== etcdOf(from);
  const image = imageOf(index, to);
  const spelled = pinOf(to)?.raw?.startsWith('v') ? `v${version}` : version;
  const set = setting?.set({ version, spelled, image });
  const apply = setting?.apply(to.release?.line, action === 'upgrade' && isRollback(index, step));
  const snapshot = isChanged && 'Take a snapshot of etcd first.';
  if (action === 'upgrade') {
    const edit = removesSetting(step) ? setting?.remove : addsSetting(step) && set;
    const isOwnEtcdReplaced =
      isChanged && !from.isSet && !isApart(from) && etcdOf(from) !== pinOf(from)?.version;
    return [
      (setting?.appliesByHand ?? minorOf(version) !== minorOf(etcdOf(from) ?? version)) && snapshot,
      edit && `${edit} Do that just before the upgrade.`,
      isOwnEtcdReplaced &&
        setting?.remove &&
        `A setting of yours would keep ${etcdOf(from) ?? ''} in place. ${setting.remove}`,
      movesKubernetes(step) && moveKubernetes,
      setting?.appliesByHand && (isChanged || !setting.since) && apply,
    ];
  }
  const repositories = [imageOf(index, from), image].map((each) => each && imageRepository(each));
  const changesRegistry =
    from.isSet && !repositories.includes(null) && unique(repositories).length > 1;
  return [
    snapshot,
    action === 'downgrade-etcd' &&
      (minorOf(version) === '3.4'
        ? "Follow etcd's guide to downgrading from 3.5, which starts each member with `--next-cluster-version-compatible`."
        : `Run \`etcdctl downgrade enable ${minorOf(version)}\` with your etcd's endpoint and certificates, and wait until every member's storage version is ${minorOf(version)}.`),
    (removesSetting(step) || changesRegistry) && setting?.remove,
    !removesSetting(step) &&
      leavesRegistry(index, to) &&
      `This step uses etcd's own image, as the data does not show ${version} on registry.k8s.io.`,
    !removesSetting(step) && set,
    isChanged && apply,
  ];
}

/** Empty unless a setting holds etcd on an older minor than the release's. */
export const behindSentence = (cluster: Cluster): string =>
  cluster.isSet && isBehindRelease(cluster)
    ? `${cluster.release?.ref ?? ''} pins etcd ${minorOf(pinOf(cluster)?.version ?? '0')}, so something holds ${cluster.etcd ?? ''} in place, and a later release may not start it.`
    : '';

/** What a stop before the next etcd minor leaves open, if it is not on the best patch of its own. */
function stopSentence(index: FactIndex, { to }: Step): Sentence {
  const etcd = etcdOf(to) ?? '';
  const { state, findings } = judgeCluster(index, to);
  const best = bestPatch(index, state, 'server', etcd);
  const open = findings.filter(
    (each) =>
      affectsVerdict(each) &&
      each.about === 'server' &&
      each.fixedIn &&
      !isOlder(best, each.fixedIn),
  );
  if (open.length === 0 || settableIn(to) !== 'any') return null;
  return `It is only a stop on the way, and still has ${quotedLabels(open)}, which ${best} fixes.`;
}

interface Telling {
  /** Whether to name the known-bad rule that a step avoids. */
  namesRule: boolean;
  /** Said last, so that its settings are not taken for the step's own. */
  aside: Sentence;
}

function reasons(
  index: FactIndex,
  { step, clears, avoids, next }: Explained,
  { namesRule }: Telling,
): Sentence[] {
  const { action, from, to } = step;
  const [before, after] = [etcdOf(from) ?? '', etcdOf(to) ?? ''];
  const pin = next?.action === 'upgrade' && next.to.isSet && pinOf(next.to)?.version;
  const isPlain = action === 'upgrade' && before === after;
  const worst = clears.some(isKnownBad) ? clears.filter(isKnownBad) : clears;
  const rest = clears.length - 1;
  const [rule] = avoids;
  const named = rule && (namesRule || !isKnownBad(rule)) ? ` (${quotedLabels([rule])})` : '';
  return [
    action === 'upgrade' &&
      !addsSetting(step) &&
      (isPlain
        ? `etcd stays at ${after}.`
        : switchesToPin(step)
          ? `Your setting would keep ${before} in place.`
          : `It brings etcd ${after}.`),
    worst[0] && `That clears ${quotedLabels([worst[0]])}${rest > 0 ? ` and ${rest} more` : ''}.`,
    rule &&
      `Going to etcd ${shiftMinor(before, 1)} straight from ${before} ${isKnownBad(rule) ? 'is known-bad' : 'has a caution'}${named}; ${after} avoids that.`,
    rule && action === 'set-etcd' && stopSentence(index, step),
    action === 'set-etcd' && minorOf(before) !== minorOf(after) && behindSentence(from),
    addsSetting(step) &&
      clears.length + avoids.length === 0 &&
      pin &&
      `Without it, ${next.to.release?.ref ?? ''} would bring etcd ${pin}.`,
  ];
}

function hazards(index: FactIndex, { step, findings }: Explained): Sentence[] {
  const faults = findings.filter(
    (each) => isKnownBad(each) && (step.action === 'upgrade' || each.about === 'server'),
  );
  const bad = unique(faults.map((each) => `${roleName(each)} ${each.version ?? ''}`));
  const cautions = findings.filter((each) => each.about === 'upgrade' && affectsVerdict(each));
  return [
    bad.length > 0 &&
      `Do not stay here: the ${listed(bad)} ${bad.length > 1 ? 'are' : 'is'} known-bad, and no way avoids that.`,
    ...cautions.flatMap(({ label, fixedIn }) => [
      `Caution: ${label}.`,
      fixedIn && limitSentence(index, step.from, fixedIn),
    ]),
    ...findings
      .filter((each) => explainsUnknown(each) && each.id !== PIN_NOT_BUNDLED)
      .map(({ message }) => message),
    step.from.isSet &&
      step.to.isSet &&
      step.action === 'upgrade' &&
      !!INSTALLERS[step.to.installer].setting?.since &&
      settableIn(step.to) !== 'any' &&
      `${limitSentence(index, step.to)} Check afterwards that your own change still holds.`,
  ];
}

export const stepWords = (index: FactIndex, explained: Explained, telling: Telling): StepWords => ({
  title: titleOf(index, explained.step),
  details: [
    ...reasons(index, explained, telling),
    ...hazards(index, explained),
    ...howTo(index, explained.step),
    telling.aside,
  ],
});

/** When to take out a setting that a plan leaves in place. */
export function settingLeftSentence(index: FactIndex, end: Cluster): string {
  const { release, etcd } = end;
  if (!end.isSet || etcd === null) return '';
  const line =
    release &&
    index
      .lines(release.project)
      .filter(({ name, stable }) => stable.length > 0 && isOlder(release.line, name))
      .find(({ newest }) =>
        serverPins(newest).every(({ version }) => version && !isOlder(version, etcd)),
      );
  const when = line
    ? `as you upgrade to ${line.newest.ref}`
    : `when a release pins ${etcd} or a later etcd`;
  return leavesRegistry(index, end)
    ? `Later upgrades keep both settings, so remove them ${when}.`
    : `Later upgrades keep your setting, so remove it ${when}.`;
}

export function preparationWords(index: FactIndex, preparation: Preparation): StepWords {
  switch (preparation.kind) {
    case 'condition': {
      const advisory = index.advisory(preparation.note.id);
      return {
        title: `check that this does not apply to you: “${preparation.note.label}”`,
        details: [
          advisory?.condition && `When it applies: ${advisory.condition}`,
          advisory?.summary,
        ],
      };
    }
    case 'image': {
      const lost = preparation.losses.flatMap(({ id, subjects }) =>
        id === 'shell-lost' ? '/bin/sh' : subjects,
      );
      return {
        title: `check that the ${preparation.etcd ?? 'next'} image suits your nodes and pods`,
        details: [
          `It lacks ${listed(unique(lost))}. Change any pod, probe or node that needs ${lost.length > 1 ? 'one of them' : 'it'}.`,
        ],
      };
    }
    case 'flags':
      return {
        title: `remove the flags that etcd ${preparation.minor} refuses`,
        details: [
          `It does not start with ${listed(
            preparation.flags.map((flag) => `\`${flag}\``),
            'or',
          )}. Remove or replace each that you set yourself.`,
        ],
      };
    case 'client':
      return {
        title: `move the client to ${preparation.to}`,
        details: [
          `The client, ${preparation.from}, is compiled in, so that takes a new build of the program.`,
        ],
      };
    case 'apiserver':
      return {
        title: `move Kubernetes to ${preparation.kubernetes} or a later patch`,
        details: [
          `kube-apiserver's client, ${preparation.client}, is known-bad, and only another Kubernetes release changes it.`,
        ],
      };
  }
}
