import { moduleTestNote } from '@/lib/domain/stored-codes';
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

const TESTS = ['pkg/constant/constant_test.go', 'pkg/constant/constant_shared_test.go'];

const moduleTest = mentions(TESTS, 'func TestEtcdModuleVersions(', /func (\w+)/);

// While its modules could not move, k0s turned that test around.
const turnedAround = mentions(TESTS, 'assert.NotEqual(t, "v"+etcdVersion', /assert\.(\w+)/);

const probes = [sourceLinks, moduleTest, turnedAround, workspaceSums];

const companions = companionSite(server, probes, (tree, pin) => [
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
        tree.all(turnedAround).length > 0
          ? `Change ${test.text} if the etcd modules move to <version>, as it requires them to differ from the binary.`
          : moduleTestNote(test.text),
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
