import { BLANK_PIN, KUBEADM_MAP_SITE, serverPin } from './pins';
import type { Pin, Release } from './release';
import { isOlder, minorOf, shiftMinor } from './version';
import { listed } from './wording';

type Pinned = Pick<Release, 'pins'>;

/** The entries of kubeadm's map for the Kubernetes minors other than the release's own. */
export const mapEntries = ({ pins }: Pinned): Pin[] =>
  pins.filter(({ role }) => role === 'other-line');

/** The entries on an older etcd minor than the release's own. No bump of its server moves them. */
export function olderMinorEntries(release: Pinned): Pin[] {
  const own = serverPin(release)?.version;
  return mapEntries(release).filter(
    ({ version }) => own && version && isOlder(minorOf(version), minorOf(own)),
  );
}

/** kubeadm installs a control plane of its own minor, or of this one. */
export function previousMinor({ kubernetes: [own] }: Pick<Release, 'kubernetes'>): string | null {
  return own === undefined ? null : shiftMinor(own, -1);
}

/** What a release's kubeadm installs for the previous minor. The bundled data does not say. */
export function previousMinorPin(release: Pick<Release, 'pins' | 'kubernetes'>): Pin | undefined {
  const [server, minor] = [serverPin(release), previousMinor(release)];
  if (server?.site !== KUBEADM_MAP_SITE || server.path === null || minor === null) return undefined;
  const unknown = (problem: string): Pin => {
    const { site, path, lineNumber } = server;
    return {
      ...BLANK_PIN,
      site,
      role: 'other-line',
      path,
      lineNumber,
      kubernetes: [minor],
      problem,
    };
  };
  const entries = mapEntries(release);
  const [entry, ...rivals] = entries.filter(({ kubernetes }) => kubernetes.includes(minor));
  if (rivals.some(({ raw }) => raw !== entry?.raw))
    return unknown(`it has two entries for ${minor}`);
  const decided = entry ?? entries.find(({ kubernetes }) => kubernetes.length === 0);
  if (decided) return { ...decided, kubernetes: [minor] };
  // Outside its keys kubeadm takes the nearest. The server has a note if it was chosen that way too.
  const isSkipped =
    server.note === null && entries.some(({ kubernetes: [key] }) => key && isOlder(key, minor));
  if (isSkipped) return unknown(`it skips the key for ${minor}`);
  return { ...server, role: 'other-line', kubernetes: [minor] };
}

/** A pin's site. The entries of the map share one, so they are told apart by their minor. */
export const pinName = ({ site, role, kubernetes }: Pin): string =>
  role === 'other-line' ? `${site} for ${kubernetes.join()}` : site;

export const entriesText = (minors: readonly string[]): string =>
  `kubeadm's ${minors.length === 1 ? 'entry' : 'entries'} for ${listed(minors)}`;
