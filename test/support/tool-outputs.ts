// Tools' output in its real shape, for any versions.
import { stringify } from 'yaml';

/** In every place of a pod that may hold a secret. It must never be printed or sent. */
export const SECRET = 'hunter2';

const idOf = (at: number): string => `${at + 1}a2b3c4d5e6f7081`;
const endpointOf = (at: number): string => `https://192.0.2.${11 + at}:2379`;
const storageOf = (version: string): string => version.replace(/\d+$/, '0');

/** Columns as Go's tabwriter aligns them. */
export function aligned(rows: readonly (readonly string[])[]): string {
  const widthOf = (at: number): number => Math.max(...rows.map((row) => row[at]?.length ?? 0)) + 3;
  return rows
    .map(
      (row) =>
        `${row
          .map((cell, at) => cell.padEnd(widthOf(at)))
          .join('')
          .trimEnd()}\n`,
    )
    .join('');
}

/** `etcdctl endpoint status`, from an etcdctl of the given minor. */
export function endpointStatus(
  versions: readonly string[],
  format: 'table' | 'simple' | 'json' | 'fields' = 'table',
  etcdctl: '3.4' | '3.6' | '3.7' = '3.6',
): string {
  const isOld = etcdctl === '3.4';
  const decimal = (at: number): bigint => BigInt(`0x${idOf(at)}`);
  if (format === 'json')
    return `[${versions.map((version, at) => `{"Endpoint":"${endpointOf(at)}","Status":{"header":{"cluster_id":15875391935852295136,"member_id":${decimal(at)},"revision":7},"version":"${version}","dbSize":20480${isOld ? '' : `,"storageVersion":"${storageOf(version)}"`}}}`).join()}]\n`;
  if (format === 'fields')
    return versions
      .map(
        (version, at) =>
          `"ClusterID" : 15875391935852295136\n"MemberID" : ${decimal(at)}\n"Version" : "${version}"\n${isOld ? '' : `"StorageVersion" : "${storageOf(version)}"\n`}"DBSize" : 20480\n"Errors" : []\n"Endpoint" : "${endpointOf(at)}"\n\n`,
      )
      .join('');
  const rows = versions.map((version, at) => [
    ...[endpointOf(at), idOf(at), version],
    ...(isOld ? ['3.5 MB'] : [storageOf(version), '3.5 MB', '3.4 MB', '3%', '2.1 GB']),
    ...[String(at === 0), 'false', '7', '12345678', '12345678', ''],
    ...(isOld ? [] : ['3.5.0', 'true']),
  ]);
  if (format === 'simple') return rows.map((row) => `${row.join(', ')}\n`).join('');
  const header = [
    ...['ENDPOINT', 'ID', 'VERSION'],
    ...(isOld
      ? ['DB SIZE']
      : ['STORAGE VERSION', 'DB SIZE', 'IN USE', 'PERCENTAGE NOT IN USE', 'QUOTA']),
    ...['IS LEADER', 'IS LEARNER', 'RAFT TERM', 'RAFT INDEX', 'RAFT APPLIED INDEX', 'ERRORS'],
    ...(isOld ? [] : ['DOWNGRADE TARGET VERSION', 'DOWNGRADE ENABLED']),
  ];
  const [bar, dash, cross] = etcdctl === '3.7' ? ['│', '─', '┼'] : ['|', '-', '+'];
  const widths = header.map((title, at) => Math.max(title.length, rows[0]?.[at]?.length ?? 0));
  const rule = `${cross}${widths.map((width) => dash.repeat(width + 2)).join(cross)}${cross}\n`;
  const line = (cells: string[]): string =>
    `${bar} ${cells.map((cell, at) => cell.padStart(widths[at] ?? 0)).join(` ${bar} `)} ${bar}\n`;
  return rule + line(header) + rule + rows.map(line).join('') + rule;
}

export const OLD_FLAGS = [
  '--experimental-initial-corrupt-check',
  '--experimental-watch-progress-notify-interval',
];

interface PodOptions {
  namespace?: string;
  owner?: [kind: string, name: string];
  container?: string;
  command?: string[];
  status?: object;
}

