import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '@/lib/config/config';
import { publish } from '@/lib/publish/publish';
import { loadRenderer, type Renderer } from '@/lib/publish/renderer';
import { temporaryFolder } from '@/test/support/folders';
import { kubernetesFiles } from '@/test/support/kubernetes-tree';
import { installation, isolated } from '@/test/support/product';
import { pushEtcd, startWorld } from '@/test/support/world';
import { repeated, sum } from './support/measure';
import { megabytes, type Result } from './support/results';

const RELEASES = 50;

const bytesIn = (folder: string): number =>
  sum(
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((name) => statSync(join(folder, name)))
      .map((stats) => (stats.isFile() ? stats.size : 0)),
  );

/** Each publish replaces the live pages, so only the first and the last need to render them. */
async function withoutLivePages(): Promise<Renderer> {
  return { ...(await loadRenderer()), liveFiles: async function* () {} };
}

/** A site of all bundled data, published again after each of many new tags of Kubernetes. */
export async function benchPublishGrowth(): Promise<Result[]> {
  const { repository, registry, config } = await startWorld();
  const env = installation({ mirrors: config.mirrors });
  const site = temporaryFolder();
  const publishWith = async (load: typeof loadRenderer): Promise<number> => {
    // Any call of git first writes the commits that are pending.
    repository.git('version');
    const run = await publish(
      {
        directory: site,
        url: 'https://example.github.io/etcd-skew',
        ingest: true,
        acceptWithdrawals: false,
        config: loadConfig(isolated(env)),
        dataDir: env.ETCD_SKEW_DATA_DIR,
        signal: new AbortController().signal,
        say: () => undefined,
      },
      load,
    );
    if (!run?.snapshot || run.outcome !== 'clean')
      throw new Error(`a run failed or made no snapshot: ${run?.log.join('\n') ?? ''}`);
    return bytesIn(site);
  };

  try {
    await pushEtcd(registry, '3.6.7-0', 'etcd');
    const first = await publishWith(loadRenderer);
    const sizes = await repeated(RELEASES, (at) => {
      // Every fifth release moves the server.
      const server = `3.6.${6 + (Math.floor(at / 5) % 2)}-0`;
      const files = kubernetesFiles({ line: '1.34', client: '3.6.4', server });
      repository.release(`v1.34.${20 + at}`, 'release-1.34', files);
      return publishWith(at === RELEASES - 1 ? loadRenderer : withoutLivePages);
    });
    const last = sizes.at(-1) ?? NaN;
    return [
      {
        work: `a published site's growth with each of ${RELEASES} new releases`,
        figures: `${megabytes(first)}, then ${megabytes(last)}`,
        value: (last - first) / RELEASES / 1e6,
        unit: ' MB',
        target: { atMost: 0.15 },
      },
    ];
  } finally {
    await registry.close();
  }
}
