import { TestRepository } from './git';
import { buildImage, ETCD_BUILD_PLATFORMS, KUBERNETES_BUILD_PLATFORMS } from './images';
import { kubernetesFiles } from './kubernetes-tree';
import { startRegistry, type TestRegistry } from './registry';

export interface World {
  repository: TestRepository;
  registry: TestRegistry;
  /** For `installation`: Kubernetes alone, from these two. */
  config: { projects: string[]; images: string[]; mirrors: Record<string, string> };
}

/** Kubernetes built its own etcd image until 3.6.5 and 3.5.23, with a shell and more platforms. */
export async function pushEtcd(
  registry: Pick<TestRegistry, 'push'>,
  tag: string,
  builder: 'kubernetes' | 'etcd',
): Promise<void> {
  const isKubernetes = builder === 'kubernetes';
  const files = {
    '/usr/local/bin/etcd': `etcd ${tag}`,
    ...(isKubernetes && { '/usr/local/bin/migrate': 'migrate' }),
  };
  const platforms = isKubernetes ? KUBERNETES_BUILD_PLATFORMS : ETCD_BUILD_PLATFORMS;
  await registry.push('etcd', tag, await buildImage({ platforms, files, shell: isKubernetes }));
}

/** Lines 1.33 and 1.34 and master, with the real pins around the change of image at v1.34.2. */
export function kubernetesRepository(): TestRepository {
  const on133 = { line: '1.33', client: '3.5.21' };
  const on134 = { line: '1.34', client: '3.6.4' };
  const merge = (number: number, branch: string): string =>
    `Merge pull request #${number} from someone/${branch}\n\nBump etcd`;
  return new TestRepository()
    .commit('master', kubernetesFiles({ ...on133, server: '3.5.21-0' }), { date: '2025-04-01' })
    .release('v1.33.0', 'release-1.33', {}, { from: 'master', date: '2025-04-23' })
    .commit('master', kubernetesFiles({ ...on134, server: '3.6.4-0' }), {
      date: '2025-07-28',
      message: merge(101, 'etcd-3-6'),
    })
    .release('v1.34.0-rc.0', 'release-1.34', {}, { from: 'master', date: '2025-08-06' })
    .release('v1.34.0', 'release-1.34', {}, { date: '2025-08-27' })
    .release('v1.34.1', 'release-1.34', {}, { date: '2025-09-09' })
    .commit('master', kubernetesFiles({ line: '1.35', client: '3.6.5', server: '3.6.5-0' }), {
      date: '2025-09-26',
      message: merge(102, 'etcd-3-6-5'),
    })
    .commit('release-1.34', kubernetesFiles({ ...on134, server: '3.6.5-0' }), {
      date: '2025-10-28',
      message: merge(103, 'automated-cherry-pick-of-#102-upstream-release-1.34'),
    })
    .release(
      'v1.33.6',
      'release-1.33',
      kubernetesFiles({ ...on133, server: '3.5.24-0', others: '3.5.21-0' }),
      { date: '2025-11-11' },
    )
    .release('v1.34.2', 'release-1.34', {}, { date: '2025-11-11' });
}

export async function startWorld(): Promise<World> {
  const registry = await startRegistry();
  for (const tag of ['3.5.21-0', '3.6.4-0']) await pushEtcd(registry, tag, 'kubernetes');
  for (const tag of ['3.5.24-0', '3.6.5-0', '3.6.6-0']) await pushEtcd(registry, tag, 'etcd');
  const repository = kubernetesRepository();
  const mirrors = {
    'github.com/kubernetes/kubernetes': repository.path,
    'registry.k8s.io': registry.url,
  };
  return { repository, registry, config: { projects: ['kubernetes'], images: [], mirrors } };
}
