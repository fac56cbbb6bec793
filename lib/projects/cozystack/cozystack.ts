import { imageRepository } from '@/lib/domain/image-reference';
import type { Pin } from '@/lib/domain/release';
import {
  byHand,
  companionSite,
  copiesOf,
  mentions,
  type Companion,
} from '@/lib/projects/extract/companions';
import type { ProjectDefinition, Upstream } from '@/lib/projects/extract/definition';
import {
  cleanText,
  etcdPin,
  kubernetesPin,
  linkPin,
  refused,
  SHIPPED_SERVER,
} from '@/lib/projects/extract/pin-from';
import { goConstant, probe, yamlValue, type Probe } from '@/lib/projects/extract/probe';
import { clientSite, GO_MOD_CLIENT, type Site } from '@/lib/projects/extract/site';
import type { Located, Tree } from '@/lib/projects/extract/tree';
import { goFile } from '@/lib/projects/formats/go-file';
import { etcdContainerImages, readTemplateFields } from '@/lib/projects/formats/manifest-template';
import { found } from '@/lib/projects/formats/text';
import { readYamlEntries } from '@/lib/projects/formats/yaml';
import { distributionRefs } from '@/lib/projects/distribution';

const CHART = 'packages/extra/etcd';
const CLUSTER = `${CHART}/templates/etcd-cluster.yaml`;
const OPERATOR = 'packages/system/etcd-operator';
const KAMAJI = 'packages/system/kamaji-etcd/charts/kamaji-etcd';
const TENANT = 'packages/apps/kubernetes';

const field = (file: string, kind: string, path: string): Probe =>
  probe(file, `${path} of the ${kind}`, (text) =>
    readTemplateFields(text).flatMap((each) =>
      each.kind === kind && each.path === path ? each.value : [],
    ),
  );

const cluster = field(CLUSTER, 'EtcdCluster', 'kind');
const clusterVersion = field(CLUSTER, 'EtcdCluster', 'spec.version');
const imageOverride = probe(CLUSTER, 'the etcd container', (text) =>
  etcdContainerImages(readTemplateFields(text).filter(({ kind }) => kind === 'EtcdCluster')),
);
const chartVersion = yamlValue(`${CHART}/values.yaml`, 'version');
const operatorTag = yamlValue(
  [`${OPERATOR}/charts/etcd-operator/Chart.yaml`, `${OPERATOR}/Chart.yaml`],
  'appVersion',
);
const kamajiVersion = yamlValue(`${KAMAJI}/Chart.yaml`, 'appVersion');
const kamajiRepository = yamlValue(`${KAMAJI}/values.yaml`, 'image.repository');

const TYPES = 'api/v1alpha1/etcdcluster_types.go';

/** Before v0.5.0 the operator has a whole default image. From then on it has only a repository. */
const operator: Upstream = {
  repository: 'github.com/cozystack/etcd-operator',
  probes: [
    goConstant('controllers/helpers.go', 'EtcdImage'),
    goConstant(TYPES, 'DefaultEtcdImage'),
    goConstant(TYPES, 'defaultEtcdImage'),
    probe('internal/controller/etcdcluster_controller.go', 'Image', (text) => {
      const file = goFile(text);
      const image = file.field('Image');
      return image?.kind === 'string' ? [found(image.value, file.lineAt(image.offset))] : [];
    }),
  ],
};

const TENANT_ETCD = { ...SHIPPED_SERVER, site: 'tenant etcd' };

function versionedServer(tree: Tree, version: Located, repository: string | null): Pin {
  const image = repository && `${repository}:v${version.text.replace(/^v/, '')}`;
  return etcdPin(tree, version, { ...TENANT_ETCD, image });
}

function operatedServer(tree: Tree): Pin[] {
  const tag = tree.required(operatorTag);
  const link = linkPin(tag, 'etcd-operator version');
  const inherited = tag.problem ? null : tree.knowledge.upstreamDefault(tag.text);

  const stated = tree.optional(clusterVersion);
  const fromValues =
    stated && /^\{\{-? *\.Values\.version *(?:\| *quote *)?-?\}\}$/.test(stated.text);
  const version = fromValues || !stated ? tree.optional(chartVersion) : stated;
  if (version ?? stated) {
    const repository = inherited?.role === 'link' ? inherited : null;
    const server = versionedServer(
      tree,
      version ?? tree.missing(chartVersion),
      repository?.raw ?? null,
    );
    return [server, ...(tag.problem ? [] : [link]), ...(repository ? [repository] : [])];
  }
  if (inherited?.role === 'server') return [inherited, link];
  const reason = inherited ? 'has no default version' : 'has not been read';
  return [refused({ ...link, ...TENANT_ETCD }, `etcd-operator ${tag.text} ${reason}`)];
}

