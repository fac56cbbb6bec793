import { describe, expect, it, onTestFinished } from 'vitest';
import { LIMITS } from '@/lib/domain/limits';
import {
  buildImage,
  buildList,
  descriptorOf,
  MEDIA_TYPES,
  rawImage,
  type TestImage,
} from '@/test/support/images';
import { HTML_PAGE } from '@/test/support/registry-faults';
import { etcdTag, registryFixtures } from '@/test/support/registry-fixture';
import { readImage, WAS_MISSING } from './read-image';

const setUp = registryFixtures(onTestFinished);
const single = (platform: string, entrypoint?: string[]) =>
  buildImage({ platforms: [platform], single: true, entrypoint });
const nested = (image: TestImage, depth: number): TestImage =>
  depth === 0 ? image : nested(buildList([{ image }], 'oci'), depth - 1);

function withConfig(mediaType: string, text: string): TestImage {
  const config = Buffer.from(text);
  const manifest = { schemaVersion: 2, config: descriptorOf(mediaType, config), layers: [] };
  return rawImage(MEDIA_TYPES.oci.single, manifest, [config]);
}

describe('what is read', () => {
  it('gives each platform its digest and size', async () => {
    const { image, read } = await setUp();
    const platforms = ['linux/amd64', 'linux/arm64'].map((platform, at) => ({
      platform,
      configPlatform: platform,
      digest: image.children[at]?.digest,
      size: Buffer.concat(image.children[at]?.blobs ?? []).length,
    }));
    expect(await read()).toEqual({
      state: 'found',
      image: { kind: 'list', digest: image.digest, entrypoint: [], platforms },
    });
  });

  it('takes the entrypoint of linux/amd64, or else of the first platform', async () => {
    const { roundTrip } = await setUp();
    const [arm, amd] = [await single('linux/arm64', ['arm']), await single('linux/amd64', ['amd'])];
    expect((await roundTrip(buildList([{ image: arm }, { image: amd }]))).entrypoint).toEqual([
      'amd',
    ]);
    expect((await roundTrip(buildList([{ image: arm }]))).entrypoint).toEqual(['arm']);
  });

  it('follows nested indexes, and asks the config where no platform is listed', async () => {
    const { roundTrip } = await setUp();
    const image = await roundTrip(nested(await single('linux/arm/v7'), LIMITS.indexDepth));
    expect(image.platforms).toMatchObject([{ platform: 'linux/arm/v7' }]);
  });

  it('leaves out attestations, artifacts and entries of unknown types', async () => {
    const { roundTrip } = await setUp();
    const other = await single('linux/s390x');
    const list = buildList([
      { image: await single('linux/amd64'), platform: 'linux/amd64' },
      { image: other, platform: 'unknown/unknown' },
      {
        image: other,
        descriptor: { annotations: { 'vnd.docker.reference.type': 'attestation-manifest' } },
      },
      { image: other, descriptor: { mediaType: 'application/xml', digest: 'blake3:00' } },
      { image: withConfig('application/vnd.oci.empty.v1+json', 'not JSON') },
    ]);
    expect((await roundTrip(list)).platforms).toMatchObject([{ platform: 'linux/amd64' }]);
  });

  it('does not parse a config of an unknown type', async () => {
    const { roundTrip, countRequests } = await setUp();
    const image = await roundTrip(
      buildList([{ image: withConfig('text/plain', '?'), platform: 'wasi/wasm' }]),
    );
    expect(image).toMatchObject({
      entrypoint: null,
      platforms: [{ platform: 'wasi/wasm', configPlatform: null }],
    });
    expect(countRequests(/blobs/)).toBe(0);
  });

  it('accepts an empty index', async () => {
    const { roundTrip } = await setUp();
    expect(await roundTrip(buildList([]))).toMatchObject({ platforms: [], entrypoint: null });
  });

  it('reads schema 1 as legacy', async () => {
    const { roundTrip } = await setUp();
    const v1Compatibility = JSON.stringify({ os: 'linux', architecture: 'amd64' });
    const image = rawImage('application/json', {
      schemaVersion: 1,
      history: [{ v1Compatibility }],
    });
    expect(await roundTrip(image)).toMatchObject({
      kind: 'legacy',
      platforms: [{ platform: 'linux/amd64', size: null }],
    });
  });

  it('goes by the bytes, not by the digest that the registry claims', async () => {
    const { image, read } = await setUp({
      headers: { 'docker-content-digest': `sha256:${'0'.repeat(64)}` },
    });
    expect(await read()).toMatchObject({ image: { digest: image.digest } });
  });

  it('prefers the digest in a reference to its tag', async () => {
    const { registry, image } = await setUp();
    const reference = { ...etcdTag('absent'), digest: image.digest };
    expect(await readImage(registry, reference, null)).toMatchObject({ state: 'found' });
  });

  it('downloads the children of two tags once', async () => {
    const { server, image, read, countRequests } = await setUp();
    await server.push('etcd', 'v2', image);
    await Promise.all([read('v1'), read('v2')]);
    expect(countRequests(/sha256/)).toBe(4);
  });
});

