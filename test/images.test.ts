import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { loadConfig } from '@/lib/config/config';
import type { Image } from '@/lib/domain/image';
import { etcdSupportTier } from '@/lib/domain/platform';
import { freshContext } from '@/lib/ingest/context';
import { readImages } from '@/lib/ingest/read-images';
import { compare } from '@/lib/answers/compare/compare';
import { imageIn } from '@/lib/answers/arguments/image';
import { imagesView, imageView } from '@/lib/answers/images/images';
import { projectIn } from '@/lib/answers/context';
import {
  skipsDockerRegistry,
  startDockerRegistry,
  type DockerRegistry,
} from './support/docker-registry';
import { buildImage, ETCD_BUILD_PLATFORMS, type ImageOptions } from './support/images';
import { installation } from './support/product';
import { startRegistry } from './support/registry';
import { findingIn, kubernetesRelease, contextOf, viewOf } from '@/test/support/contexts';
import { pushEtcd } from './support/world';

const etcd = (tag: string): string => `registry.k8s.io/etcd:${tag}`;
const TWO_PLATFORMS = ['linux/amd64', 'linux/arm64'];

function imageTests(start: () => Promise<DockerRegistry>): void {
  let registry: DockerRegistry;
  beforeAll(async () => void (registry = await start()));
  afterAll(() => registry.close());

  const push = async (tag: string, options: ImageOptions, repository = 'etcd') =>
    registry.push(repository, tag, await buildImage(options));

  async function read(references: string[], stored: Image[] = [], url = registry.url) {
    const env = installation({ mirrors: { 'registry.k8s.io': url, 'gcr.io': url } });
    const context = freshContext({
      config: loadConfig({ ...env, ETCD_SKEW_OFFLINE: '1' }),
      cacheFolder: '',
      log: () => undefined,
      clock: () => new Date('2026-08-23T12:00:00Z'),
    });
    const images = await readImages(context, stored, { read: references, open: references });
    return { images, failing: context.sources.failing };
  }

  test('a release whose image comes from another build has lost Windows, arm/v7 and the shell', async () => {
    await pushEtcd(registry, '3.6.4-0', 'kubernetes');
    await pushEtcd(registry, '3.6.5-0', 'etcd');
    const { images } = await read([etcd('3.6.4-0'), etcd('3.6.5-0')]);
    const releases = [
      kubernetesRelease('v1.34.1', '3.6.4-0'),
      kubernetesRelease('v1.34.2', '3.6.5-0'),
    ];
    const { release } = viewOf(contextOf({ releases, images }), 'v1.34.2');
    expect(findingIn(release, 'platform-lost')?.subjects).toEqual([
      'linux/arm/v7',
      'windows/amd64:10.0.17763',
      'windows/amd64:10.0.20348',
    ]);
    expect(findingIn(release, 'shell-lost')?.level).toBe('caution');
  });

  test("an image is traced to etcd's own build by its content, even in another list", async () => {
    const files = { '/usr/local/bin/etcd': 'etcd 3.6.7' };
    await push('3.6.7-0', { platforms: ETCD_BUILD_PLATFORMS, files });
    await push(
      'v3.6.7',
      { platforms: ETCD_BUILD_PLATFORMS.toReversed(), files },
      'etcd-development/etcd',
    );
    await push('3.6.7-1', { platforms: ETCD_BUILD_PLATFORMS });
    const context = contextOf(
      await read([etcd('3.6.7-0'), etcd('3.6.7-1'), 'gcr.io/etcd-development/etcd:v3.6.7']),
    );
    expect(imageView(context, imageIn(context.index, '3.6.7-0')).twins).toEqual([
      'gcr.io/etcd-development/etcd:v3.6.7',
    ]);
    expect([...TWO_PLATFORMS, 'windows/amd64:10.0.17763'].map(etcdSupportTier)).toEqual([1, 1, 3]);
  });

  test('revisions of one version drift by digest, and a tag can be missing and then move', async () => {
    const tags = ['3.2.24', '3.2.24-0', '3.2.24-1'].map(etcd);
    const clean = { '/usr/local/bin/etcd': 'etcd 3.2.24' };
    const releaseWith = (images: Image[], server: string, others: string) =>
      viewOf(
        contextOf({
          images,
          releases: [kubernetesRelease('v1.12.0', server, { others, registry: 'k8s.gcr.io' })],
        }),
        'v1.12.0',
      ).release;

    await push('3.2.24-0', { platforms: ['linux/amd64'], single: true, files: clean });
    await push('3.2.24', { platforms: TWO_PLATFORMS, files: clean });
    const { images: unpromoted } = await read(tags);
    expect(findingIn(releaseWith(unpromoted, '3.2.24', '3.2.24-0'), 'pin-drift')?.level).toBe(
      'caution',
    );
    expect(
      compare(contextOf({ images: unpromoted }), { from: '3.2.24-0', to: '3.2.24' }),
    ).toMatchObject({
      from: { kind: 'image', project: null, line: null, image: { kind: 'single' } },
      to: { image: { kind: 'list' } },
      sameImage: false,
    });
    expect(findingIn(releaseWith(unpromoted, '3.2.24', '3.2.24-1'), 'image-missing')?.level).toBe(
      'caution',
    );
    expect(findingIn(releaseWith(unpromoted, '3.2.24-1', '3.2.24-1'), 'image-missing')?.level).toBe(
      'known-bad',
    );

    await push('3.2.24-1', {
      platforms: TWO_PLATFORMS,
      files: { ...clean, '/usr/local/bin/etcd-3.2.18': 'stray' },
    });
    const { images: stray } = await read(tags, unpromoted);
    await push('3.2.24-1', { platforms: TWO_PLATFORMS, files: clean });
    const { images } = await read(tags, stray);
    const release = releaseWith(images, '3.2.24', '3.2.24-1');
    expect(findingIn(release, 'pin-drift')).toBeUndefined();
    expect(findingIn(release, 'tag-moved')?.subjects).toEqual([etcd('3.2.24-1')]);

    const context = contextOf({ images });
    const [earlier = ''] = imageView(context, imageIn(context.index, '3.2.24-1')).earlier.values();
    expect(compare(context, { from: earlier, to: '3.2.24-1' }).files).toMatchObject([
      { path: '/usr/local/bin/etcd-3.2.18', to: null },
    ]);
  });

  test('an arm64 entry whose config says amd64 is mislabelled', async () => {
    await push('3.4.13-0', {
      platforms: TWO_PLATFORMS,
      configPlatforms: { 'linux/arm64': 'linux/amd64' },
    });
    const context = contextOf({
      ...(await read([etcd('3.4.13-0')])),
      releases: [kubernetesRelease('v1.20.0', '3.4.13-0')],
    });
    expect(findingIn(viewOf(context, 'v1.20.0').release, 'platform-mislabelled')?.subjects).toEqual(
      ['linux/arm64'],
    );
  });

  test("an image's version is that of its tag, whatever its binary is", async () => {
    await push('3.5.0-0', {
      platforms: TWO_PLATFORMS,
      files: { '/usr/local/bin/etcd': 'etcd Version: 3.4.13' },
    });
    const context = contextOf(await read([etcd('3.5.0-0')]));
    expect(imageView(context, imageIn(context.index, '3.5.0-0')).version).toBe('3.5.0');
  });

  test('released, pullable, missing and could not check are four different answers', async () => {
    await pushEtcd(registry, '3.6.12-0', 'etcd');
    const releases = [kubernetesRelease('v1.36.0', '3.6.11-0')];
    const answers = ({ images, failing }: Awaited<ReturnType<typeof read>>): string[] => {
      const context = contextOf({ releases, images }, undefined, failing);
      return imagesView(context, projectIn(context, 'kubernetes')).candidates.map(
        ({ version, availability }) => `${version} ${availability}`,
      );
    };
    const healthy = await read([etcd('3.6.12-0'), etcd('3.6.13-0')]);
    expect(answers(healthy)).toEqual(['3.6.14 released', '3.6.13 missing', '3.6.12 pullable']);

    const broken = await startRegistry();
    broken.fail(401);
    const outage = await read(
      [etcd('3.6.13-0'), etcd('3.6.14-0')],
      healthy.images,
      broken.url,
    ).finally(() => broken.close());
    expect(answers(outage)).toEqual([
      '3.6.14 could-not-check',
      '3.6.13 could-not-check',
      '3.6.12 pullable',
    ]);
  });
}

describe('on the loopback registry', () => imageTests(startRegistry));
describe.skipIf(skipsDockerRegistry)('on docker-registry', () => imageTests(startDockerRegistry));
