import {
  byHand,
  clientMovesToo,
  companionSite,
  mentions,
  workspaceSums,
} from '@/lib/projects/extract/companions';
import type { ProjectDefinition } from '@/lib/projects/extract/definition';
import { etcdFlagsSite } from '@/lib/projects/extract/etcd-flags';
import { goConstant } from '@/lib/projects/extract/probe';
import { clientSite, GO_MOD_CLIENT, kubernetesSite, serverSite } from '@/lib/projects/extract/site';
import { distributionRefs } from '@/lib/projects/distribution';

const CONSTANTS = 'pkg/machinery/constants/constants.go';

const client = clientSite([GO_MOD_CLIENT]);
const server = serverSite(
  'default etcd',
  goConstant(CONSTANTS, 'DefaultEtcdVersion'),
  goConstant(CONSTANTS, 'EtcdImage'),
);

// Each line has its own folder of generated docs, and the build says which one it writes.
const docsFolder = mentions(
  'Dockerfile',
  '--from=docs-build',
  /\/(website\/content\/(?:docs\/)?v[\d.]{1,10}\/[Rr]eference)\//,
);

const releaseNotes = mentions('hack/release.toml', 'commit', /^(commit) ?=/);

const companions = companionSite(server, [docsFolder, releaseNotes, workspaceSums], (tree, pin) => [
  ...clientMovesToo(tree, client, pin),
  ...tree
    .all(releaseNotes)
    .slice(0, 1)
    .map(({ path }) => byHand(path, 'Name etcd <version> in the release notes.')),
  ...tree
    .all(docsFolder)
    .slice(0, 1)
    .map(({ text }) => byHand(text, 'Regenerate the reference docs with "make docs".')),
]);

export const talos: ProjectDefinition = {
  id: 'talos',
  name: 'Talos',
  repository: 'github.com/siderolabs/talos',
  packaging: 'image',
  clientIsApiserver: false,
  refs: distributionRefs(),
  sites: [
    client,
    server,
    kubernetesSite(goConstant(CONSTANTS, 'DefaultKubernetesVersion')),
    etcdFlagsSite('internal/app/machined/pkg/system/services/etcd.go', ') argsForControlPlane('),
    companions,
  ],
};
