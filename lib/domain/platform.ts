export interface PlatformFields {
  os: string;
  architecture: string;
  variant?: string | undefined;
  'os.version'?: string | undefined;
}

/** The fourth part of a Windows version is its monthly patch, which is not another platform. */
export function formatPlatform(fields: PlatformFields): string {
  const variant = fields.variant ? `/${fields.variant}` : '';
  const build = fields['os.version']?.split('.').slice(0, 3).join('.');
  return `${fields.os}/${fields.architecture}${variant}${build ? `:${build}` : ''}`;
}

const SAME_PLATFORM: Readonly<Record<string, string>> = {
  'linux/arm': 'linux/arm/v7',
  'linux/arm64/v8': 'linux/arm64',
  'linux/amd64/v1': 'linux/amd64',
};

/** The spelling under which two platforms are compared. */
export const platformKey = (platform: string): string => SAME_PLATFORM[platform] ?? platform;

/** `os/arch` alone: one column of the matrix. */
export const platformFamily = (platform: string): string =>
  platform.split(/[/:]/).slice(0, 2).join('/');

export function platformsMissingFrom(have: readonly string[], wanted: readonly string[]): string[] {
  const keys = new Set(have.map(platformKey));
  return [...new Set(wanted.map(platformKey))].filter((key) => !keys.has(key));
}

/** A config often leaves out the variant or Windows build that its index entry states. */
export function platformsContradict(index: string, config: string): boolean {
  if (platformFamily(index) !== platformFamily(config)) return true;
  const details = (platform: string): (string | undefined)[] => {
    const [name = '', build] = platform.split(':');
    return [name.split('/')[2], build];
  };
  const stated = details(config);
  return details(index).some((detail, at) => detail && stated[at] && detail !== stated[at]);
}

export const USUAL_PLATFORM_FAMILIES: readonly string[] = [
  'linux/amd64',
  'linux/arm',
  'linux/arm64',
  'linux/ppc64le',
  'linux/s390x',
  'windows/amd64',
];

/** The usual columns, and any other that an image has. */
export const platformColumns = (platforms: readonly string[]): string[] =>
  [...new Set([...USUAL_PLATFORM_FAMILIES, ...platforms.map(platformFamily)])].sort();

/** etcd's own support tier for a platform; null where it gives no support. */
export function etcdSupportTier(platform: string): 1 | 3 | null {
  const family = platformFamily(platform);
  if (['linux/amd64', 'linux/arm64'].includes(family)) return 1;
  const bestEffort = ['linux/ppc64le', 'linux/s390x', 'windows/amd64'].includes(family);
  return bestEffort || family.startsWith('darwin/') ? 3 : null;
}
