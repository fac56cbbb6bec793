import { listAt, textAt, textsAt, valueAt } from './documents';
import {
  addressKeys,
  addressOf,
  hexId,
  idKey,
  managedBy,
  member,
  nameKeys,
  plainName,
  type Sighting,
} from './sighting';

// These outputs have no versions, but they tell a status of some members from one of all.

const listedAs = (id: string, name: string | null | undefined, clients: string[]): Sighting =>
  member('member-list', {
    name: plainName(name) ?? id,
    // Further addresses may be a Service's, which all members share.
    keys: [idKey(id), ...nameKeys(name), ...addressKeys(clients.slice(0, 1))],
  });

/** The id, the status, the name, and then the peer and client addresses. */
const MEMBER_ROW =
  /(?<![^\s|│])([0-9a-f]{1,16}) {0,40}[|│,] {1,40}(?:un)?started {0,40}[|│,] {1,260}([^\s|│,]{0,253}) {0,260}[|│,](?: {1,260}[^\s|│]{1,600} {0,260}[|│,] {1,260}([^\s|│,]{1,300}))?/g;

/** `etcdctl member list`, as a table or in the simple format. */
export const readMemberRows = (text: string): Sighting[] =>
  [...text.matchAll(MEMBER_ROW)].map(([, id = '', name, client = '']) =>
    listedAs(id, name, [client]),
  );

/** `etcdctl member list -w json`. */
export const readMemberJson = (document: unknown): Sighting[] =>
  listAt(document, 'members').flatMap((each) => {
    const id = hexId(textAt(each, 'ID'));
    return id && valueAt(each, 'peerURLs')
      ? listedAs(id, textAt(each, 'name'), textsAt(each, 'clientURLs'))
      : [];
  });

/** `talosctl etcd members`: the id, the host's name, its peer and client addresses, and whether it learns. */
const TALOS_ROW =
  /(?<!\S)([0-9a-f]{16}) {2,9}([\w.-]{1,253}) {2,260}https:\S{1,600} {2,260}(https:[^\s,]{1,300})\S{0,600} {2,260}(?:true|false)\b/g;

const readTalosMembers = (text: string): Sighting[] =>
  [...text.matchAll(TALOS_ROW)].flatMap(([, id = '', name, client = '']) => [
    listedAs(id, name, [client]),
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
