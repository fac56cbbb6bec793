import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import {
  aligned,
  apiserverPod,
  asJson,
  asYaml,
  endpointStatus,
  hostedPod,
  kubeadmPod,
  kubectlVersion,
  list,
  memberList,
  OLD_FLAGS,
  pod,
  podTable,
  scannerRow,
  SECRET,
  startLog,
  upgradePlan,
} from '@/test/support/tool-outputs';
import { clustersIn } from './clusters';
import { readOutput } from './read-output';
import { readSaved } from './saved-files';

const read = (...texts: string[]) => clustersIn('c', texts.flatMap(readOutput));

/** Each cluster in a line, as `name kubernetes manager: versions`. */
const gist = (...texts: string[]): string[] =>
  read(...texts).map(({ name, kubernetes, manager, members }) =>
    `${[name, kubernetes, manager].filter(Boolean).join(' ')}: ${members.map(({ version }) => version ?? '?').join(' ')}`.trim(),
  );

const MIXED = ['3.6.14', '3.5.12', '3.6.14'];

const talosStatus = (...versions: string[][]): string =>
  aligned([
    [
      'NODE',
      'MEMBER',
      'DB SIZE',
      'IN USE',
      'LEADER',
      'RAFT INDEX',
      'RAFT TERM',
      'RAFT APPLIED INDEX',
      'LEARNER',
      ...(versions[0]?.length ? ['PROTOCOL', 'STORAGE'] : []),
      'ERRORS',
    ],
    ...versions.map((cells, at) => [
      `192.0.2.${11 + at}`,
      `${at}49c021e76e707db`,
      '17 MB',
      '4.5 MB (26.10%)',
      '049c021e76e707db',
      '53391',
      '2',
      '53391',
      'false',
      ...cells,
    ]),
  ]);

const crictl = (...images: string[]): string =>
  aligned([
    ['IMAGE', 'TAG', 'IMAGE ID', 'SIZE'],
    ...['docker.io/calico/node:v3.29.1', 'registry.k8s.io/pause:3.10', ...images].map((image) => [
      ...image.split(':'),
      'a9e7e6b294baf',
      '57.7MB',
    ]),
  ]);

const nodeTable = (
  version: string,
  role = 'control-plane',
  system = 'Debian GNU/Linux 12',
): string =>
  aligned([
    ['NAME', 'STATUS', 'ROLES', 'AGE', 'VERSION', 'INTERNAL-IP', 'OS-IMAGE', 'CONTAINER-RUNTIME'],
    ['w-0', 'Ready', '<none>', '2y41d', 'v1.30.1', '192.0.2.21', system, 'containerd://1.7.27'],
    [
      'cp-0',
      'Ready,SchedulingDisabled',
      role,
      '41d',
      version,
      '192.0.2.11',
      system,
      'containerd://1.7.27',
    ],
  ]);

const node = (name: string, role: string, version: string, ...images: string[]) => ({
  kind: 'Node',
  metadata: { name, labels: { [`node-role.kubernetes.io/${role}`]: '' } },
  status: {
    nodeInfo: { kubeletVersion: version },
    images: images.map((image) => ({
      names: [`registry.k8s.io/etcd@sha256:${'1'.repeat(64)}`, image],
    })),
  },
});

const statefulSet = (version: string, replicas: number, status = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'StatefulSet',
  metadata: { name: 'etcd', namespace: 'a' },
  spec: { replicas, template: { spec: hostedPod('a', version).spec } },
  status,
});

const KUBEADM_LIST = [
  'kube-apiserver:v1.34.2',
  'coredns/coredns:v1.12.1',
  'pause:3.10.1',
  'etcd:3.6.5-0',
]
  .map((image) => `registry.k8s.io/${image}\n`)
  .join('');

