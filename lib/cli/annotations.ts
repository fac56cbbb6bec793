import { capitalized, detailOf } from '@/lib/document/findings';
import type { Finding } from '@/lib/domain/finding';
import { canonicalImage } from '@/lib/domain/image-reference';
import { mapEntries, pinName } from '@/lib/domain/kubeadm-map';
import { clientPin, isShippedServer, serverPins } from '@/lib/domain/pins';
import type { Pin, Release } from '@/lib/domain/release';
import { isOfApiserver, purposeOf } from '@/lib/domain/stored-codes';
import { LEVEL_LABELS } from '@/lib/domain/wording';

type Pinned = Pick<Release, 'pins'>;

export type Severity = 'error' | 'warning' | 'notice';

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** One of GitHub Actions' workflow commands, which the runner shows on that line of that file. */
export function annotation(
  severity: Severity,
  title: string,
  message: string,
  place?: Partial<Pick<Pin, 'path' | 'lineNumber'>>,
): string {
  const properties = Object.entries({ title, file: place?.path, line: place?.lineNumber })
    .flatMap(([name, value]) => (value ? `${name}=${escapeProperty(String(value))}` : []))
    .join();
  return `::${severity} ${properties}::${escapeData(message)}\n`;
}

const isInTree = ({ path, upstream }: Pin): boolean => path !== null && !upstream;

const isSamePin = (a: Pin, b: Pin): boolean =>
  a.site === b.site && a.path === b.path && a.kubernetes.join() === b.kubernetes.join();

/** The ways in which a finding's subjects name a pin. */
const namesOf = ({ site, path, raw, image }: Pin): string[] => [
  site,
  `${site} (${path ?? ''})`,
  `${site} ${raw ?? ''}`,
  ...(image ? [image, canonicalImage(image)] : []),
];

/** Of pins that are alike, the one that users get comes first. */
function pinsNamedBy({ id, subjects }: Finding, release: Pinned): Pin[] {
  const entries = mapEntries(release).filter((pin) => subjects.includes(pinName(pin)));
  if (entries.length > 0) return entries;
  const named = [...serverPins(release), ...release.pins].filter((pin) =>
    namesOf(pin).some((name) => subjects.includes(name)),
  );
  if (id === 'pin-unreadable') return named.filter(({ problem }) => problem !== null);
  if (id !== 'pin-drift') return named;
  // One site may have several values in a file, of which only some have drifted.
  const isOdd = ({ raw }: Pin): boolean => raw !== serverPins(release)[0]?.raw;
  return named.some(isOdd) ? named.filter(isOdd) : named;
}

/** The servers that a finding is about. An upgrade rule has the version that the move starts from. */
function serversBehind({ about, version }: Finding, head: Pinned, base?: Pinned): Pin[] {
  const servers = head.pins.filter(isShippedServer);
  const had =
    about === 'upgrade' ? (base?.pins.filter((pin) => pin.version === version) ?? []) : [];
  const isMoved = (pin: Pin): boolean =>
    had.some((old) => isSamePin(old, pin) && old.raw !== pin.raw);
  const exact = [...servers.filter(isMoved), ...servers.filter((pin) => pin.version === version)];
  return exact.length > 0 ? exact : servers;
}

/** The pins that a finding may be about, the likeliest first. */
function pinsBehind(finding: Finding, head: Pinned, base?: Pinned): Pin[] {
  if (isOfApiserver(finding)) return head.pins.filter(({ role }) => role === 'kubernetes');
  const named = pinsNamedBy(finding, head);
  if (named.length === 0 && finding.about === 'client') return [clientPin(head) ?? []].flat();
  const own = named.length > 0 ? named : serversBehind(finding, head, base);
  // A server that is inherited has no line here, but the pin that brings it does.
  return own.some(isInTree)
    ? own
    : head.pins.filter((pin) => pin.role === 'kubernetes' || purposeOf(pin) === 'step');
}

/**
 * With a `base`, a pin that the change has moved comes first, since that line is in the diff. `shown` is
 * the commit whose files GitHub shows, if the head is a merge in which the pin may be on another line.
 */
export function findingAnnotation(
  severity: Severity,
  finding: Finding,
  head: Pinned,
  { base, shown }: { base?: Pinned | undefined; shown?: Pinned | undefined } = {},
): string {
  const pins = pinsBehind(finding, head, base).filter(isInTree);
  const hasMoved = (pin: Pin): boolean =>
    base?.pins.some((old) => isSamePin(old, pin) && old.raw === pin.raw) === false;
  const pin = pins.find(hasMoved) ?? pins[0];
  const place =
    (pin && shown?.pins.find((each) => isSamePin(each, pin) && each.raw === pin.raw)) ?? pin;
  const title = `${LEVEL_LABELS[finding.level]}: ${capitalized(finding.label)}`;
  return annotation(severity, title, `${detailOf(finding)} (${finding.id})`, place);
}
