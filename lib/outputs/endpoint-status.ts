import { listAt, textAt, valueAt } from './documents';
import { inTables } from './rows';
import {
  addressKeys,
  addressOf,
  etcdVersion,
  hexId,
  idKey,
  managedBy,
  member,
  nameKeys,
  plainName,
  workloadOf,
  type MemberSighting,
  type Sighting,
} from './sighting';

interface Status {
  endpoint: string | null | undefined;
  /** In hexadecimal. */
  id: string | null | undefined;
  version: string | null | undefined;
  peers: string | null;
  isLeader?: boolean | null;
  isLearner?: boolean;
}

/** A StatefulSet's pod is reached as `pod.service.namespace.svc`. */
const POD_HOST = /^([\w-]+-\d+)\.[\w-]+\.([\w-]+)\.svc[.:]/;

function statusOf(status: Status): MemberSighting {
  const { endpoint, id, version, peers, isLeader = null, isLearner = false } = status;
  const address = addressOf(endpoint ?? '');
  const [, pod, namespace] = POD_HOST.exec(address ?? '') ?? [];
  return member('status', {
    name: address ?? id ?? null,
    version: etcdVersion(version),
    keys: [...addressKeys([endpoint ?? '']), ...nameKeys(pod), ...(id ? [idKey(id)] : [])],
    group: pod && namespace ? workloadOf(namespace, pod) : null,
    peers,
    isLeader,
    isLearner,
  });
}

/** A cluster that has lost its leader names the id 0. */
const leads = (id: string | null | undefined, leader: string | null | undefined): boolean | null =>
  id && leader && /[^0]/.test(leader) ? id === leader : null;

function ofCluster(id: string | null | undefined): string | null {
  const hex = hexId(id);
  return hex && `cluster ${hex}`;
}

/** `etcdctl endpoint status -w json`. */
export const readStatusJson = (document: unknown): Sighting[] =>
  listAt(document).flatMap((each) =>
    textAt(each, 'Endpoint') === null || textAt(each, 'Status', 'version') === null
      ? []
      : statusOf({
          endpoint: textAt(each, 'Endpoint'),
          id: hexId(textAt(each, 'Status', 'header', 'member_id')),
          version: textAt(each, 'Status', 'version'),
          peers: ofCluster(textAt(each, 'Status', 'header', 'cluster_id')),
          isLeader: leads(
            textAt(each, 'Status', 'header', 'member_id'),
            textAt(each, 'Status', 'leader'),
          ),
          isLearner: valueAt(each, 'Status', 'isLearner') === true,
        }),
  );

/**
 * Every etcdctl starts a row with the endpoint, the id and the version, in the table and in the simple
 * format. The storage version comes after those. From 3.7 the table is drawn with box characters.
 */
const STATUS_ROW =
  /(?<![^\s|│"'`“])([\w.[-]{1,253}:[^\s|│,"]{1,300})[ \t]{0,200}[|│,][ \t]{0,40}([0-9a-f]{1,16})[ \t]{0,40}[|│,][ \t]{0,40}(\d\.\d{1,3}\.[\w.+-]{1,60})[ \t]{0,40}[|│,](?=(?:[^|│,\n]{1,40}[|│,]){1,5}?[ \t]{0,40}(true|false)\b(?: {0,40}[|│,] {0,40}(true))?|)/gi;

const readRows = (text: string): Sighting[] =>
  inTables(text, STATUS_ROW, ([endpoint, id, version, leader, learner], peers) =>
    statusOf({
      endpoint,
      id,
      version,
      peers,
      isLeader: leader ? leader === 'true' : null,
      isLearner: learner === 'true',
    }),
  );

/** A line that has a status row's size, whether it leads, and raft's counters. */
const ROW_END =
  /\d [kMG]?B[^\n]{0,120}[|│,] {0,40}(?:true|false) {0,40}[|│,] {0,40}\d{1,20} {0,40}[|│,]/;

