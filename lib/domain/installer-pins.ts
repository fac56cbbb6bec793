import type { Pin, Release } from './release';

/**
 * What a release's installer does with an etcd that the user sets. Each fact is one `link` pin whose
 * value is a list of words. Stored pins carry these site names.
 */
export const KUBEADM_OLD_FLAGS_SITE = 'kubeadm flags that etcd 3.7 refuses';
export const OLD_FLAGS_SITE = 'flags that etcd 3.7 refuses';
export const NEW_FLAGS_SITE = 'flags that etcd 3.5 refuses';
export const ACCEPTED_VERSIONS_SITE = 'etcd versions that can be set';

export const EMPTY_LIST = 'none';

type Pinned = Pick<Release, 'pins'>;

function listAt({ pins }: Pinned, ...sites: string[]): string[] | null {
  const pin = pins.find(({ role, site }) => role === 'link' && sites.includes(site));
  if (!pin?.raw || pin.problem !== null) return null;
  return pin.raw === EMPTY_LIST ? [] : pin.raw.split(' ');
}

/** The `--experimental-*` flags that etcd 3.7 would be given and refuse, or null if not read. */
export const flagsForOldEtcd = (release: Pinned): string[] | null =>
  listAt(release, KUBEADM_OLD_FLAGS_SITE, OLD_FLAGS_SITE);

/** The flags of etcd 3.6 that an older etcd would be given and refuse, or null if not read. */
export const flagsForNewEtcd = (release: Pinned): string[] | null =>
  listAt(release, NEW_FLAGS_SITE);

/** The etcd versions that a user may set and really get, oldest first, or null if not read. */
export const acceptedVersions = (release: Pinned): string[] | null =>
  listAt(release, ACCEPTED_VERSIONS_SITE);

/** These only serve the rules. In a table of pins they would read as something that the release ships. */
export const isForRulesOnly = ({ role, site, raw }: Pin): boolean =>
  role === 'link' &&
  (site === ACCEPTED_VERSIONS_SITE ||
    (raw === EMPTY_LIST && (site === OLD_FLAGS_SITE || site === NEW_FLAGS_SITE)));
