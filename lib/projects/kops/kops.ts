import { groupBy } from '@/lib/domain/collections';
import { parseEtcdVersion } from '@/lib/domain/etcd-version';
import { imageTag } from '@/lib/domain/image-reference';
import type { Pin } from '@/lib/domain/release';
import { isOlder, minorsBetween, shiftMinor } from '@/lib/domain/version';
import { byHand, companionSite, mentions, type Companion } from '@/lib/projects/extract/companions';
import type { ProjectDefinition } from '@/lib/projects/extract/definition';
import { etcdPin, kubernetesPin, SHIPPED_SERVER } from '@/lib/projects/extract/pin-from';
import { goConstant, probe } from '@/lib/projects/extract/probe';
import type { Site } from '@/lib/projects/extract/site';
import type { Located, Tree } from '@/lib/projects/extract/tree';
import { readDefaulting } from '@/lib/projects/formats/go-choice';
import { goFile } from '@/lib/projects/formats/go-file';
import { parseGoExpression } from '@/lib/projects/formats/go-syntax';
import { found, unreadable } from '@/lib/projects/formats/text';
import { distributionRefs } from '@/lib/projects/distribution';
import { bundledVersions, DEFAULTS, listedVersions, MANAGER, OPTIONS } from './bundled-versions';

const CONDITION =
  /^\w+\.(?:IsKubernetes|ControlPlaneKubernetesVersion\(\)\.Is)(GTE|LT)\("(1\.\d{1,3})(?:\.0)?"\)$/;

/** Each default, keyed by the condition on Kubernetes under which kOps picks it. */
const defaults = probe(DEFAULTS, 'the default etcd version', (text) => {
  const file = goFile(text);
  const choice = readDefaulting(text, 'Version');
  if (!choice) return [];
  const { arms, offset } = choice;
  if (arms.length === 0 || arms.some(({ condition }) => condition && !CONDITION.test(condition))) {
    return [unreadable('', file.lineAt(offset), 'the default is chosen in an unknown way')];
  }
  return arms.map((arm) =>
    file.stringValue(parseGoExpression(arm.source, arm.offset), arm.source, arm.condition),
  );
});

/** Each image is a whole reference, or a prefix that a version constant completes. */
const images = probe(OPTIONS, 'the etcd images', (text) => {
  const file = goFile(text);
  const literals = file.code.matchAll(/"([\w./-]{1,200}\/etcd:[\w.-]{0,128})"( \+ )?/g);
  return [...literals].map((match) =>
    found(match[1] ?? '', file.lineAt(match.index), match[2] ? 'prefix' : null),
  );
});

const oldestKubernetes = goConstant(
  'upup/pkg/fi/cloudup/apply_cluster.go',
  'OldestSupportedKubernetesVersion',
);

const oldestPin = (tree: Tree): Pin =>
  kubernetesPin(tree.required(oldestKubernetes), 'oldest accepted Kubernetes');

/** The Kubernetes minors from kOps's own down to the oldest that it accepts. */
function acceptedMinors(tree: Tree): string[] {
  const span = minorsBetween(oldestPin(tree).version ?? tree.line, tree.line);
  return Array.from({ length: Math.max(span, 0) + 1 }, (_, back) => shiftMinor(tree.line, -back));
}

function holds({ key }: Located, minor: string): boolean {
  const [, comparison, bound] = CONDITION.exec(key ?? '') ?? [];
  return bound === undefined || isOlder(minor, bound) === (comparison === 'LT');
}

const imageFor = (tree: Tree, version: string): string | null =>
  tree
    .all(images)
    .map(({ key, text }) => (key === 'prefix' ? text + version : text))
    .find((image) => parseEtcdVersion(imageTag(image) ?? '') === version) ?? null;

const servers: Site = {
  probes: [defaults, images, oldestKubernetes],
  pins(tree) {
    const arms = tree.all(defaults);
    const missing = tree.missing(defaults);
    const armFor = (minor: string): Located => arms.find((arm) => holds(arm, minor)) ?? missing;
    const pins = [...groupBy(acceptedMinors(tree), armFor)].map(([arm, minors]) =>
      etcdPin(tree, arm, {
        ...SHIPPED_SERVER,
        site: 'default etcd',
        kubernetes: minors.toReversed(),
        image: imageFor(tree, arm.text),
      }),
    );
    return [...pins, oldestPin(tree)];
  },
};

/** Before 1.27 the etcd binaries came inside this image, which is not the later `-slim` one. */
const bundlingManager = mentions(`${MANAGER}/model.go`, '/etcd-manager:', /etcd-manager:(\S+)/);

function versionListStep(tree: Tree, { version, image }: Pin): Companion[] {
  const listed = tree.all(listedVersions);
  const entry = listed.find(({ key, text }) => key === null && text === version);
  if (!entry) return [];
  const add = `Add <version> to the supported versions${image ? ', with its image' : ''}`;
  const relink = `, and make ${entry.text} and every symlink to it a symlink to <version>`;
  return [byHand(entry, `${add}${listed.some(({ key }) => key === 'symlink') ? relink : ''}.`)];
}

const companions = companionSite(servers, [listedVersions, bundlingManager], (tree, pin) => [
  ...versionListStep(tree, pin),
  ...tree
    .all(bundlingManager)
    .map((image) => byHand(image, 'Move to an etcd-manager image that holds etcd <version>.')),
  ...[`${MANAGER}/tests`, 'tests/integration'].map((folder) =>
    byHand(folder, 'Regenerate the golden files with hack/update-expected.sh.'),
  ),
]);

export const kops: ProjectDefinition = {
  id: 'kops',
  name: 'kOps',
  repository: 'github.com/kubernetes/kops',
  packaging: 'image',
  clientIsApiserver: false,
  refs: distributionRefs({ defaultBranches: ['master', 'main'] }),
  sites: [servers, bundledVersions, companions],
  kubernetesVersions: acceptedMinors,
};