const OUTPUTS: [name: string, text: string, gist: string][] = [
  ...(['3.4', '3.6', '3.7'] as const).flatMap((etcdctl) =>
    (['table', 'simple', 'json', 'fields'] as const).map((format): [string, string, string] => [
      `etcdctl ${etcdctl} -w ${format}`,
      endpointStatus(MIXED, format, etcdctl),
      'c: 3.6.14 3.5.12 3.6.14',
    ]),
  ),
  [
    'an endpoint that is down',
    `Failed to get the status of endpoint https://192.0.2.19:2379 (context deadline exceeded)\n${endpointStatus(['3.6.14'])}`,
    'c: 3.6.14 ?',
  ],
  ['talosctl', talosStatus(['3.6.4', '3.6.0'], ['3.5.21', '']), 'c talos: 3.6.4 3.5.21'],
  ['talosctl before 1.11', talosStatus([], []), 'c talos: ? ?'],
  ['etcd --version', 'etcd Version: 3.5.21\nGit SHA: a17edfd\nGo Version: go1.23.7\n', 'c: 3.5.21'],
  ['/version', '{"etcdserver":"3.6.4","etcdcluster":"3.6.0","storage":"3.6.0"}', 'c: 3.6.4'],
  ['/version with an older peer', '{"etcdserver":"3.6.4","etcdcluster":"3.5.0"}', 'c: 3.6.4 ?'],
  ['etcdctl member list', memberList(2), 'c: ? ?'],
  [
    '/metrics',
    'etcd_cluster_version{cluster_version="3.5"} 1\n# TYPE etcd_server_version gauge\netcd_server_version{server_version="3.5.9"} 1\ngo_info{version="go1.19.9"} 1\n',
    'c: 3.5.9',
  ],
  ['a log across an upgrade', startLog('3.5.9') + startLog('3.5.21'), 'c: 3.5.21'],
  [
    'a log with the newest line first',
    `2026-05-02T10:00:00Z ${startLog('3.5.9')}2026-05-01T10:00:00Z ${startLog('3.5.21')}`,
    'c: 3.5.9',
  ],
  ['the logs of two members', startLog('3.5.9') + startLog('3.5.21', 'cp-1'), 'c: 3.5.9 3.5.21'],
  [
    'a log that a runtime wrapped',
    `${JSON.stringify({ log: startLog('3.5.9'), stream: 'stderr' })}\n`,
    'c: 3.5.9',
  ],
  [
    'the log of 3.4',
    '2026-08-01 10:00:00.1 I | etcdmain: etcd Version: 3.4.23\n2026-08-01 10:00:00.2 I | embed: name = a\n',
    'c: 3.4.23',
  ],
  ['a pod as YAML', asYaml(kubeadmPod('3.5.21-0')), 'c kubeadm: 3.5.21'],
  [
    'pods as YAML',
    asYaml(list(kubeadmPod('3.5.21-0'), apiserverPod('1.33.4'), kubeadmPod('3.5.12-0', 1))),
    'c 1.33.4 kubeadm: 3.5.21 3.5.12',
  ],
  [
    'pods as JSON',
    asJson(list(kubeadmPod('3.5.21-0'), apiserverPod('1.33.4'))),
    'c 1.33.4 kubeadm: 3.5.21',
  ],
  [
    'manifests with no --- between',
    asYaml(kubeadmPod('3.5.21-0')) + asYaml(kubeadmPod('3.5.9-0', 1)),
    'c kubeadm: 3.5.21 3.5.9',
  ],
  ['a StatefulSet', asYaml(statefulSet('3.5.12', 3)), 'c/a/etcd workload: 3.5.12 3.5.12 3.5.12'],
  [
    'a StatefulSet that rolls out',
    asYaml(
      statefulSet('3.6.14', 3, { currentRevision: 'x', updateRevision: 'y', updatedReplicas: 1 }),
    ),
    'c/a/etcd workload: ? ? 3.6.14',
  ],
  [
    'a manifest that was edited by hand',
    'kind: Pod\nspec:\n  containers:\n  - name: etcd\n    env:\n    - name: A\n\n# was B\n      value: a\n    image: quay.io/coreos/etcd:v3.5.9\n  volumes:\n  - hostPath: {}\n    name: data\n',
    'c/default/etcd workload: 3.5.9',
  ],
  ['a floating tag', asYaml(kubeadmPod('latest')), 'c kubeadm: ?'],
  [
    "RKE2's pod",
    asYaml(pod('etcd-cp', 'index.docker.io/rancher/hardened-etcd:v3.5.21-k3s1-build20250612')),
    'c rke2: 3.5.21',
  ],
  [
    "kOps' pod",
    asYaml(
      pod('etcd-manager-main-i-1', 'registry.k8s.io/etcd-manager/etcd-manager-slim:v3.0.20260707'),
    ),
    'c kops: ?',
  ],
  [
    'an external etcd',
    asYaml(
      apiserverPod(
        '1.33.4',
        'kube-system',
        '--etcd-cafile=/etc/kubernetes/pki/etcd/ca.crt',
        '--etcd-servers=https://192.0.2.5:2379',
      ),
    ),
    'c 1.33.4 external:',
  ],
  ['kubectl version', kubectlVersion('v1.33.4'), 'c 1.33.4:'],
  ['kubectl version on EKS', kubectlVersion('v1.31.4-eks-2d5f260'), 'c 1.31.4 vendor:'],
  [
    'kubectl version before 1.28',
    'Server Version: version.Info{Major:"1", Minor:"23", GitVersion:"v1.23.7+rke2r2", GoVersion:"go1.17.5"}\n',
    'c 1.23.7 rke2:',
  ],
  ...[asJson, asYaml].map((as): [string, string, string] => [
    `kubectl version, ${as.name}`,
    as({ clientVersion: { gitVersion: 'v1.35.1' }, serverVersion: { gitVersion: 'v1.33.4+k0s' } }),
    'c 1.33.4 k0s:',
  ]),
  ['kubectl version with no server', 'Client Version: v1.35.1\n', 'c:'],
  ['kubectl get nodes', nodeTable('v1.33.4+k3s1', 'control-plane,etcd,master'), 'c 1.33.4 k3s:'],
  [
    'kubectl get nodes on Talos',
    nodeTable('v1.33.4', 'control-plane', 'Talos (v1.10.7)'),
    'c 1.33.4 talos:',
  ],
  [
    'nodes as JSON',
    asJson(
      list(
        node('a', 'control-plane', 'v1.33.4', 'registry.k8s.io/etcd:3.5.21-0'),
        node(
          'b',
          'control-plane',
          'v1.33.4',
          'registry.k8s.io/etcd:3.5.21-0',
          'registry.k8s.io/etcd:3.5.9-0',
        ),
        node('w', 'worker', 'v1.32.0', 'quay.io/coreos/etcd:v3.4.1'),
      ),
    ),
    'c 1.33.4: 3.5.21 ?',
  ],
  [
    'an image on a node of k3s',
    asJson(node('a', 'etcd', 'v1.33.4+k3s1', 'quay.io/coreos/etcd:v3.6.14')),
    'c 1.33.4 k3s:',
  ],
  [
    'kubectl get pods',
    podTable('coredns-5d78c9869d-abcde', 'etcd-cp-0', 'etcd-operator-1'),
    'c: ?',
  ],
  [
    'kubeadm upgrade plan',
    upgradePlan('1.33.4', '1.34.2', '3.5.21', '3.6.5'),
    'c 1.33.4 kubeadm: 3.5.21',
  ],
  [
    'kubeadm upgrade plan before 1.30',
    aligned([
      ['COMPONENT', 'CURRENT', 'TARGET'],
      ['kube-apiserver', 'v1.28.5', 'v1.29.2'],
      ['etcd', '3.5.9-0', '3.5.10-0'],
    ]),
    'c 1.28.5 kubeadm: 3.5.9',
  ],
  ['kubeadm config images list', KUBEADM_LIST, 'c 1.34.2 kubeadm:'],
  [
    'crictl images',
    crictl('registry.k8s.io/etcd:3.5.16-0', 'registry.k8s.io/kube-apiserver:v1.32.1'),
    'c 1.32.1: 3.5.16',
  ],
  [
    'crictl images after an upgrade',
    crictl('registry.k8s.io/etcd:3.5.16-0', 'registry.k8s.io/etcd:3.5.21-0'),
    'c: ?',
  ],
  ['crictl images on a worker', crictl(), 'c:'],
  [
    'crictl images as JSON',
    asJson({ images: [{ repoTags: ['registry.k8s.io/etcd:3.5.16-0'] }] }),
    'c: 3.5.16',
  ],
  [
    'grep image',
    '    image: k8s.gcr.io/etcd-arm64:3.4.3-0\n    image: k8s.gcr.io/etcd-arm64:3.4.3-0\n',
    'c: 3.4.3',
  ],
  [
    'images by JSONPath',
    'registry.k8s.io/etcd:3.5.21-0 registry.k8s.io/coredns/coredns:v1.12.0 registry.k8s.io/etcd:3.5.9-0',
    'c: 3.5.21 3.5.9',
  ],
  [
    'images counted',
    '      3 registry.k8s.io/etcd:3.5.21-0\n      1 docker.io/calico/node:v3.29.1\n',
    'c: 3.5.21 3.5.21 3.5.21',
  ],
  [
    "a stacked etcd that is reached by its node's address",
    asYaml(
      list(
        kubeadmPod('3.5.21-0'),
        apiserverPod(
          '1.33.4',
          'kube-system',
          '--etcd-cafile=/etc/kubernetes/pki/etcd/ca.crt',
          '--etcd-servers=https://192.0.2.11:2379',
        ),
      ),
    ),
    'c 1.33.4 kubeadm: 3.5.21',
  ],
  ["kubeadm's list beside nodes", KUBEADM_LIST + nodeTable('v1.33.4'), 'c 1.33.4 kubeadm:'],
  [
    'rke2 --version',
    'rke2 version v1.33.4+rke2r1 (0123456789abcdef)\ngo version go1.24.5\n',
    'c 1.33.4 rke2:',
  ],
  ['k3s --version', 'k3s version v1.33.4+k3s1 (148243c4)\ngo version go1.24.5\n', 'c 1.33.4 k3s:'],
  ["a scanner's row", scannerRow('CVE-2026-33186'), 'c:'],
];

