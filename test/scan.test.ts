import { mkdirSync, readdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '@/lib/domain/limits';
import type { Scan } from '@/lib/answers/scan/scan';
import { temporaryFolder } from './support/folders';
import { kubeconfig, startFakeCluster, type FakeCluster } from './support/kubeconfig';
import { cli, start, type Finished } from './support/product';
import { skipsWithout } from './support/programs';
import { selfSignedCertificate, startTlsFront } from './support/tls';
import {
  apiserverPod,
  asJson,
  asYaml,
  endpointStatus,
  hostedPod,
  kubeadmPod,
  kubectlVersion,
  list,
  SECRET,
} from './support/tool-outputs';

function saved(files: Record<string, string>): string {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const clustersOf = ({ stdout }: Finished): Scan['clusters'] =>
  (JSON.parse(stdout) as Scan).clusters;

const rows = (result: Finished, folder = ''): string[] =>
  clustersOf(result).map(({ name, kubernetes, members, verdict }) =>
    [
      name.replace(folder && `${folder}/`, ''),
      kubernetes ?? '-',
      ...members.map(({ version }) => version),
      verdict,
    ].join(' '),
  );

function piped(text: string, ...args: string[]): Promise<Finished> {
  const running = start(['scan', ...args]);
  running.child.stdin?.on('error', () => undefined).end(text);
  return running.finished;
}

const SOUND = endpointStatus(['3.6.14']);
const MIXED = endpointStatus(['3.5.16', '3.5.12', '3.5.16']);

test('each file is a cluster, and so is each folder, worst first and with no database', async () => {
  const folder = saved({
    'sound.txt': SOUND,
    'fleet/README': 'Saved on Monday.',
    'fleet/a/version.txt': kubectlVersion('v1.33.4'),
    'fleet/a/kube-system/pods.json': asJson(list(kubeadmPod('3.5.21-0'))),
    'fleet/a/notes.txt': 'Calico 3.29.1',
    'fleet/b/status.txt': MIXED,
  });
  const data = temporaryFolder();
  const result = await cli(['scan', join(folder, 'sound.txt'), join(folder, 'fleet'), '--json'], {
    ETCD_SKEW_DATA_DIR: data,
  });
  expect(rows(result, folder)).toEqual([
    'fleet/b - 3.5.16 3.5.12 3.5.16 known-bad',
    'fleet/a 1.33.4 3.5.21 caution',
    'sound.txt - 3.6.14 ok',
  ]);
  expect(clustersOf(result)[1]?.summary).toContain('1 file was not recognised');
  expect([result.code, readdirSync(data)]).toEqual([0, []]);
});

test('every folder and file of a fleet gets a row, or is named with the reason', async () => {
  const folder = saved({
    README: 'Saved on Monday.',
    '.cache': SOUND,
    'loose.txt': '',
    'a/status.txt': SOUND,
    'b/status.txt': '',
    'c/pods.yaml': `error: You must be logged in to the server (${SECRET})\n`,
    'd/node-1.txt': SOUND,
    'd/node-2.txt': '',
    'e/status.txt': SOUND,
    'e/other.txt': 'Calico 3.29.1',
  });
  mkdirSync(join(folder, 'f'));
  symlinkSync(saved({ 'status.txt': SOUND }), join(folder, 'g'));
  symlinkSync(folder, join(folder, 'a/up'));
  symlinkSync(join(folder, 'gone'), join(folder, 'h'));
  const result = await cli(['scan', folder, '--json', '--fail-on', 'known-bad']);
  expect(
    clustersOf(result).map(({ name, verdict, problem }) =>
      `${name} ${verdict} ${problem ?? ''}`.replaceAll(`${folder}/`, '').trim(),
    ),
  ).toEqual([
    'h unknown There is no such file or folder.',
    'loose.txt unknown It is empty.',
    'b unknown b/status.txt: It is empty.',
    'c unknown c/pods.yaml: It holds the error of a command that failed.',
    'd unknown d/node-2.txt: It is empty.',
    'e unknown',
    'f unknown It is empty.',
    'a ok',
    'g ok',
  ]);
  expect(result.stdout).toContain('e/other.txt');
  for (const name of ['README', '.cache', 'a/up'])
    expect(result.stderr).toContain(`skipped ${join(folder, name)}: It `);
  expect(result.stdout + result.stderr).not.toContain(SECRET);
  expect(result.code).toBe(2);
});

test('the number of members and the installer can be given', async () => {
  const two = ['scan', saved({ 'status.txt': endpointStatus(['3.6.14', '3.6.14']) })];
  const gate = ['--fail-on', 'known-bad', '--json'];
  expect((await cli([...two, ...gate])).code).toBe(2);
  const settled = await cli([...two, ...gate, '--members', '2', '--installer', 'external']);
  expect([settled.code, clustersOf(settled)[0]?.installer]).toEqual([0, 'external']);
  expect((await cli([...two, '--members', '0'])).stderr).toContain('a whole number from 1 to 100');
});

test('every format names the members that differ, and none prints a secret', async () => {
  const pods = asYaml(list(kubeadmPod('3.5.21-0'), kubeadmPod('3.5.12-0', 1)));
  for (const format of ['table', 'markdown', 'csv', 'json']) {
    const { stdout, stderr } = await piped(pods, '-', '--format', format);
    for (const part of ['etcd-cp-1', '3.5.12', 'tag', 'etcd.local.imageTag'])
      expect(stdout).toContain(part);
    expect(stdout + stderr).not.toContain(SECRET);
  }
});

test.each([
  ['a known-bad member', 'known-bad', 1, MIXED],
  ['a sound cluster', 'caution', 0, SOUND],
  ['a caution', 'known-bad', 0, endpointStatus(['3.5.21'])],
  ['a caution', 'caution', 1, endpointStatus(['3.5.21'])],
  ['no etcd', 'known-bad', 2, kubectlVersion('v1.33.4')],
])('with %s on standard input, --fail-on %s exits %i', async (_, level, code, text) => {
  expect(await piped(text, '--fail-on', level)).toMatchObject({ code });
});

test('input that cannot be read says why, and the others go on', async () => {
  const folder = saved({ 'prose.txt': 'Calico 3.29.1', 'huge.log': '', 'sound.txt': SOUND });
  truncateSync(join(folder, 'huge.log'), LIMITS.outputBytes + 1);
  const paths = ['prose.txt', 'huge.log', 'absent', 'sound.txt'].map((name) => join(folder, name));
  const result = await cli(['scan', ...paths, '--json']);
  expect(clustersOf(result).map(({ verdict, problem }) => `${verdict} ${problem ?? ''}`)).toEqual([
    expect.stringMatching(/^unknown This is not output/),
    expect.stringMatching(/^unknown It is over the limit of 64 MiB/),
    'unknown There is no such file or folder.',
    'ok ',
  ]);
  expect(result.code).toBe(2);
  expect(await piped('')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('crictl images'),
  });
  expect((await piped(' '.repeat(LIMITS.outputBytes + 1))).stderr).toContain('over the limit');
});

test('a damaged file keeps its folder from passing', async () => {
  const folder = saved({
    'a.txt': SOUND,
    'b.json': asJson(list(kubeadmPod('3.5.9-0'))).slice(0, 300),
  });
  const result = await cli(['scan', folder, '--json']);
  expect(clustersOf(result)).toMatchObject([
    { verdict: 'unknown', problem: expect.stringContaining('b.json: The JSON') },
  ]);
});

test('without kubectl, a live scan says so', async () => {
  const result = await cli(['scan', '--all-contexts'], { PATH: temporaryFolder() });
  expect(result).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('kubectl is not installed'),
  });
});

