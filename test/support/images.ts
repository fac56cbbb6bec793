import type { PlatformFields } from '@/lib/domain/platform';
import { buildLayer, digestOf, type TestLayer } from './registry-layers';

/** Those of `registry.k8s.io/etcd:3.6.4-0`, which Kubernetes built. */
export const KUBERNETES_BUILD_PLATFORMS: readonly string[] = [
  'linux/amd64',
  'linux/arm/v7',
  'linux/arm64',
  'linux/ppc64le',
  'linux/s390x',
  'windows/amd64:10.0.17763.7558',
  'windows/amd64:10.0.20348.3932',
];

/** Those of `registry.k8s.io/etcd:3.6.5-0`, which etcd built. */
export const ETCD_BUILD_PLATFORMS: readonly string[] = [
  'linux/amd64',
  'linux/arm64',
  'linux/ppc64le',
  'linux/s390x',
];

export const MEDIA_TYPES = {
  docker: {
    list: 'application/vnd.docker.distribution.manifest.list.v2+json',
    single: 'application/vnd.docker.distribution.manifest.v2+json',
    config: 'application/vnd.docker.container.image.v1+json',
    layer: 'application/vnd.docker.image.rootfs.diff.tar.gzip',
  },
  oci: {
    list: 'application/vnd.oci.image.index.v1+json',
    single: 'application/vnd.oci.image.manifest.v1+json',
    config: 'application/vnd.oci.image.config.v1+json',
    layer: 'application/vnd.oci.image.layer.v1.tar+gzip',
  },
} as const;

type Format = keyof typeof MEDIA_TYPES;

/** A manifest, with all that it refers to. */
export interface TestImage {
  digest: string;
  mediaType: string;
  manifest: Buffer;
  children: readonly TestImage[];
  blobs: readonly Buffer[];
}

export interface ImageOptions {
  /** Such as `linux/arm/v7` or `windows/amd64:10.0.17763.7558`. */
  platforms: readonly string[];
  /** Contents by absolute path. By default, one `/usr/local/bin/etcd`. */
  files?: Record<string, string>;
  /** Adds a base layer with `/bin/sh`. */
  shell?: boolean;
  /** The first platform's own manifest, with no list around it. */
  single?: boolean;
  format?: Format;
  /** What a config says, by the platform in the list, where the two are to differ. */
  configPlatforms?: Record<string, string>;
  entrypoint?: readonly string[];
  /** Exact layers, base first, in place of `files` and `shell`. */
  layers?: readonly TestLayer[];
}

export interface ListEntry {
  image: TestImage;
  platform?: string;
  /** Overrides or adds to what the list says of the image. */
  descriptor?: Record<string, unknown>;
}

/** The same options always give the same bytes, and a platform's image is the same in any list. */
export async function buildImage(options: ImageOptions): Promise<TestImage> {
  const layers = options.layers ?? (await defaultLayers(options));
  const entries = options.platforms.map((platform) => ({
    platform,
    image: buildSingle(platform, layers, options),
  }));
  const [first] = entries;
  return options.single && first ? first.image : buildList(entries, options.format);
}

export function buildList(entries: readonly ListEntry[], format: Format = 'docker'): TestImage {
  const mediaType = MEDIA_TYPES[format].list;
  const manifests = entries.map(({ image, platform, descriptor }) => ({
    ...descriptorOf(image.mediaType, image.manifest),
    ...(platform && { platform: platformFields(platform) }),
    ...descriptor,
  }));
  const children = entries.map(({ image }) => image);
  return { ...rawImage(mediaType, { schemaVersion: 2, mediaType, manifests }), children };
}

/** Any document served as a manifest, well-formed or not. */
export function rawImage(
  mediaType: string,
  document: unknown,
  blobs: readonly Buffer[] = [],
): TestImage {
  const manifest = Buffer.isBuffer(document) ? document : Buffer.from(JSON.stringify(document));
  return { digest: digestOf(manifest), mediaType, manifest, children: [], blobs };
}

export const descriptorOf = (
  mediaType: string,
  bytes: Buffer,
): { mediaType: string; digest: string; size: number } => ({
  mediaType,
  digest: digestOf(bytes),
  size: bytes.length,
});

async function defaultLayers({ files, shell }: ImageOptions): Promise<TestLayer[]> {
  const base = shell ? [await buildLayer({ '/bin/sh': 'a shell' })] : [];
  return [...base, await buildLayer(files ?? { '/usr/local/bin/etcd': 'etcd' })];
}

function buildSingle(
  platform: string,
  layers: readonly TestLayer[],
  options: ImageOptions,
): TestImage {
  const types = MEDIA_TYPES[options.format ?? 'docker'];
  const config = Buffer.from(
    JSON.stringify({
      ...platformFields(options.configPlatforms?.[platform] ?? platform),
      config: { Entrypoint: options.entrypoint },
      rootfs: { type: 'layers', diff_ids: layers.map((one) => one.diffId ?? digestOf(one.bytes)) },
      history: layers.map(() => ({ created_by: `a build for ${platform}` })),
    }),
  );
  const manifest = {
    schemaVersion: 2,
    mediaType: types.single,
    config: descriptorOf(types.config, config),
    layers: layers.map(({ bytes, descriptor }) => ({
      ...descriptorOf(types.layer, bytes),
      ...descriptor,
    })),
  };
  return rawImage(types.single, manifest, [config, ...layers.map(({ bytes }) => bytes)]);
}

function platformFields(platform: string): PlatformFields {
  const [name = '', version] = platform.split(':');
  const [os = '', architecture = '', variant] = name.split('/');
  return { os, architecture, variant, 'os.version': version };
}