describe.each(OUTPUTS)('%s', (_, text, expected) => {
  test('is read, however it was saved', () => {
    const forms = [
      text,
      text.trimEnd(),
      `root@cp-0:~# the --command | less\n${text}\nroot@cp-0:~# `,
      `[me@host ~]$ the command\n${text}`,
      `\ufeff${text.replaceAll('\n', '\r\n')}`,
      `\`\`\`console\n${text}\n\`\`\``,
      text.replace(/^/gm, '    '),
      text.replace(/^(.+)$/gm, '\u001b[0;32m$1\u001b[0m'),
    ];
    for (const form of forms) {
      expect(readOutput(form)).not.toEqual([]);
      expect(gist(form), form).toEqual([expected]);
    }
    expect(readSaved('c', Buffer.from(`\ufeff${text}`, 'utf16le'))).toMatchObject({
      sightings: readOutput(text),
    });
    expect(JSON.stringify(read(text))).not.toContain(SECRET);
  });
});

test('a table that lost its line ends in a text field is still read by its columns', () => {
  expect(gist(endpointStatus(MIXED).replaceAll('\n', ' '))).toEqual(['c: 3.6.14 3.5.12 3.6.14']);
});

test.each([
  'Calico 3.29.1 and etcd 3.5.21',
  'etcdctl version: 3.5.21\nAPI version: 3.5\n',
  '"ClusterID" : 1\n"MemberID" : 2\n"Key" : "a"\n"Version" : 3\n',
  asYaml({ apiVersion: 'v1', kind: 'Secret', stringData: { note: 'etcd Version: 3.5.21' } }),
])('%j is no output that shows a version', (text) => expect(readOutput(text)).toEqual([]));

