import {
  byHand,
  clientMovesToo,
  companionSite,
  mentions,
  workspaceSums,
} from '@/lib/projects/extract/companions';
import type { ProjectDefinition } from '@/lib/projects/extract/definition';
import { makeVariable } from '@/lib/projects/extract/probe';
import { clientSite, GO_MOD_CLIENT, kubernetesSite, serverSite } from '@/lib/projects/extract/site';
import { distributionRefs } from '@/lib/projects/distribution';

const VARIABLES = 'embedded-bins/Makefile.variables';

const client = clientSite([GO_MOD_CLIENT]);
const server = serverSite('embedded binary', makeVariable(VARIABLES, 'etcd_version'));

const sourceLinks = mentions(
  'pkg/component/controller/etcd.go',
  'etcd-io/etcd/blob/',
  /etcd-io\/etcd\/blob\/([\w.-]{1,40})\//,
);

const moduleTest = mentions(
  ['pkg/constant/constant_test.go', 'pkg/constant/constant_shared_test.go'],
  'func TestEtcdModuleVersions(',
  /func (\w+)/,
);

const companions = companionSite(server, [sourceLinks, moduleTest, workspaceSums], (tree, pin) => [
  ...clientMovesToo(tree, client, pin),
  // The links name lines, which a new tag alone would make point at other code.
  ...tree
    .all(sourceLinks)
    .map((link) =>
      byHand(
        link,
        `Point this link into etcd ${link.text} at the same code in <version>, whose lines may differ.`,
      ),
    ),
  ...tree
    .all(moduleTest)
    .map((test) =>
      byHand(
        test,
        `Run ${test.text}, which compares the etcd modules with the binary. It has to change if the modules cannot move to <version>, or if they were left behind before.`,
      ),
    ),
]);

export const k0s: ProjectDefinition = {
  id: 'k0s',
  name: 'k0s',
  repository: 'github.com/k0sproject/k0s',
  packaging: 'embedded',
  clientIsApiserver: false,
  refs: distributionRefs({ tags: /^v1\.\d+\.\d+(?:-(?:alpha|beta|rc)\.?\d+)?\+k0s\.\d+$/ }),
  sites: [
    client,
    server,
    // The file is read because some tags are named for a Kubernetes patch that they do not build.
    kubernetesSite(makeVariable(VARIABLES, 'kubernetes_version')),
    companions,
  ],
};