const server: Site = {
  probes: [
    cluster,
    clusterVersion,
    imageOverride,
    chartVersion,
    operatorTag,
    kamajiVersion,
    kamajiRepository,
  ],
  pins(tree) {
    const override = tree.optional(imageOverride);
    if (override) return [etcdPin(tree, override, { ...TENANT_ETCD, site: 'image override' })];
    // The Kamaji chart stayed in the tree long after the operator took over.
    const kamaji = tree.optional(cluster) ? undefined : tree.optional(kamajiVersion);
    if (!kamaji) return operatedServer(tree);
    return [versionedServer(tree, kamaji, cleanText(tree.optional(kamajiRepository)))];
  },
};

const tenantVersions = probe(`${TENANT}/files/versions.yaml`, 'the versions', (text) =>
  readYamlEntries(text, []),
);
const controlPlaneVersion = field(
  `${TENANT}/templates/cluster.yaml`,
  'KamajiControlPlane',
  'spec.version',
);
const tenantAppVersion = yamlValue(`${TENANT}/Chart.yaml`, 'appVersion');

/** The chart's `appVersion` counts only while the control plane's template reads it. */
function tenantKubernetes(tree: Tree): Located[] {
  const offered = tree.all(tenantVersions);
  if (offered.length > 0) return offered;
  const stated = tree.required(controlPlaneVersion);
  return [stated.text.includes('.Chart.AppVersion') ? tree.required(tenantAppVersion) : stated];
}

const tenants: Site = {
  probes: [tenantVersions, controlPlaneVersion, tenantAppVersion],
  secondary: true,
  pins: (tree) => tenantKubernetes(tree).map((value) => kubernetesPin(value, 'tenant Kubernetes')),
};

const testedVersion = mentions(
  `${CHART}/tests/backup-values-compat_test.yaml`,
  'value: "3.',
  /value: "([\d.]{1,20})"/,
);

const GENERATED_FROM_VALUES = [
  `${CHART}/README.md`,
  `${CHART}/values.schema.json`,
  'packages/system/etcd-rd/cozyrds/etcd.yaml',
].map((path) => mentions(path, 'version', /[`"](version)[`"]/));

const chartTests = mentions(`${CHART}/Makefile`, 'helm unittest', /(helm unittest)/);
const renovateManagers = mentions('.github/renovate.json', 'enabledManagers', /(enabledManagers)/);

/** A new override is a pin that nothing tests or updates yet. */
const overrideSteps = (tree: Tree, image: string): Companion[] => [
  byHand(CLUSTER, `Give the etcd container in spec.podTemplate the image ${image}.`),
  ...tree
    .all(chartTests)
    .slice(0, 1)
    .map(() => byHand(`${CHART}/tests`, 'Add a test of that image.')),
  ...tree
    .all(renovateManagers)
    .map((place) => byHand(place, 'Add a custom manager, as the others cannot see that image.')),
];

const companions = companionSite(
  server,
  [testedVersion, chartTests, renovateManagers, ...GENERATED_FROM_VALUES],
  (tree, pin) => {
    if (pin.upstream) return overrideSteps(tree, `${imageRepository(pin.image ?? '')}:v<version>`);
    if (!chartVersion.paths.includes(pin.path ?? '')) return [];
    return [
      ...copiesOf(pin, 'chart test', tree.all(testedVersion)),
      ...GENERATED_FROM_VALUES.flatMap((file) => tree.all(file).slice(0, 1)).map(({ path }) =>
        byHand(path, `Regenerate it with "make generate" in ${CHART}.`),
      ),
    ];
  },
);

export const cozystack: ProjectDefinition = {
  id: 'cozystack',
  name: 'Cozystack',
  repository: 'github.com/cozystack/cozystack',
  packaging: 'image',
  clientIsApiserver: false,
  refs: distributionRefs(),
  sites: [clientSite([GO_MOD_CLIENT], { required: false }), server, tenants, companions],
  upstream: operator,
};