test('only the names of flags that some etcd refuses are kept', () => {
  expect(read(asYaml(kubeadmPod('3.5.21-0')))[0]?.members).toEqual([
    {
      name: 'etcd-cp-0',
      version: '3.5.21',
      image: 'registry.k8s.io/etcd:3.5.21-0',
      basis: 'tag',
      flags: OLD_FLAGS,
    },
  ]);
});

test("a password in an endpoint is no part of a member's name", () => {
  const [cluster] = read(
    `https://root:${SECRET}@192.0.2.11:2379, 1a2b3c4d5e6f7081, 3.5.21, 20 kB, true\n`,
  );
  expect(cluster?.members[0]?.name).toBe('192.0.2.11:2379');
});

test("a plan's two offers are both kept, and kubeadm's list names no member", () => {
  const plans = ['1.33.13', '1.34.2'].map((to, at) =>
    upgradePlan('1.33.4', to, '3.5.21', at ? '3.6.5' : '3.5.24'),
  );
  expect(read(plans.join('\n'))).toMatchObject([
    {
      members: [{ name: 'cp-0' }],
      plans: [
        { kubernetes: '1.33.13', etcd: '3.5.24' },
        { kubernetes: '1.34.2', etcd: '3.6.5' },
      ],
    },
  ]);
  expect(read(KUBEADM_LIST)).toMatchObject([{ configured: '3.6.5', members: [] }]);
});

