import { expect, test } from 'vitest';
import { aligned, asYaml, endpointStatus, list, SECRET } from '@/test/support/tool-outputs';
import { clustersIn } from './clusters';
import { readOutput } from './read-output';

const read = (text: string) => clustersIn('c', readOutput(text));

const gist = (text: string): string =>
  read(text)
    .map(({ name, manager, members }) =>
      [name, manager ?? [], members.map(({ version }) => version ?? '?')].flat().join(' '),
    )
    .join('; ');

const DIGEST = `sha256:${'1'.repeat(64)}`;
const IMAGE = 'registry.k8s.io/etcd:3.5.9-0';
const HARDENED = 'docker.io/rancher/hardened-etcd';

const described = (name: string, owner: string, ...container: string[]): string =>
  [
    `Name:             ${name}`,
    'Namespace:        app',
    `Controlled By:  ${owner}`,
    'Containers:',
    '  main:',
    ...container.map((line) => `    ${line}`),
    '',
  ].join('\n');

test.each([
  [
    'a description, with an annotation above the image',
    `Name:                 etcd-node1\nAnnotations:          etcd.k3s.io/initial:\n  etcd:\n    Image:         ${HARDENED}:v3.5.3-k3s1-build20220413\n    Image ID:      ${HARDENED}@${DIGEST}\n      etcd\n`,
    'c rke2 3.5.3',
  ],
  [
    'the descriptions of three pods',
    ['a', 'b', 'c']
      .map(
        (node) =>
          `Name:   etcd-${node}\n    Image:  ${IMAGE}\n      --cert-file=/etc/kubernetes/pki/etcd/server.crt\n`,
      )
      .join(''),
    'c kubeadm 3.5.9 3.5.9 3.5.9',
  ],
  [
    "etcd's version field, beside a development build",
    'k3s version v1.32.3+k3s-4d137d94 (4d137d94)\n"etcd-version":"3.6.12"\n',
    'c k3s 3.6.12',
  ],
  [
    'the version fields of a status',
    endpointStatus(['3.6.14', '3.5.9', '3.6.14'], 'fields').replace(/^(?!.*Version).*\n/gm, ''),
    'c 3.6.14 3.5.9 3.6.14',
  ],
  [
    'a later line of an old log',
    'I | etcdserver: starting server... [version: 3.3.10, cluster version: 3.3]\n',
    'c 3.3.10',
  ],
  [
    "a node's images, with the times of a CI log",
    `[10:00:01Z] - ${HARDENED}@${DIGEST}\n[10:00:01Z]       - ${HARDENED}:v3.5.16-k3s1-build20241106\n`,
    'c rke2 3.5.16',
  ],
  ["a node's two images", `      - ${IMAGE}\n      - registry.k8s.io/etcd:3.5.21-0\n`, 'c ?'],
  [
    'two images in containerd',
    [IMAGE, 'registry.k8s.io/etcd:3.5.21-0']
      .map((image) => `${image} application/vnd.oci.image.index.v1+json ${DIGEST} 54.0 MiB\n`)
      .join(''),
    'c ?',
  ],
  [
    'the manifests of three nodes',
    ['a', 'b', 'c'].map((node) => `cp-${node}/etcd.yaml:34:    image: ${IMAGE}\n`).join(''),
    'c 3.5.9 3.5.9 3.5.9',
  ],
  ['the numbered lines of one pod', `34:    image: ${IMAGE}\n90:    image: ${IMAGE}\n`, 'c 3.5.9'],
  ['the start of an object', `metadata:\n  name: etcd\nspec:\n    image: ${IMAGE}\n`, 'c 3.5.9'],
  [
    'a running container and one that has ended',
    aligned([
      ['b8811b399bae', 'quay.io/coreos/etcd:v3.5.6', '"/usr/local/bin/etcd"', 'Up 3 days', 'etcd'],
      ['d78d07170cdc', 'quay.io/coreos/etcd:v3.4.3', '"etcd"', 'Exited (0) 3 days ago', 'old'],
    ]),
    'c 3.5.6',
  ],
  [
    "an application's StatefulSet",
    aligned([['app', 'store', '3/3', '41d', 'etcd', 'docker.io/bitnami/etcd:3.5.7-debian-11-r14']]),
    'c/app/store workload 3.5.7 3.5.7 3.5.7',
  ],
  [
    'an image that a status contradicts',
    `${endpointStatus(['3.6.14'])}<b>image: ${IMAGE}</b>\n`,
    'c 3.6.14 3.5.9',
  ],
])('%s is read', (_, text, expected) => expect(gist(text)).toBe(expected));

test.each([
  ['a pull', `[config/images] Pulled ${IMAGE}`],
  ['a failed pull', `Back-off pulling image "${IMAGE}"`],
  ['a Job', `job.batch/save   1/1   5s   41d   save   ${IMAGE}   controller-uid=1`],
  ['a CronJob', `save   0 3 * * *   False   0   5h   41d   save   ${IMAGE}   <none>`],
  ["a Job's pod", described('save-x', 'Job/save', `Image:  ${IMAGE}`)],
  ['a shell', `docker run ${IMAGE} etcdctl version`],
  ['a comment', `    # image: ${IMAGE}`],
  ['a chart', 'helm install oci://registry.example/charts/etcd:8.7.7 --wait'],
  [
    "an operator's default",
    described('op', 'ReplicaSet/op', 'Image:  a/op:1', 'Args:', `  --default=${IMAGE}`),
  ],
  ['an event', `Events:\n  Normal  Created  2d  kubelet  Started with ${IMAGE}\n`],
])('the image in %s is no member', (_, text) => expect(gist(text)).toBe('c'));

test('a described pod implies the members that its environment names', () => {
  const peers = 'a=http://a:2380,b=http://b:2380,c=http://c:2380';
  const environment = [`  ETCD_INITIAL_CLUSTER:  ${peers}`, `  ETCD_ROOT_PASSWORD:  ${SECRET}`];
  expect(
    read(described('db-0', 'StatefulSet/db', `Image:  ${IMAGE}`, 'Environment:', ...environment)),
  ).toMatchObject([{ name: 'c/app/db', size: { count: 3, source: 'initial-cluster' } }]);
});

const configuration = (etcd: object): string =>
  asYaml({
    apiServer: {},
    apiVersion: 'kubeadm.k8s.io/v1beta4',
    etcd,
    kind: 'ClusterConfiguration',
    kubernetesVersion: 'v1.33.4',
  });

test("kubeadm's config shows that the user set etcd, as a file or in its ConfigMap", () => {
  const text = configuration({ local: { dataDir: '/var/lib/etcd', imageTag: '3.5.32-0' } });
  const map = { apiVersion: 'v1', data: { ClusterConfiguration: text }, kind: 'ConfigMap' };
  for (const form of [text, asYaml(map), asYaml(list(map)), JSON.stringify(map)])
    expect(read(form)).toMatchObject([
      { manager: 'kubeadm', isOverridden: true, configured: '3.5.32', members: [] },
    ]);
  expect(read(configuration({ local: {} }))).toMatchObject([{ isOverridden: false }]);
});

test("kubeadm's config shows an external etcd, and how many members it has", () => {
  const endpoints = [11, 12, 13].map((host) => `https://192.0.2.${host}:2379`);
  expect(
    read(`${configuration({ external: { endpoints } })}---\n${endpointStatus(['3.6.14'])}`),
  ).toMatchObject([{ manager: 'external', size: { count: 3 } }]);
});
