import { compareText, indexBy, unique } from '@/lib/domain/collections';
import { minorOf } from '@/lib/domain/version';
import {
  addressOf,
  etcdVersion,
  idKey,
  member,
  nameKeys,
  plainName,
  type MemberSighting,
  type Sighting,
} from './sighting';

const VERSION = String.raw`(v?\d\.\d{1,3}\.[\w.+-]{1,60})`;

/** A JSON field, whose quotes are escaped once more if a container runtime has wrapped the log. */
const field = (name: string, value: string): string =>
  String.raw`"${name}\\?": ?\\?"${value}(?=\\?")`;

const reported = (
  source: MemberSighting['source'],
  version: string | undefined,
  seen: Partial<MemberSighting>,
): Sighting => member(source, { version: etcdVersion(version), ...seen });

/** `etcd --version`, and `/version`, whose cluster and storage versions are X.Y.0 on any patch. */
const OWN_WORD = new RegExp(
  String.raw`(?<!etcdmain: )\betcd Version: ${VERSION}|${field('etcdserver', VERSION)}(?:\\?", ?\\?${field('etcdcluster', VERSION)})?`,
  'gi',
);

/** A cluster's version is the minor of its oldest member, so a member that is ahead of it has a peer. */
function fewestWith(server: string | undefined, cluster: string | undefined): number {
  const own = etcdVersion(server);
  return own && cluster && minorOf(own) !== minorOf(cluster) ? 2 : 1;
}

const readVersion = (text: string): Sighting[] =>
  [...text.matchAll(OWN_WORD)].map(([, printed, served, cluster]) =>
    reported(printed ? 'printed' : 'served', printed ?? served, {
      fewest: fewestWith(served, cluster),
    }),
  );

/** `/metrics`, from etcd or from a Prometheus that has added labels. */
function readMetrics(text: string): Sighting[] {
  const series = (name: string): string[] =>
    [...text.matchAll(new RegExp(String.raw`\b${name}\{([^{}\n]{1,2000})\}`, 'g'))].map(
      ([, labels = '']) => labels,
    );
  const label = (labels: string | undefined, name: string): string | undefined =>
    new RegExp(String.raw`\b${name}="([^"]{1,300})"`).exec(labels ?? '')?.[1];
  const [versions, ids] = [series('etcd_server_version'), series('etcd_server_id')];
  if (versions.length === 0) return [];
  const leads = [...text.matchAll(/\betcd_server_is_leader(?:\{[^{}\n]{0,2000}\})?\s+([01])\b/g)];
  const network = series(String.raw`etcd_network_\w{1,60}`);
  // Before a peer has said who it is, its id is 0.
  const idsAs = (names: string): string[] =>
    unique(network.flatMap((labels) => label(labels, `(?:${names})`) ?? [])).filter(
      (id) => id !== '0',
    );
  const peers = idsAs('Remote|To|From');
  // One member's peers are all but itself. Those of several name each other.
  const count = versions.length === 1 ? unique([...peers, idsAs('Local')[0]]).length : peers.length;
  return versions.flatMap((labels, at) => {
    const id = ids.length === versions.length ? plainName(label(ids[at], 'server_id')) : null;
    const pod = plainName(label(labels, 'pod'));
    const version = label(labels, 'server_version');
    return version === undefined
      ? []
      : reported('metrics', version, {
          name: pod ?? addressOf(label(labels, 'instance') ?? '') ?? id,
          keys: [...nameKeys(pod), ...(id ? [idKey(id)] : [])],
          isLeader: leads.length === versions.length ? leads[at]?.[1] === '1' : null,
          sizes: count > 1 ? [{ count, source: 'peers' }] : [],
        });
  });
}

/** etcd logs JSON from 3.5, and plain lines by default before that. `grep -o` leaves only the field. */
const START = new RegExp(
  String.raw`${field('etcd-version', VERSION)}|etcdmain: etcd Version: ${VERSION}`,
  'gi',
);
const NAME = new RegExp(
  String.raw`${field('name', '([\\w.-]{1,253})')}|embed: name = ([\w.-]{1,253})`,
);
const LATER_START = new RegExp(
  String.raw`${field('local-server-version', VERSION)}|etcdserver: starting server\.\.\. \[version: ${VERSION}`,
  'gi',
);

const TIME = /(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)/;

/** The time that a line gives before this place in it. */
function timeAt(text: string, index: number): string | undefined {
  const line = text
    .slice(Math.max(0, index - 500), index)
    .split('\n')
    .at(-1);
  return TIME.exec(line ?? '')
    ?.slice(1)
    .join();
}

/** A log may cover an upgrade, so a member's last start counts. Starts with no name all count. */
function readLog(text: string): Sighting[] {
  const found = [...text.matchAll(START)];
  const matches = found.length > 0 ? found : [...text.matchAll(LATER_START)];
  const starts = matches.map(({ 1: json, 2: plain, index }, at) => {
    const end = Math.min(matches[at + 1]?.index ?? Infinity, index + 3000);
    const [, quoted, bare] = NAME.exec(text.slice(index, end)) ?? [];
    // A member that was given no name is called "default".
    const name = plainName((quoted ?? bare)?.replace(/^default$/, ''));
    return { name, version: json ?? plain, time: timeAt(text, index) };
  });
  // A log viewer may list the newest line first.
  if (starts.every(({ time }) => time))
    starts.sort((a, b) => compareText(a.time ?? '', b.time ?? ''));
  return [...indexBy(starts, ({ name, version }) => name ?? version).values()].map(
    ({ name, version }) => reported('log', version, { name, keys: nameKeys(name) }),
  );
}

export const readEtcdItself = (text: string): Sighting[] =>
  [readVersion, readMetrics, readLog].flatMap((read) => read(text));