test('etcd clusters that share a Kubernetes cluster are kept apart, each with its own Kubernetes', () => {
  const image = 'registry.k8s.io/etcd:3.4.3-0';
  const pods = list(
    kubeadmPod('3.6.5-0'),
    apiserverPod('1.34.2'),
    pod('etcd-events-cp-0', 'registry.k8s.io/etcd:3.6.4-0'),
    ...[0, 1].flatMap((at) => [hostedPod('a', '3.5.12', at), hostedPod('b', '3.6.14', at)]),
    hostedPod('b', '3.5.21', 0, 'cache'),
    hostedPod('store', '3.5.16'),
    apiserverPod('1.35.0', 'a'),
    apiserverPod('1.32.1', 'c', '--etcd-servers=https://etcd-0.etcd.store.svc.cluster.local:2379'),
    pod('backup-1', image, { owner: ['Job', 'backup'] }),
    pod('proxy', image, { namespace: 'a', command: ['etcd', 'grpc-proxy', 'start'] }),
    pod('debug', image, { namespace: 'a', command: ['sleep', 'infinity'] }),
    pod('defrag', image, { namespace: 'a', command: ['sh', '-c', 'etcdctl defrag'] }),
    pod('evicted', image, { status: { phase: 'Failed' } }),
    pod('etcd-operator-1', 'ghcr.io/aenix-io/etcd-operator:v0.4.5', { namespace: 'a' }),
  );
  for (const as of [asYaml, asJson])
    expect(gist(as(pods))).toEqual([
      'c 1.34.2 kubeadm: 3.6.5',
      'c/a/etcd 1.35.0 workload: 3.5.12 3.5.12',
      'c/b/cache workload: 3.5.21',
      'c/b/etcd workload: 3.6.14 3.6.14',
      'c/events 1.34.2: 3.6.4',
      'c/store/etcd 1.32.1 workload: 3.5.16',
    ]);
});

test('a hosted etcd does not pass for the unseen one of its host', () => {
  expect(gist(kubectlVersion('v1.31.4-gke.1256000'), asYaml(hostedPod('a', '3.6.14')))).toEqual([
    'c 1.31.4 vendor:',
    'c/a/etcd workload: 3.6.14',
  ]);
});

describe('a member that the output implies is unknown, not left out', () => {
  const SOUND = ['3.6.14', '3.6.14', '3.6.14'];
  const [leader = '', ...followers] = endpointStatus(SOUND, 'simple').split(/^/m);
  const ledBy = (id: bigint): string =>
    `[{"Endpoint":"127.0.0.1:2379","Status":{"header":{"member_id":10276657743932975437},"version":"3.6.14","leader":${id}}}]`;
  const talosFailure = (code: string): string =>
    `${talosStatus(['3.6.14', '3.6.0'])}\t* 192.0.2.13: rpc error: code = ${code} desc = no\n`;
  test.each([
    ['the leader of followers', followers, '3.6.14 3.6.14 ?'],
    ['none, once the leader is given too', [...followers, leader], SOUND.join(' ')],
    ['the leader that JSON names', [ledBy(10276657743932975438n)], '3.6.14 ?'],
    ['none, if it leads', [ledBy(10276657743932975437n)], '3.6.14'],
    ['none, if nothing leads', [ledBy(0n)], '3.6.14'],
    ['the rest of a member list', [memberList(3), leader], '3.6.14 ? ?'],
    ['none, if the status has them all', [memberList(3), endpointStatus(SOUND)], SOUND.join(' ')],
    [
      'the other replicas',
      [asYaml(statefulSet('3.5.9', 3)), asYaml(hostedPod('a', '3.6.14', 2))],
      '3.6.14 3.5.9 ? ?',
    ],
    ['a node that talosctl could not reach', [talosFailure('Unavailable')], '3.6.14 ?'],
    ['none, for a worker', [talosFailure('Unimplemented')], '3.6.14'],
  ])('%s', (_, texts, versions) => {
    expect(gist(...texts).map((each) => each.split(': ')[1])).toEqual([versions]);
  });
});