/** People mask addresses and ids before they share a table. Such a row is a member all the same. */
const readMaskedRows = (text: string): Sighting[] =>
  text.split('\n').flatMap((line) => {
    if (line.length > 2000 || !ROW_END.test(line) || line.search(STATUS_ROW) !== -1) return [];
    const [endpoint, id = '', version] = line
      .replace(/^[\s>]*[|│]/, '')
      .split(/[|│,]/)
      .map((cell) => cell.trim());
    // With a column cut out, the third cell is the storage version.
    const isInPlace = etcdVersion(id) === null && etcdVersion(endpoint) === null;
    return member('status', {
      version: isInPlace ? etcdVersion(version) : null,
      keys: /^[0-9a-f]{8,16}$/.test(id) ? [idKey(id)] : [],
    });
  });

export const readStatusRows = (text: string): Sighting[] => [
  ...readRows(text),
  ...readMaskedRows(text),
];

/** `-w fields` gives each member a block that starts with its cluster's id. */
const readFields = (text: string): Sighting[] =>
  text
    .split(/(?="ClusterID" : )/)
    .filter((block) => block.startsWith('"ClusterID" : '))
    .flatMap((block) => {
      const field = (name: string): string | undefined =>
        new RegExp(`"${name}" : "?([^\\s"]{1,300})`).exec(block)?.[1];
      const [endpoint, version] = [field('Endpoint'), field('Version')];
      const [id, peers] = [hexId(field('MemberID')), ofCluster(field('ClusterID'))];
      // `etcdctl get` prints a key's "Version" in the same form, but no endpoint.
      if (!endpoint || !version) return [];
      const isLeader = leads(field('MemberID'), field('Leader'));
      return statusOf({
        endpoint,
        id,
        version,
        peers,
        isLeader,
        isLearner: field('IsLearner') === 'true',
      });
    });

/** What `grep` leaves of those blocks. A key's "Version" is a number, and has no quotes. */
const VERSION_FIELD = /"Version" : "(\d\.\d{1,3}\.[\w.+-]{1,60})"/g;

function readAnyFields(text: string): Sighting[] {
  const whole = readFields(text);
  const versions = [...text.matchAll(VERSION_FIELD)].map(([, version]) => etcdVersion(version));
  return whole.length >= versions.length
    ? whole
    : versions.map((version) => member('status', { version }));
}

const ETCDCTL_FAILURE = /Failed to get the status of endpoint (\S{1,300})/gi;

/** A worker, which has no etcd, answers "Unimplemented". */
const TALOS_FAILURE =
  /(?:\*|error from node) ([\w.:-]{1,253}): rpc error: code = (?!Unimplemented)/g;

const readFailures = (text: string, failure = ETCDCTL_FAILURE): Sighting[] =>
  [...text.matchAll(failure)].map(([, endpoint]) => {
    const status = statusOf({ endpoint, id: null, version: null, peers: null });
    return { ...status, source: 'silent', keys: [...status.keys, `silent ${status.name ?? ''}`] };
  });

/** Node, member, sizes, leader, three counters, learner and, from Talos 1.11, the "protocol" version. */
const TALOS_ROW =
  /(?<!\S)(?:(?!errors\s)([\w.:-]{1,253})[ \t]{1,260})?([0-9a-f]{16})\s{1,9}[\d.]{1,6} \w{1,3}\s{1,9}[\d.]{1,6} \w{1,3} \([\d.]{1,6}%\)\s{1,20}([0-9a-f]{16})(?:\s{1,20}\d{1,20}){3}\s{1,30}(true|false)(?:[ \t]{1,20}(\d\.\d{1,3}\.[\w.+-]{1,60})(?=[ \t]{1,20}\d\.\d|\s*$|\s{2}))?/gim;

/** `talosctl etcd status`. */
function readTalos(text: string): Sighting[] {
  const members = text.includes('%)')
    ? inTables(text, TALOS_ROW, ([node, id, leader, learner, version], peers) => ({
        ...statusOf({ endpoint: node, id, version, peers, isLeader: leads(id, leader) }),
        name: plainName(node) ?? id ?? null,
        isLearner: learner === 'true',
      }))
    : [];
  return members.length > 0
    ? [...members, ...readFailures(text, TALOS_FAILURE), managedBy('talos')]
    : [];
}

/** Every form of a status but its rows. */
export const readStatus = (text: string): Sighting[] =>
  [readAnyFields, readFailures, readTalos].flatMap((read) => read(text));
