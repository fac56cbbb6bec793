// Real etcd members and a real kube-apiserver, all on loopback.
import { execFile, spawn } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { temporaryFolder } from './folders';
import { kubeconfig } from './kubeconfig';
import { freePort } from './postgres';
import { ending, PATIENT } from './processes';
import { running, type Env } from './product';
import { SECRET } from './tool-outputs';
import { selfSignedCertificate } from './tls';

export const output = async (
  program: string,
  args: readonly string[],
  env: Env = {},
): Promise<string> =>
  (
    await promisify(execFile)(program, args, {
      env: { ...process.env, NO_PROXY: '127.0.0.1', ...env },
    })
  ).stdout;

/** One etcd program for each version on the PATH, oldest first. */
export async function etcdPrograms(): Promise<{ path: string; version: string }[]> {
  const paths = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'etcd'));
  const byVersion = new Map<string, string>();
  for (const path of paths.filter(existsSync))
    byVersion.set(/etcd Version: (\S+)/.exec(await output(path, ['--version']))?.[1] ?? '', path);
  return [...byVersion]
    .map(([version, path]) => ({ path, version }))
    .sort((a, b) => a.version.localeCompare(b.version, 'en', { numeric: true }));
}

const address = async (): Promise<string> => `http://127.0.0.1:${await freePort()}`;

/** One cluster, with a member for each program. */
export async function startEtcd(programs: readonly string[]) {
  const members = [];
  for (const [at, program] of programs.entries())
    members.push({ program, name: `cp-${at}`, client: await address(), peer: await address() });
  const cluster = members.map(({ name, peer }) => `${name}=${peer}`).join();
  const started = members.map(({ program, name, client, peer }) => ({
    client,
    process: ending(
      running(
        spawn(program, [
          ...[
            `--name=${name}`,
            `--data-dir=${temporaryFolder()}/data`,
            `--initial-cluster=${cluster}`,
          ],
          ...[`--listen-client-urls=${client}`, `--advertise-client-urls=${client}`],
          ...[`--listen-peer-urls=${peer}`, `--initial-advertise-peer-urls=${peer}`],
        ]),
      ),
    ),
  }));
  const endpoints = members.map(({ client }) => client).join();
  const etcdctl = (...args: string[]): Promise<string> =>
    output('etcdctl', [`--endpoints=${endpoints}`, ...args]);
  await expect.poll(() => etcdctl('endpoint', 'health').then(() => true), PATIENT).toBe(true);
  return { members: started, endpoints, etcdctl };
}

/** Its kubeconfig has the contexts `admin`, and `guest` for a user who may list nothing. */
export async function startApiserver(endpoints: string) {
  const [folder, port, { file, key }] = [
    temporaryFolder(),
    await freePort(),
    selfSignedCertificate(),
  ];
  const [keyFile, tokens] = [join(folder, 'key.pem'), join(folder, 'tokens.csv')];
  writeFileSync(keyFile, key);
  writeFileSync(tokens, `${SECRET},admin,1,system:masters\nguest-${SECRET},guest,2\n`);
  ending(
    running(
      spawn('kube-apiserver', [
        ...[`--etcd-servers=${endpoints}`, `--secure-port=${port}`, `--cert-dir=${folder}`],
        ...[
          '--bind-address=127.0.0.1',
          '--advertise-address=127.0.0.1',
          '--endpoint-reconciler-type=none',
        ],
        ...[`--tls-cert-file=${file}`, `--tls-private-key-file=${keyFile}`],
        ...[`--token-auth-file=${tokens}`, '--authorization-mode=RBAC'],
        ...[
          `--service-account-key-file=${keyFile}`,
          `--service-account-signing-key-file=${keyFile}`,
        ],
        ...[
          '--service-account-issuer=https://127.0.0.1',
          '--service-cluster-ip-range=192.0.2.0/24',
        ],
        // Nothing here makes service accounts, and the priority classes come a moment after the start.
        '--disable-admission-plugins=ServiceAccount,Priority',
      ]),
    ),
  );
  const cluster = { server: `https://127.0.0.1:${port}`, authority: file };
  const env = kubeconfig({
    admin: { ...cluster, user: { token: SECRET } },
    guest: { ...cluster, user: { token: `guest-${SECRET}` } },
  });
  const kubectl = (...args: string[]): Promise<string> =>
    output('kubectl', ['--context=admin', ...args], env);
  await expect.poll(() => kubectl('get', 'namespace', 'kube-system'), PATIENT).toContain('Active');
  return { env, kubectl };
}

/**
 * The manifest that kubeadm writes for a node. With a Kubernetes version, an address and a socket in
 * its config, kubeadm asks nothing of the network or of a container runtime.
 */
export async function kubeadmManifest(
  node: string,
  local: Record<string, string>,
  env: Env,
  version?: string,
): Promise<string> {
  const folder = temporaryFolder();
  const kubernetesVersion =
    version ?? (await output('kubeadm', ['version', '-o', 'short'], env)).trim();
  const apiVersion = 'kubeadm.k8s.io/v1beta4';
  const documents = [
    {
      apiVersion,
      kind: 'InitConfiguration',
      localAPIEndpoint: { advertiseAddress: `192.0.2.1${node.slice(-1)}` },
      nodeRegistration: { name: node, criSocket: `unix://${folder}/none.sock` },
    },
    { apiVersion, kind: 'ClusterConfiguration', kubernetesVersion, etcd: { local } },
  ];
  const config = join(folder, 'kubeadm.yaml');
  writeFileSync(config, documents.map((each) => stringify(each)).join('---\n'));
  await output('kubeadm', ['init', 'phase', 'etcd', 'local', '--config', config, '--dry-run'], {
    ...env,
    KUBEADM_INIT_DRYRUN_DIR: folder,
  });
  return readFileSync(join(folder, 'etcd.yaml'), 'utf8');
}
