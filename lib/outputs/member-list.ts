import { listAt, textAt, textsAt, valueAt } from './documents';
import { inTables } from './rows';
import {
  addressKeys,
  addressOf,
  hexId,
  idKey,
  managedBy,
  member,
  nameKeys,
  plainName,
  type MemberSighting,
  type Sighting,
} from './sighting';

// These outputs have no versions, but they tell a status of some members from one of all.

const listedAs = (
  id: string,
  name: string | null | undefined,
  clients: string[],
  peers: string | null,
): MemberSighting =>
  member('member-list', {
    name: plainName(name) ?? id,
    // Further addresses may be a Service's, which all members share.
    keys: [idKey(id), ...nameKeys(name), ...addressKeys(clients.slice(0, 1))],
    peers,
  });

/** The id, the status, the name, and then the peer and client addresses. */
const MEMBER_ROW =
  /(?<![^\s|│])([0-9a-f]{1,16}) {0,40}[|│,] {1,40}(?:un)?started {0,40}[|│,] {1,260}([^\s|│,]{0,253}) {0,260}[|│,](?: {1,260}[^\s|│]{1,600} {0,260}[|│,] {1,260}([^\s|│,]{1,300}))?/g;

/** `etcdctl member list`, as a table or in the simple format. */
export const readMemberRows = (text: string): Sighting[] =>
  inTables(text, MEMBER_ROW, ([id = '', name, client = ''], peers) =>
    listedAs(id, name, [client], peers),
  );

/** `etcdctl member list -w json`. */
export const readMemberJson = (document: unknown): Sighting[] =>
  listAt(document, 'members').flatMap((each, _, [first]) => {
    const id = hexId(textAt(each, 'ID'));
    return id && valueAt(each, 'peerURLs')
      ? listedAs(
          id,
          textAt(each, 'name'),
          textsAt(each, 'clientURLs'),
          `list ${textAt(first, 'ID') ?? ''}`,
        )
      : [];
  });

/** `talosctl etcd members`: the id, the host's name, its peer and client addresses, and whether it learns. */
const TALOS_ROW =
  /(?<!\S)([0-9a-f]{16}) {2,9}([\w.-]{1,253}) {2,260}https:\S{1,600} {2,260}(https:[^\s,]{1,300})\S{0,600} {2,260}(?:true|false)\b/g;

const readTalosMembers = (text: string): Sighting[] =>
  [...text.matchAll(TALOS_ROW)].flatMap(([, id = '', name, client = '']) => [
    listedAs(id, name, [client], null),
    managedBy('talos'),
  ]);

const HEALTH = /(?<!\S)(\S{1,300}:\d{2,5}) is (?:un)?healthy: /g;

/** `etcdctl endpoint health`, which need not have been asked of every member. */
const readHealth = (text: string): Sighting[] =>
  (text.includes('healthy: ') ? [...text.matchAll(HEALTH)] : []).map(([, endpoint = '']) => {
    const name = addressOf(endpoint);
    return member('health', { name, keys: [`health ${name ?? ''}`, ...addressKeys([endpoint])] });
  });

export const readOtherLists = (text: string): Sighting[] => [
  ...readTalosMembers(text),
  ...readHealth(text),
];