export const pod = (name: string, image: string, options: PodOptions = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: {
    annotations: { 'example.org/note': `${SECRET} etcd Version: 3.2.1\nServer Version: v1.9.9` },
    name,
    namespace: options.namespace ?? 'kube-system',
    ...(options.owner && { ownerReferences: [{ kind: options.owner[0], name: options.owner[1] }] }),
  },
  spec: {
    containers: [
      {
        command: options.command,
        env: [{ name: 'ETCD_ROOT_PASSWORD', value: SECRET }],
        image,
        name: options.container ?? 'etcd',
      },
    ],
  },
  status: options.status ?? { phase: 'Running' },
});

/** The mirror pod of kubeadm's etcd on the node `cp-N`. */
export const kubeadmPod = (tag: string, at = 0, repository = 'registry.k8s.io/etcd') =>
  pod(`etcd-cp-${at}`, `${repository}:${tag}`, {
    owner: ['Node', `cp-${at}`],
    command: [
      'etcd',
      `--advertise-client-urls=${endpointOf(at)}`,
      '--cert-file=/etc/kubernetes/pki/etcd/server.crt',
      ...OLD_FLAGS.map((flag) => `${flag}=true`),
      `--initial-cluster-token=${SECRET}`,
      `--name=cp-${at}`,
    ],
  });

export const apiserverPod = (version: string, namespace = 'kube-system', ...flags: string[]) =>
  pod('kube-apiserver-cp-0', `registry.k8s.io/kube-apiserver:v${version}`, {
    namespace,
    container: 'kube-apiserver',
    command: ['kube-apiserver', ...flags],
  });

export const hostedPod = (namespace: string, version: string, at = 0, set = 'etcd') =>
  pod(`${set}-${at}`, `quay.io/coreos/etcd:v${version}`, {
    namespace,
    owner: ['StatefulSet', set],
  });

export const list = (...items: object[]) => ({
  apiVersion: 'v1',
  items,
  kind: 'List',
  metadata: { resourceVersion: '' },
});

export const asYaml = (object: object): string => stringify(object, { indentSeq: false });
export const asJson = (object: object): string => `${JSON.stringify(object, null, 4)}\n`;

export const kubectlVersion = (server: string): string =>
  `Client Version: v1.35.1\nKustomize Version: v5.7.1\nServer Version: ${server}\n`;

export const startLog = (version: string, name = 'cp-0'): string =>
  `${JSON.stringify({ level: 'info', caller: 'embed/etcd.go:316', msg: 'starting an etcd server', 'etcd-version': version, 'go-version': 'go1.23.7', name })}\n` +
  `{"level":"info","msg":"enabled capabilities for version","cluster-version":"${storageOf(version)}"}\n`;

export const upgradePlan = (from: string, to: string, etcd: string, etcdTo: string): string =>
  `[upgrade/versions] Cluster version: ${from}\n[upgrade/versions] kubeadm version: v${to}\n\n` +
  aligned([
    ['COMPONENT', 'NODE', 'CURRENT', 'TARGET'],
    ['kube-apiserver', 'cp-0', `v${from}`, `v${to}`],
    ['kube-proxy', '', from, `v${to}`],
    ['CoreDNS', '', 'v1.11.3', 'v1.12.1'],
    ['etcd', 'cp-0', `${etcd}-0`, `${etcdTo}-0`],
  ]);

export const memberList = (count: number): string =>
  Array.from(
    { length: count },
    (_, at) =>
      `${idOf(at)}, started, cp-${at}, https://192.0.2.${11 + at}:2380, ${endpointOf(at)}, false\n`,
  ).join('');

export const nodesWithRoles = (...roles: string[]): string =>
  aligned([
    ['NAME', 'STATUS', 'ROLES', 'AGE', 'VERSION'],
    ...roles.map((role, at) => [`cp-${at}`, 'Ready', role, '41d', 'v1.36.3']),
  ]);

export const podTable = (...names: string[]): string =>
  aligned([
    ['NAME', 'READY', 'STATUS', 'RESTARTS', 'AGE'],
    ...names.map((name) => [name, '1/1', 'Running', '2 (3d ago)', '41d']),
  ]);

export const scannerRow = (id: string): string =>
  `│ google.golang.org/grpc │ ${id} │ CRITICAL │ fixed  │ v1.59.0 │ 1.79.3 │\n`;