test.each(['table', 'simple'] as const)('a masked row of -w %s is still a member', (format) => {
  const text = endpointStatus(['3.6.14', '3.6.14', '3.5.9'], format);
  for (const masked of [
    text.replace('192.0.2.13:2379', '<my node>'),
    text.replace(/https:\S+2379/g, 'node'),
    text.replace(/192\.0\.2\.\d+/g, 'x.x.x.x'),
    text.replace(/\w+7081/g, 'xxxx'),
  ])
    expect(gist(masked), masked).toEqual(['c: 3.6.14 3.6.14 3.5.9']);
  expect(gist(text.replace('3.5.9', 'x'))).toEqual(['c: 3.6.14 3.6.14 ?']);
  expect(gist(text.replace(/https:\S+13:2379 ?[|,]/, ''))).toEqual(['c: 3.6.14 3.6.14 ?']);
});

test.each([asYaml, asJson])("a pod's status counts beside the image it is to run", (as) => {
  const withStatus = (image: string, state: object): string =>
    as({
      ...kubeadmPod('3.6.14-0'),
      status: { containerStatuses: [{ name: 'etcd', image: `registry.k8s.io/${image}`, state }] },
    });
  expect(gist(withStatus('etcd:3.5.9-0', { running: {} }))).toEqual(['c kubeadm: 3.5.9 3.6.14']);
  expect(gist(withStatus(`etcd@sha256:${'1'.repeat(64)}`, {}))).toEqual(['c kubeadm: 3.6.14']);
  expect(
    read(withStatus('etcd:3.6.14-0', { waiting: { reason: 'ImagePullBackOff' } })),
  ).toMatchObject([
    {
      members: [{ version: null }],
      caveats: [expect.stringContaining('etcd-cp-0 could not be pulled')],
    },
  ]);
});

describe("an application's etcd does not pass for the cluster's own", () => {
  const image = 'quay.io/coreos/etcd:v3.6.14';
  test.each([
    [
      'kubectl describe',
      'v1.33.4',
      `Name:       etcd-0\nNamespace:  app\nAnnotations:  note:\n                etcd Version: 3.2.1\n                Server Version: v1.99.9\nContainers:\n  etcd:\n    Image:  ${image}\n    Image ID:  quay.io/coreos/etcd@sha256:${'1'.repeat(64)}\n    Environment:\n      BACKUP:  a/etcd:3.4.1\n`,
      ['c 1.33.4:', 'c/app/etcd workload: 3.6.14'],
    ],
    [
      'custom columns',
      'v1.33.4',
      `kube-system  etcd-cp  registry.k8s.io/etcd:3.5.9-0\napp  etcd-0  ${image}\n`,
      ['c 1.33.4: 3.5.9', 'c/app/etcd workload: 3.6.14'],
    ],
    ['JSONPath', 'v1.33.4', `etcd-cp:\tregistry.k8s.io/etcd:3.5.9-0, \n`, ['c 1.33.4: 3.5.9']],
    [
      'grep on k3s',
      'v1.33.4+k3s1',
      `  image: ${image}\n`,
      ['c 1.33.4 k3s:', 'c/other workload: 3.6.14'],
    ],
    [
      'a bare pod on EKS',
      'v1.31.4-eks-2d5f260',
      asYaml(pod('calico-etcd', image)),
      ['c 1.31.4 vendor:', 'c/other workload: 3.6.14'],
    ],
  ])('%s', (_, server, text, expected) =>
    expect(gist(kubectlVersion(server), text)).toEqual(expected),
  );
});

test("OpenShift's etcd is its vendor's", () => {
  const options = { namespace: 'openshift-etcd', command: ['sh', '-c', 'exec etcd --logger=zap'] };
  const image = `quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:${'1'.repeat(64)}`;
  expect(gist(asYaml(pod('etcd-cp-0', image, options)))).toEqual(['c vendor: ?']);
});

test('two status tables with no member in common are two etcd clusters', () => {
  const events = endpointStatus(['3.5.9', '3.5.9'])
    .replaceAll(':2379', ':2382')
    .replaceAll('7081', '7082');
  expect(gist(endpointStatus(['3.6.14', '3.6.14']) + events)).toEqual([
    'c: 3.6.14 3.6.14',
    'c/192.0.2.11:2382: 3.5.9 3.5.9',
  ]);
});

