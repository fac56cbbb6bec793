import { compareText, unique } from '@/lib/domain/collections';
import { compareVersions, minorOf, newestVersion } from '@/lib/domain/version';
import type { Candidate } from './candidates';
import { EVIDENCE } from './evidence';
import type { Survey } from './survey';

/** A declaration has 50 pins at most, with its clients and its Kubernetes. */
const MAX_SERVERS = 40;

/** Why the evidence does not single out one pin. */
export type Doubt = 'disagreement' | 'no-setting' | 'missing-files';

export interface Choice {
  /** The first decides what users get. It is empty if there is a doubt. */
  declared: Candidate[];
  /** What is left to the maintainer, the likeliest first. */
  others: Candidate[];
  inherits: boolean;
  doubt: Doubt | null;
}

const isForUsers = ({ pin }: Candidate): boolean => pin.audience === undefined;
const isSetting = (each: Candidate): boolean => each.evidence === 'setting' && each.isReadable;
const isNamed = ({ evidence }: Candidate): boolean => ['setting', 'setup'].includes(evidence);
const isDefault = ({ pin }: Candidate): boolean => /default/i.test(pin.name + pin.file);
const minorFor = ({ pin }: Candidate): string => pin.kubernetes ?? '999';
const agree = (all: readonly Candidate[]): boolean =>
  all.every(({ version }) => version === all[0]?.version);

/** The order in which they are written. It never decides between two versions. */
const inOrder = (a: Candidate, b: Candidate): number =>
  Number(isForUsers(b)) - Number(isForUsers(a)) ||
  EVIDENCE.indexOf(a.evidence) - EVIDENCE.indexOf(b.evidence) ||
  compareVersions(minorFor(b), minorFor(a)) ||
  Number(isDefault(b)) - Number(isDefault(a)) ||
  compareText(a.pin.file, b.pin.file);

/** The rule for a pin: one of these is a setting, and none of them has another version. */
const singledOut = (all: readonly Candidate[]): Candidate | undefined =>
  agree(all) ? all.find(isSetting) : undefined;

/**
 * Of a table by Kubernetes minor, only the default Kubernetes' entry has a say, or else the newest.
 * The others also explain a mention of their versions.
 */
function withSay(servers: readonly Candidate[], kubernetes: Candidate | undefined): Candidate[] {
  const entries = servers.filter(({ pin }) => pin.kubernetes);
  const usual = entries.find((each) => minorFor(each) === minorOf(kubernetes?.version ?? '0'));
  const minor = usual?.pin.kubernetes ?? newestVersion(entries.map(minorFor));
  return servers.filter((each) =>
    each.pin.kubernetes
      ? each.pin.kubernetes === minor
      : isNamed(each) || !entries.some((entry) => agree([entry, each])),
  );
}

/** Where the entries of a table by Kubernetes minor are: their file and name without the minor. */
const tableKey = ({ pin }: Candidate): string =>
  `${pin.file} ${pin.name}`.replace(/1\\?\.\d\d|\d+(?=:)/g, '');

/** The lead, the other entries of its table, and their copies, so that a bump leaves none behind. */
function withCopies(lead: Candidate, servers: readonly Candidate[]): Candidate[] {
  const settings = servers.filter(
    (each) => each.isReadable && (isNamed(each) || !isForUsers(each)),
  );
  const table = settings.filter((each) => lead.pin.kubernetes && tableKey(each) === tableKey(lead));
  const entries = unique([lead, ...table]);
  const copies = entries.flatMap((entry) =>
    settings.filter((each) => minorFor(each) === minorFor(entry) && agree([each, entry])),
  );
  return unique([...entries, ...copies]).slice(0, MAX_SERVERS);
}

/** Decides which candidates to declare. Null if none could be the etcd that users get. */
export function choosePins(
  survey: Survey,
  isEtcdRelease: (version: string) => boolean,
): Choice | null {
  const all = survey.candidates.sort(inOrder);
  const servers = all.filter(
    ({ pin, version }) => pin.role === 'server' && (version === null || isEtcdRelease(version)),
  );
  const shipped = servers.filter((each) => isForUsers(each) && each.evidence !== 'aside');
  const client = all.filter(({ pin, isReadable }) => pin.role === 'client' && isReadable);
  // Code compares with many versions of Kubernetes, so a mere mention of one says nothing.
  const versions = all.filter(
    (each) => each.pin.role === 'kubernetes' && isForUsers(each) && isNamed(each),
  );
  const forKubeadm = survey.runsKubeadm ? versions : [];
  const kubernetes = singledOut(versions.filter(isDefault));

  const inherits = shipped.length === 0;
  const voices = inherits ? forKubeadm : withSay(shipped, kubernetes);
  if (voices.length === 0) return null;
  const agreed = singledOut(voices);
  // Any kubeadm config names a Kubernetes, so it must be the default. A computed etcd may replace kubeadm's.
  const isInherited = agreed && isDefault(agreed) && !survey.firstSetting;
  const lead = inherits && !isInherited ? undefined : agreed;
  if (!lead || survey.unread > 0) {
    const doubt = lead ? 'missing-files' : agree(voices) ? 'no-setting' : 'disagreement';
    return { declared: [], others: [...servers, ...client, ...forKubeadm], inherits: false, doubt };
  }
  // Many a Kubernetes version is only a tool's, so one is taken only as a default or beside the etcd.
  const runs = kubernetes ?? singledOut(versions.filter(({ pin }) => pin.file === lead.pin.file));
  const declared = inherits
    ? [lead, ...client]
    : [withCopies(lead, servers), client, runs ?? []].flat();
  const others = servers.filter((each) => !declared.includes(each));
  return { declared, others, inherits, doubt: null };
}