describe('with a known digest', () => {
  it('needs one HEAD for an unchanged image, and one for an image that is still missing', async () => {
    const { server, image, read } = await setUp();
    expect(await read('v1', image.digest)).toEqual({ state: 'unchanged' });
    expect(await read('absent', WAS_MISSING)).toEqual({ state: 'missing' });
    expect(server.requests).toMatchObject([{ method: 'HEAD' }, { method: 'HEAD' }]);
  });

  it.each(['no-digest', 'not-allowed'] as const)(
    'falls back to GET when HEAD is %s',
    async (head) => {
      const { server, image, read } = await setUp({ head });
      expect(await read('v1', image.digest)).toEqual({ state: 'unchanged' });
      expect(server.requests).toMatchObject([{ method: 'HEAD' }, { method: 'GET' }]);
    },
  );

  it.each([401, 500, HTML_PAGE, { ...HTML_PAGE, status: 404 }])(
    'is neither unchanged nor missing on the fault %j',
    async (fault) => {
      const { server, image, read } = await setUp();
      server.fail(fault);
      await expect(read('v1', image.digest)).rejects.toThrow('answered');
    },
  );
});

describe('what is refused', () => {
  it('an HTML 404 that is not labelled as HTML', async () => {
    const { server, image, read } = await setUp();
    server.fail({ status: 404, body: '\n<html>No such site</html>' });
    await expect(read('v1', image.digest)).rejects.toThrow('404 with an HTML page');
    await expect(read()).rejects.toThrow('404 with an HTML page');
  });

  it('a list with a missing child, until the child is back', async () => {
    const { server, image, read } = await setUp();
    server.remove('etcd', image.children[1]?.digest ?? '');
    await expect(read()).rejects.toThrow('referred to but not found');
    await server.push('etcd', 'v1', image);
    expect(await read()).toMatchObject({ state: 'found' });
  });

  it.each([/manifests\/sha256/, /blobs/])('bytes with the wrong digest at %s', async (match) => {
    const { server, read } = await setUp();
    server.fail('corrupt', match);
    await expect(read()).rejects.toThrow('does not match its digest');
  });

  const wide = (image: TestImage, count: number) =>
    buildList(Array.from({ length: count }, () => ({ image })));

  it.each<[string, (image: TestImage) => TestImage]>([
    ['limit of 4 nested indexes', (image) => nested(image, LIMITS.indexDepth + 1)],
    ['limit of 256 manifests', (image) => wide(image, 257)],
    ['limit of 256 manifests', (image) => wide(wide(image, 20), 20)],
    ['limit of 4,194,304 bytes', (image) => rawImage(image.mediaType, Buffer.alloc(5e6, ' '))],
    ['limit of 1,048,576 bytes', () => withConfig(MEDIA_TYPES.oci.config, ' '.repeat(2e6))],
    ['but says it is', (image) => ({ ...image, mediaType: MEDIA_TYPES.oci.list })],
    ['is not JSON', (image) => rawImage(image.mediaType, Buffer.from('{'))],
    ['malformed at manifests', () => rawImage(MEDIA_TYPES.oci.list, { schemaVersion: 2 })],
    ['malformed at digest', (image) => buildList([{ image, descriptor: { digest: '../../x' } }])],
    ['states no platform', () => withConfig(MEDIA_TYPES.oci.config, '{}')],
    ['not a container image', () => withConfig('application/vnd.cncf.helm.config.v1+json', '{}')],
  ])('a manifest, saying "%s"', async (message, build) => {
    const { roundTrip } = await setUp();
    await expect(roundTrip(build(await single('linux/amd64')))).rejects.toThrow(message);
  });
});
