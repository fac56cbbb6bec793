import type { ProjectDefinition } from '@/lib/extract/definition';
import { etcdPin, linkPin, SHIPPED_SERVER } from '@/lib/extract/pin-from';
import { probe, shellVariable } from '@/lib/extract/probe';
import { clientSite, GO_MOD_CLIENT, kubernetesSite, type Site } from '@/lib/extract/site';
import { readWordAfter } from '@/lib/formats/assignments';
import { readGoReplacement } from '@/lib/formats/go-mod';
import { distributionRefs } from './distribution';

const VERSIONS = 'scripts/version.sh';
const IMAGE = 'rancher/hardened-etcd';

const etcdVersion = shellVariable(VERSIONS, 'ETCD_VERSION');
// Not build-windows-binary, whose build date is often stale.
const imageTag = probe(['scripts/build-binary', 'scripts/build-images'], IMAGE, (text) =>
  readWordAfter(text, `${IMAGE}:`),
);

// Before Go 1.17, go.mod leaves out indirect needs. RKE2 always has the client, through k3s.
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
    clientSite([GO_MOD_CLIENT, replacedClient]),
    server,
    kubernetesSite(shellVariable(VERSIONS, 'KUBERNETES_VERSION')),
  ],
};
