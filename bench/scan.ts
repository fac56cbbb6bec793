import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { temporaryFolder } from '@/test/support/folders';
import { kubeconfig, startFakeCluster } from '@/test/support/kubeconfig';
import {
  apiserverPod,
  asYaml,
  endpointStatus,
  kubeadmPod,
  kubectlVersion,
  list,
} from '@/test/support/tool-outputs';
import { median, repeated, timed } from './support/measure';
import { command } from './support/product';
import { ratio, type Result } from './support/results';

const FILES = 100;
const CONTEXTS = 30;
const SAMPLED_CONTEXTS = 10;
const DELAY_MS = 300;

/** A fleet on 20 Kubernetes patches, each line with an etcd that it has shipped. */
function versionsOf(at: number): { kubernetes: string; etcd: string } {
  const etcds = ['3.5.12', '3.5.15', '3.5.16', '3.5.21', '3.6.5'];
  return {
    kubernetes: `1.${30 + (at % 5)}.${1 + (Math.floor(at / 5) % 4)}`,
    etcd: etcds[at % 5] ?? '',
  };
}

function podsOf(at: number): ReturnType<typeof kubeadmPod>[] {
  const { kubernetes, etcd } = versionsOf(at);
  return [apiserverPod(kubernetes), ...[0, 1, 2].map((member) => kubeadmPod(`${etcd}-0`, member))];
}

/** Half of the clusters are saved as pods in YAML, and half as a version and a status table. */
async function benchFiles(): Promise<Result> {
  const folder = temporaryFolder();
  const files = Array.from({ length: FILES }, (_, at) => {
    const { kubernetes, etcd } = versionsOf(at);
    const status = kubectlVersion(`v${kubernetes}`) + endpointStatus([etcd, etcd, etcd]);
    const file = join(folder, `cluster-${at}`);
    writeFileSync(file, at < FILES / 2 ? asYaml(list(...podsOf(at))) : status);
    return file;
  });
  const rounds = await repeated(5, async () => ({
    one: await timed(() => command(['scan', ...files.slice(0, 1)], {})),
    all: await timed(() => command(['scan', ...files], {})),
  }));
  const [all, one] = [median(rounds.map(({ all }) => all)), median(rounds.map(({ one }) => one))];
  const work = `\`scan\` of ${FILES} clusters in files, against one`;
  return ratio(work, all, one, 2);
}

/** The loop makes the same two requests of each cluster. A first scan fills kubectl's cache for both. */
async function benchContexts(): Promise<Result> {
  const servers = await repeated(CONTEXTS, (at) =>
    startFakeCluster({
      version: `v${versionsOf(at).kubernetes}`,
      pods: podsOf(at),
      delayMs: DELAY_MS,
    }),
  );
  const env = kubeconfig(
    Object.fromEntries(servers.map(({ url }, at) => [`c${at}`, { server: url }])),
  );
  const kubectl = (...args: string[]): Promise<unknown> =>
    promisify(execFile)('kubectl', [...args, '-o', 'json'], { env: { ...process.env, ...env } });
  const scan = (): Promise<string> => command(['scan', '--all-contexts'], env);
  try {
    await scan();
    const ours = median(await repeated(3, () => timed(scan)));
    const sample = await timed(() =>
      repeated(SAMPLED_CONTEXTS, async (at) => {
        await kubectl(`--context=c${at}`, 'version');
        await kubectl(`--context=c${at}`, 'get', 'pods', '--all-namespaces');
      }),
    );
    const work = `\`scan\` of ${CONTEXTS} contexts that answer after ${DELAY_MS} ms, against a \`kubectl\` loop`;
    return ratio(work, ours, (sample * CONTEXTS) / SAMPLED_CONTEXTS, 0.25);
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }
}

export const benchScan = async (): Promise<Result[]> => [await benchFiles(), await benchContexts()];
