import {
  byHand,
  clientMovesToo,
  companionSite,
  workspaceSums,
} from '@/lib/projects/extract/companions';
import type { ProjectDefinition } from '@/lib/projects/extract/definition';
import { etcdPin, linkPin, SHIPPED_SERVER } from '@/lib/projects/extract/pin-from';
import { probe, shellVariable, type Probe } from '@/lib/projects/extract/probe';
import { clientSite, GO_MOD_CLIENT, kubernetesSite, type Site } from '@/lib/projects/extract/site';
import { readWordAfter } from '@/lib/projects/formats/assignments';
import { readGoReplacement } from '@/lib/projects/formats/go-mod';
import { distributionRefs } from '@/lib/projects/distribution';

const VERSIONS = 'scripts/version.sh';
const IMAGE = 'rancher/hardened-etcd';

const etcdVersion = shellVariable(VERSIONS, 'ETCD_VERSION');
const readImageTag: Probe['read'] = (text) => readWordAfter(text, `${IMAGE}:`);
const LINUX_SCRIPTS = ['scripts/build-binary', 'scripts/build-images'];

// The Windows script has no say in the image, because its build date is often stale.
const imageTag = probe(LINUX_SCRIPTS, IMAGE, readImageTag);
const buildDates = [...LINUX_SCRIPTS, 'scripts/build-windows-binary'].map((path) =>
  probe(path, 'the build date of the etcd image', readImageTag),
);

// Before Go 1.17, go.mod leaves out indirect dependencies. RKE2 always uses the client through k3s.
const replacedClient = probe('go.mod', 'the replace of the etcd client', (text) =>
  readGoReplacement(text, 'go.etcd.io/etcd/client/v3'),
);

const server: Site = {
  probes: [etcdVersion, imageTag],
  pins(tree) {
    const version = tree.required(etcdVersion);
    const tag = tree.optional(imageTag);
    const image =
      tag && `docker.io/${IMAGE}:${tag.text.replace('${ETCD_VERSION}', () => version.text)}`;
    return [
      etcdPin(tree, version, { ...SHIPPED_SERVER, site: 'etcd version', image: image ?? null }),
      ...(tag ? [linkPin(tag, 'image tag')] : []),
    ];
  },
};

const client = clientSite([GO_MOD_CLIENT, replacedClient]);

const companions = companionSite(server, [...buildDates, workspaceSums], (tree, pin) => [
  ...clientMovesToo(tree, client, pin),
  ...buildDates
    .flatMap((each) => tree.all(each))
    .map((tag) => byHand(tag, `Set the build date to that of a published ${IMAGE} for <version>.`)),
]);

export const rke2: ProjectDefinition = {
  id: 'rke2',
  name: 'RKE2',
  repository: 'github.com/rancher/rke2',
  packaging: 'image',
  clientIsApiserver: false,
  refs: distributionRefs({
    tags: /^v1\.\d+\.\d+(?:-(?:alpha|beta|rc)\d+)?\+rke2r\d+$/,
    defaultBranches: ['master', 'main'],
  }),
  sites: [
    client,
    server,
    kubernetesSite(shellVariable(VERSIONS, 'KUBERNETES_VERSION')),
    companions,
  ],
};
