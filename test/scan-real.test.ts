import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '@/lib/config/package-root';
import type { Scan } from '@/lib/answers/scan/scan';
import { temporaryFolder } from './support/folders';
import { cli, installation, isolated, running, type Env } from './support/product';
import { skipsWithout } from './support/programs';
import {
  etcdPrograms,
  kubeadmManifest,
  output,
  startApiserver,
  startEtcd,
} from './support/real-cluster';
import { OLD_FLAGS, SECRET } from './support/tool-outputs';

/** Both must be older than 3.4.31, which first answers a request for a watch's progress rightly. */
const programs = (await etcdPrograms())
  .filter(({ version }) => /^3\.4\.[12]?\d$/.test(version))
  .slice(0, 2);
const isMissing = programs.length < 2 && process.env.CI !== 'true';

async function scan(args: string[], env?: Env): Promise<Scan['clusters']> {
  const { stdout, stderr, code } = await cli(
    ['scan', ...args, '--json', '--fail-on', 'known-bad'],
    env,
  );
  expect(stdout + stderr).not.toContain(SECRET);
  expect(code, stderr).toBe(1);
  return (JSON.parse(stdout) as Scan).clusters;
}

function save(text: string): string {
  const file = join(temporaryFolder(), 'output');
  writeFileSync(file, text);
  return file;
}

test.skipIf(
  isMissing || skipsWithout('etcdctl', 'kube-apiserver', 'kubeadm', 'kubectl', 'openssl'),
)('a real cluster on an etcd that is known-bad is called so, and does refuse a watch', async () => {
  const versions = programs.map(({ version }) => version);
  expect(versions).toHaveLength(2);
  const etcd = await startEtcd(programs.map(({ path }) => path));
  const { env, kubectl } = await startApiserver(etcd.endpoints);
  // No kubelet runs, so each manifest is loaded under the name that one would give its pod.
  for (const [at, version] of versions.entries()) {
    const manifest = await kubeadmManifest(`cp-${at}`, { imageTag: `${version}-0` }, env);
    await kubectl(
      'create',
      '-f',
      save(manifest.replace(/^ {2}name: etcd$/m, `  name: etcd-cp-${at}`)),
    );
  }

  const [admin, guest] = await scan(['--all-contexts'], env);
  expect(admin).toMatchObject({
    name: 'admin',
    kubernetes: (await output('kube-apiserver', ['--version'])).replace(/^\D+|\s/g, ''),
    installer: 'kubeadm',
    members: versions.map((version, at) => ({ name: `etcd-cp-${at}`, version, basis: 'tag' })),
    verdict: 'known-bad',
    fix: expect.stringContaining('etcd.local.imageTag'),
  });
  expect(admin?.findings).toContainEqual(
    expect.objectContaining({
      label: expect.stringContaining('watch progress'),
      level: 'known-bad',
    }),
  );
  expect(admin?.findings).toContainEqual(expect.objectContaining({ subjects: OLD_FLAGS }));
  expect(guest).toMatchObject({
    verdict: 'unknown',
    problem: expect.stringContaining('forbidden'),
  });

  const fetched = (path: string): Promise<string[]> =>
    Promise.all(etcd.members.map(async ({ client }) => (await fetch(client + path)).text()));
  const outputs = [
    ...(await Promise.all(
      ['table', 'json', 'simple', 'fields'].map((format) =>
        etcd.etcdctl('endpoint', 'status', '-w', format),
      ),
    )),
    await kubectl('get', 'pods', '-A', '-o', 'yaml'),
    (await fetched('/version')).join(''),
    (await fetched('/metrics')).join(''),
    etcd.members.map(({ process }) => process.log()).join(''),
    (await Promise.all(programs.map(({ path }) => output(path, ['--version'])))).join(''),
  ];
  const rows = await scan(outputs.map(save));
  expect(
    rows.map(({ verdict, members }) => [verdict, ...members.map(({ version }) => version)]),
  ).toEqual(outputs.map(() => ['known-bad', ...versions]));

  const watch =
    'watch=1&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true&timeoutSeconds=5';
  expect(await kubectl('get', '--raw', `/api/v1/pods?${watch}`).catch(String)).toContain(
    'RequestWatchProgress is disabled',
  );
});

test.skipIf(skipsWithout('etcd', 'etcdctl', 'sh'))(
  "the manual's etcdctl command does not pass a real cluster that has lost a member",
  async () => {
    const etcd = await startEtcd(['etcd', 'etcd', 'etcd']);
    const manual = readFileSync(join(PACKAGE_ROOT, 'docs/operators.md'), 'utf8');
    const [command = '', withList = ''] = manual.match(/(?<=^```sh\n).+$/gm) ?? [];
    const [asked, , lost] = etcd.members;
    // The packaged versions of etcd are known-bad, which would decide the answer by itself.
    const advisories = temporaryFolder();
    writeFileSync(
      join(advisories, 'catalogue.yaml'),
      'reviewed: 2026-08-01\nreviewedThrough: [3.4.45]\n',
    );
    const env = isolated({
      ...installation({ advisories }),
      ETCDCTL_ENDPOINTS: asked?.client ?? '',
      NO_PROXY: '127.0.0.1',
    });
    const program = `'${process.execPath}' '${join(PACKAGE_ROOT, 'bin/etcd-skew.js')}'`;
    async function run(line: string, ...args: string[]) {
      const whole = [line.replace('etcd-skew', program), '--json', ...args].join(' ');
      const { stdout, code } = await running(spawn('sh', ['-c', whole], { env })).finished;
      const { verdict, members = [], unseen } = (JSON.parse(stdout) as Scan).clusters[0] ?? {};
      return { verdict, seen: members.length, unseen, code };
    }
    const gate = '--fail-on known-bad';
    expect(await run(command, gate)).toMatchObject({ seen: 3, unseen: [], code: 0 });

    await lost?.process.stop('SIGKILL');
    const [plain, gated, withoutErrors, listed] = await Promise.all([
      run(command),
      run(command, gate),
      run(command.replace('2>&1', ''), gate),
      run(withList),
    ]);
    const answer = { verdict: 'unknown', seen: 2 };
    expect(plain).toMatchObject({ ...answer, code: 0 });
    expect(gated).toMatchObject({ ...answer, code: 2 });
    expect(gated.unseen).toEqual([lost?.client.replace('http://', '')]);
    expect(listed).toMatchObject({ ...answer, unseen: ['cp-2'], code: 2 });
    expect(withoutErrors).toMatchObject({ ...answer, code: 2 });
  },
);
