import { createHash } from 'node:crypto';
import { CLA_SIGNED, PROMOTER } from '@/lib/domain/pull';
import { TestRepository, type Files } from './git';
import { startGitHub, type ListedPull, type TestGitHub } from './github';
import { buildImage, ETCD_BUILD_PLATFORMS, type TestImage } from './images';
import { kubernetesFiles } from './kubernetes-tree';
import { startRegistry, type TestRegistry } from './registry';

export const KUBERNETES = 'kubernetes/kubernetes';
export const K8S_IO = 'kubernetes/k8s.io';

/** Each of these lines has a server that only 3.6.14 clears of its advisories. */
const LINES = { '1.34': 'release-1.34', '1.35': 'release-1.35', '1.36': 'master' };
type LineName = keyof typeof LINES;

export const pinning = (line: string, server: string): Files =>
  kubernetesFiles({ line, client: '3.6.14', server: `${server}-0` });

export function promoterFile(...versions: string[]): Files {
  const lines = versions.map((version) => {
    const digest = createHash('sha256').update(version).digest('hex');
    return `    "sha256:${digest}": ["v${version}", "${version}-0"]\n`;
  });
  return { [PROMOTER.path]: `- name: etcd\n  dmap:\n${lines.join('')}` };
}

/** Pushes a commit to a pull request's ref, which is no branch of the repository. */
export function pushPull(
  repository: TestRepository,
  number: number,
  from: string,
  files: Files,
): void {
  repository.commit('scratch', files, { from });
  repository.git('update-ref', `refs/pull/${number}/head`, 'scratch');
  repository.git('update-ref', '-d', 'refs/heads/scratch');
}

/** Kubernetes, its image promoter, its registry and GitHub, before a round of bumps. */
export class Flight {
  readonly repository = new TestRepository()
    .commit('master', pinning('1.34', '3.6.11'), { date: '2026-05-01' })
    .release('v1.34.0', 'release-1.34', {}, { from: 'master' })
    .commit('master', pinning('1.35', '3.6.11'))
    .release('v1.35.0', 'release-1.35', {}, { from: 'master' })
    .commit('master', pinning('1.36', '3.6.11'));

  readonly promoter = new TestRepository('main').commit('main', promoterFile('3.6.11', '3.6.12'));

  private constructor(
    readonly github: TestGitHub,
    readonly registry: TestRegistry,
  ) {}

  static async start(): Promise<Flight> {
    const flight = new Flight(await startGitHub(), await startRegistry());
    // Runs follow each other here far more quickly than on any schedule.
    flight.github.limits.search.limit = 1000;
    for (const version of ['3.6.11', '3.6.12']) await flight.publish(version);
    return flight;
  }

  get config(): { projects: string[]; inspectLayers: string; mirrors: Record<string, string> } {
    const mirrors = {
      [`github.com/${KUBERNETES}`]: this.repository.path,
      [PROMOTER.repository]: this.promoter.path,
      'registry.k8s.io': this.registry.url,
      'gcr.io': this.registry.url,
      'api.github.com': this.github.url,
    };
    return { projects: ['kubernetes'], inspectLayers: 'none', mirrors };
  }

  /** etcd's own registry has the image from its release on, long before it is promoted. */
  async release(version: string): Promise<TestImage> {
    const image = await buildImage({
      platforms: ETCD_BUILD_PLATFORMS,
      files: { '/etcd': version },
    });
    await this.registry.push('etcd-development/etcd', `v${version}`, image);
    return image;
  }

  async publish(version: string): Promise<void> {
    await this.registry.push('etcd', `${version}-0`, await this.release(version));
  }

  open(
    number: number,
    line: LineName,
    change: string | Files,
    more: Partial<ListedPull> = {},
  ): void {
    const files = typeof change === 'string' ? pinning(line, change) : change;
    pushPull(this.repository, number, LINES[line], files);
    this.github.put({ repository: KUBERNETES, number, base: LINES[line], ...more });
    this.label(number, ...(more.labels ?? []));
  }

  /** Its author has signed the contributor agreement. */
  label(number: number, ...labels: string[]): void {
    this.github.put({ repository: KUBERNETES, number, labels: [...labels, CLA_SIGNED] });
  }

  merge(number: number, line: LineName, version: string): void {
    const message = `Merge pull request #${number} from someone/etcd\n\nBump etcd`;
    this.repository.commit(LINES[line], pinning(line, version), { message }).git('gc', '--auto');
    this.github.put({ repository: KUBERNETES, number, state: 'closed' });
  }

  proposePromotion(number: number, version: string): void {
    pushPull(this.promoter, number, 'main', promoterFile('3.6.11', '3.6.12', version));
    this.github.put({ repository: K8S_IO, number, title: 'Promote etcd', base: 'main' });
  }

  promote(number: number, version: string): void {
    this.promoter.commit('main', promoterFile('3.6.11', '3.6.12', version)).git('gc', '--auto');
    this.github.put({ repository: K8S_IO, number, state: 'closed' });
  }

  async close(): Promise<void> {
    await Promise.all([this.github.close(), this.registry.close()]);
  }
}