describe('what several tools show of one member is one member', () => {
  const pods = asYaml(list(kubeadmPod('3.5.21-0'), kubeadmPod('3.5.21-0', 1)));
  test.each([
    [
      'etcd counts beside its tag',
      [pods, endpointStatus(['3.5.21', '3.5.9'])],
      '3.5.21 3.5.9 3.5.21',
    ],
    [
      'ids match across formats',
      (['table', 'json', 'fields'] as const).map((format) => endpointStatus(MIXED, format)),
      MIXED.join(' '),
    ],
    ['a log has its name', [pods, startLog('3.5.21')], '3.5.21 3.5.21'],
    [
      'an unnamed version that agrees adds nothing',
      [pods, 'etcd Version: 3.5.21'],
      '3.5.21 3.5.21',
    ],
    ['one that disagrees is kept', [pods, 'etcd Version: 3.5.9'], '3.5.21 3.5.9 3.5.21'],
    [
      'a cache counts beside pods',
      [pods, crictl('registry.k8s.io/etcd:3.5.9-0')],
      '3.5.21 3.5.9 3.5.21',
    ],
    [
      'a status covers a list',
      [podTable('etcd-a', 'etcd-b'), endpointStatus(['3.5.21', '3.5.21'])],
      '3.5.21 3.5.21',
    ],
    [
      'a shorter status does not',
      [podTable('etcd-a', 'etcd-b'), endpointStatus(['3.5.21'])],
      '3.5.21 ?',
    ],
    [
      'two files that disagree both count',
      [asYaml(kubeadmPod('3.5.9-0')), asYaml(kubeadmPod('3.5.21-0'))],
      '3.5.9 3.5.21',
    ],
    [
      'a template counts beside its pods',
      [asYaml(statefulSet('3.6.14', 1)), asYaml(hostedPod('a', '3.5.12'))],
      '3.5.12 3.6.14',
    ],
  ])('%s', (_, texts, versions) => {
    expect(gist(...texts).map((each) => each.split(': ')[1])).toEqual([versions]);
  });
});

test.each([asYaml, asJson])('a list that is cut off is refused, without quoting it', (as) => {
  const text = as(list(kubeadmPod('3.6.14-0'), kubeadmPod('3.5.9-0', 1)));
  expect(() => readOutput(`$ get\n${text.slice(0, text.lastIndexOf(SECRET) + 9)}`)).toThrow(
    /^The (?:YAML|JSON) that starts on line 2 is cut off or damaged\. Save the whole output again\.$/,
  );
});

test('more members than any etcd has are refused', () => {
  expect(() => read(asYaml(statefulSet('3.6.14', 1e9)))).toThrow(
    `more than ${LIMITS.members} members`,
  );
});

test('damaged output gives clusters or a message for the user, and never a secret or a new version', () => {
  const edit = fc.record({
    at: fc.nat(),
    cut: fc.nat(40),
    put: fc.constantFrom(
      '',
      '\n',
      ' ',
      '"',
      '{',
      '[',
      ']',
      ':',
      '|',
      '- ',
      '*a',
      '&a ',
      '\u0000',
      '\ud800',
      '__proto__',
      '---\n',
    ),
  });
  const texts = fc.array(fc.constantFrom(...OUTPUTS.map(([, text]) => text)), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(texts, fc.array(edit, { maxLength: 4 }), (parts, edits) => {
      const text = edits.reduce((whole, { at, cut, put }) => {
        const start = at % (whole.length + 1);
        return whole.slice(0, start) + put + whole.slice(start + cut);
      }, parts.join('\n'));
      try {
        const clusters = read(text);
        expect(JSON.stringify(clusters)).not.toContain(SECRET);
        for (const { version } of clusters.flatMap(({ members }) => members))
          expect(text).toContain(version ?? '');
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        expect(error.message).not.toContain(SECRET);
      }
    }),
    { numRuns: 1000 },
  );
});

test('an object of any shape gives clusters or a message for the user', () => {
  const keys = fc.constantFrom(
    ...'kind items metadata spec containers command image name status ownerReferences replicas template'.split(
      ' ',
    ),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom('Pod', 'List', 'StatefulSet', 'Node', 'etcd', 'a/etcd:3.5.1', -1, 2.5, null),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(keys, tie('value'), { maxKeys: 6 }),
    ),
  }));
  fc.assert(
    fc.property(
      fc.constantFrom('Pod', 'PodList', 'StatefulSet', 'Node'),
      fc.dictionary(keys, value),
      (kind, rest) => {
        try {
          expect(read(asJson({ ...rest, kind })).length).toBeGreaterThan(0);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
        }
      },
    ),
  );
});