describe.skipIf(skipsWithout('kubectl', 'openssl'))('through kubectl', () => {
  async function fake(cluster: FakeCluster) {
    const server = await startFakeCluster(cluster);
    onTestFinished(() => server.close());
    return { ...server, server: server.url };
  }
  const pods = [kubeadmPod('3.6.14-0'), apiserverPod('1.35.0'), hostedPod('tenant', '3.5.12')];

  test('every context gets its rows, and one that fails gets its cause', async () => {
    const version = 'v1.35.0';
    const certificate = selfSignedCertificate();
    const host = await fake({ version, pods });
    const secure = await startTlsFront(host.url, certificate);
    onTestFinished(() => secure.close());
    const plugin = { command: 'sh', args: ['-c', `echo ${SECRET} >&2; exit 1`] };
    const exec = {
      ...plugin,
      apiVersion: 'client.authentication.k8s.io/v1',
      interactiveMode: 'Never',
    };
    const closed = await startFakeCluster({ version });
    const contexts = {
      host,
      eks: await fake({ version: 'v1.31.4-eks-2d5f260' }),
      talos: await fake({
        version: 'v1.33.4',
        nodes: [
          { status: { nodeInfo: { osImage: 'Talos (v1.10.7)', kubeletVersion: 'v1.33.4' } } },
        ],
      }),
      narrow: await fake({ version, pods, refuses: [/v1\/pods/, 403, SECRET] }),
      forbidden: await fake({ version, refuses: [/pods/, 403, SECRET] }),
      expired: await fake({ version, refuses: [/./, 401, SECRET] }),
      closed: { server: closed.url },
      untrusted: { server: secure.url, user: { token: SECRET } },
      plugin: { server: secure.url, authority: certificate.file, user: { exec } },
    };
    await closed.close();
    const result = await cli(
      ['scan', '--all-contexts', '--context', 'hots', '--json'],
      kubeconfig(contexts),
    );

    expect(rows(result)).toEqual([
      'host/tenant/etcd - 3.5.12 known-bad',
      'hots - unknown',
      'closed - unknown',
      'eks 1.31.4 unknown',
      'expired - unknown',
      'forbidden 1.35.0 unknown',
      'narrow/other namespaces - unknown',
      'plugin - unknown',
      'talos 1.33.4 unknown',
      'untrusted - unknown',
      'host 1.35.0 3.6.14 ok',
      'narrow 1.35.0 3.6.14 ok',
    ]);
    expect(Object.fromEntries(clustersOf(result).map((each) => [each.name, each]))).toMatchObject({
      hots: { problem: 'The kubeconfig has no such context. Did you mean "host"?' },
      closed: { problem: 'It could not be read: the connection was refused.' },
      expired: { problem: 'It could not be read: the credentials were not accepted.' },
      forbidden: { problem: 'Its pods could not be read: it is forbidden to this user.' },
      plugin: { problem: 'It could not be read: its credential plugin failed.' },
      untrusted: { problem: 'It could not be read: a certificate was not accepted.' },
      'narrow/other namespaces': { summary: expect.stringContaining('Only kube-system was read') },
      talos: { hint: '3.5.21', commands: expect.arrayContaining(['talosctl etcd status 2>&1']) },
    });
    expect(result.stderr).toContain('[10/10]');
    expect(result.stdout + result.stderr).not.toContain(SECRET);
    expect([result.code, ...new Set(host.methods)]).toEqual([0, 'GET']);
  });

  test('a cluster that never answers is given up', async () => {
    const env = kubeconfig({ stuck: await fake({ version: 'v1.35.0', delayMs: 600_000 }) });
    const result = await cli(
      ['scan', '--context', 'stuck', '--timeout', '1', '--fail-on', 'known-bad'],
      env,
    );
    expect(result.stdout).toContain('it did not answer within the time limit of 1 s');
    expect(result.code).toBe(2);
  });
});
