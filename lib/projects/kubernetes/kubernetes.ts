import { SITE_FOR } from '@/lib/domain/stored-codes';
import { kubernetesOfRef, type ProjectDefinition } from '@/lib/projects/extract/definition';
import { makeVariable, shellVariable } from '@/lib/projects/extract/probe';
import { standardRefs } from '@/lib/projects/extract/refs';
import {
  clientSite,
  GO_MOD_CLIENT,
  GODEPS_CLIENT,
  secondarySite,
  type Site,
} from '@/lib/projects/extract/site';
import { runsOn, withShellUses } from './image-needs';
import { kubeadmFallbackSite, kubeadmSite } from './kubeadm';
import { kubeadmFlagsSite } from './kubeadm-flags';
import {
  cleanupImage,
  cleanupRecipe,
  containerImage,
  declaredVersion,
  GCE_MANIFEST,
  gceDefault,
  newestBundled,
  testImageRepository,
  testImageTag,
  upgradeImage,
} from './probes';
import {
  followsIfListed,
  followsUnlessLeftOut,
  neverFollows,
  readIfListed,
  unknownSites,
  unreadableList,
} from './ref-paths';

const GCE_UPGRADE = 'cluster/gce/upgrade-aliases.sh';
const GCP_UPGRADE = 'test/e2e/cloud/gcp/common/upgrade_mechanics.go';
const SAMPLE = 'staging/src/k8s.io/sample-apiserver/artifacts/example';
const STATEFULSET = 'test/e2e/testing-manifests/statefulset/etcd/statefulset.yaml';
const RECIPE = 'cluster/images/etcd/Makefile';
const MIGRATION = 'cluster/images/etcd/migrate-if-needed.sh';

const ci = { audience: 'ci' } as const;
const tests = { audience: 'tests' } as const;
const imageBuild = { audience: 'image-build' } as const;
const onGce = { repository: gceDefault('etcd_docker_repository') };

const knownSites: Site[] = [
  clientSite([GO_MOD_CLIENT, GODEPS_CLIENT]),
  kubeadmSite,
  kubeadmFallbackSite,
  kubeadmFlagsSite,
  secondarySite(SITE_FOR['declared-version'], declaredVersion, ci),
  ...[
    withShellUses(
      GCE_MANIFEST,
      secondarySite('GCE manifest image', gceDefault('etcd_docker_tag'), { ...ci, ...onGce }),
    ),
    secondarySite('GCE manifest version', gceDefault('etcd_version'), ci),
    secondarySite('GCE upgrade image', shellVariable(GCE_UPGRADE, 'ETCD_IMAGE'), {
      ...ci,
      ...onGce,
    }),
    secondarySite('GCE upgrade version', shellVariable(GCE_UPGRADE, 'ETCD_VERSION'), ci),
    secondarySite('test binary', shellVariable('hack/lib/etcd.sh', 'ETCD_VERSION'), tests),
    // A conformance test runs this image, and Windows nodes must pass it.
    runsOn(
      'windows/amd64',
      secondarySite('e2e image', testImageTag, { ...tests, repository: testImageRepository }),
    ),
    ...['providers/gcp.go', 'nodes_util.go'].map((file) =>
      secondarySite('e2e upgrade', upgradeImage(`test/e2e/framework/${file}`), {
        ...tests,
        ...onGce,
      }),
    ),
    secondarySite('Bazel', makeVariable('build/workspace.bzl', 'ETCD_VERSION'), tests),
    secondarySite(
      'sample server',
      containerImage(`${SAMPLE}/deployment.yaml`, `${SAMPLE}/rc.yaml`),
      {
        audience: 'example',
      },
    ),
  ].map(followsUnlessLeftOut),
  neverFollows(secondarySite('e2e GCP upgrade', upgradeImage(GCP_UPGRADE), tests)),
  // Kubernetes left this pin behind for years, and has kept it in step since 1.36.
  followsIfListed(
    withShellUses(
      STATEFULSET,
      secondarySite('e2e statefulset', containerImage(STATEFULSET), tests),
    ),
  ),
  // The image is built before anything pins it, so in most lines its recipe runs ahead.
  followsIfListed(
    secondarySite('image recipe', makeVariable(RECIPE, 'LATEST_ETCD_VERSION'), imageBuild),
  ),
  // Only the trees around 1.17 and 1.18 keep these in step.
  ...[
    secondarySite('bundled versions', newestBundled(RECIPE, 'BUNDLED_ETCD_VERSIONS'), imageBuild),
    secondarySite('migration script', newestBundled(MIGRATION, 'BUNDLED_VERSIONS'), imageBuild),
    secondarySite('cleanup recipe', cleanupRecipe, imageBuild),
    secondarySite('cleanup image', cleanupImage, ci),
  ].map(readIfListed),
];

export const kubernetes: ProjectDefinition = {
  id: 'kubernetes',
  name: 'Kubernetes',
  repository: 'github.com/kubernetes/kubernetes',
  packaging: 'image',
  clientIsApiserver: true,
  refs: standardRefs({ defaultBranches: ['master', 'main'], firstLine: '1.12' }),
  sites: [...knownSites, unknownSites(knownSites), unreadableList],
  kubernetesVersions: kubernetesOfRef,
  schedule: 'github.com/kubernetes/website',
};
