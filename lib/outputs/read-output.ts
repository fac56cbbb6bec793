import { UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { splitDocuments } from './documents';
import { readStatus, readStatusJson } from './endpoint-status';
import { readEtcdItself } from './etcd-itself';
import { readCacheJson, readCacheTables } from './image-cache';
import { DESCRIBED, readImageLines } from './image-lines';
import { readObjects } from './kubernetes-objects';
import { readKubernetesText } from './kubernetes-text';
import { readMemberJson, readOtherLists } from './member-list';
import type { Sighting } from './sighting';
import { initialClusterIn, withSize } from './size';
import { readTables } from './tables';

/** Call it before reading, so that input past the limit is not even loaded. */
export function checkOutputSize(bytes: number): void {
  if (bytes > LIMITS.outputBytes)
    throw new UserError(
      `It is over the limit of ${LIMITS.outputBytes / 2 ** 20} MiB. Give only etcd's pods, or the start of a log.`,
    );
}

/** A vulnerability's id in a cell of a scanner's table, such as Trivy's or Grype's. */
const SCANNER_CELL =
  /(?:[|│] {1,9}| {2})(CVE-\d{4}-\d{4,7}|GHSA(?:-[a-z0-9]{4}){3}|GO-\d{4}-\d{4,5})(?= {1,40}[|│]| {2})/g;

const readScanner = (text: string): Sighting[] =>
  [...text.matchAll(SCANNER_CELL)].map(([, id = '']) => ({ kind: 'vulnerability', id }));

// eslint-disable-next-line no-control-regex -- a terminal's colours start with the escape character
const COLOUR = /\u001b\[[\d;?]{0,20}[a-z]/gi;

/** What `kubectl describe` prints here is anyone's text or the past, and must not pass for a tool's output. */
const FREE_TEXT = /^( {0,40})(?:(Annotations: *)|Environment:|Events:).*(?:\n\1 .*)*/gm;

/** The lines under such a heading that are read all the same. */
function keptOf(section: string, indent: string, annotations: string | undefined): string {
  // Annotations line up under the first, so a line that is indented less came here through `grep`.
  const margin = ' '.repeat(indent.length + (annotations?.length ?? 0));
  const isKept = (line: string): boolean =>
    annotations ? !line.startsWith(margin) : /^ +ETCD_INITIAL_CLUSTER:/.test(line);
  return section.split('\n').slice(1).filter(isKept).join('\n');
}

/** How kubectl, etcdctl, ssh, curl and a shell say that they failed. */
const FAILURE =
  /^ {0,16}(?:[\w.@-]{1,253}: )?(?:error: |error from server|unable to connect to the server|the connection to the server |ssh: |curl: \(|command terminated with exit code)|: (?:command not found|permission denied(?: \([\w,-]{1,80}\)\.)?|no such file or directory)$/im;

/** How Ansible, pssh and Salt say that a host gave no answer. */
const HOST_FAILURE =
  /(?: \||\]:) (?:UNREACHABLE!|FAILED\b)|^\[\d{1,5}\] [\d:]{8} \[FAILURE\] |Minion did not return/m;

export const holdsFailure = (text: string): boolean =>
  FAILURE.test(text) || HOST_FAILURE.test(text);

const DOCUMENT_READERS = [readStatusJson, readMemberJson, readCacheJson, readObjects];

// prettier-ignore
const TEXT_READERS = [
  readTables, readStatus, readOtherLists, readEtcdItself, readKubernetesText, readCacheTables,
  readImageLines, readScanner,
];

/** An `--initial-cluster` is of the pod that is described around it, or else of what stands beside it. */
const readText = (text: string): Sighting[] =>
  text.split(DESCRIBED).flatMap((part) =>
    withSize(
      TEXT_READERS.flatMap((read) => read(part)),
      initialClusterIn(part),
    ),
  );

/**
 * All that some text shows, which may hold the output of several tools between prompts. It is empty
 * if no tool's output is recognised. Each reader knows where its tool puts the version, and takes no
 * other number.
 */
export function readOutput(saved: string): Sighting[] {
  const { documents, text } = splitDocuments(
    saved
      .replace(/^\ufeff/, '')
      .replace(/\r\n?/g, '\n')
      .replaceAll('\u00a0', ' ')
      .replace(COLOUR, '')
      .replace(FREE_TEXT, keptOf),
  );
  const sightings = [
    ...DOCUMENT_READERS.flatMap((read) => documents.flatMap(read)),
    ...readText(text),
  ];
  return sightings.length > 0 && holdsFailure(text)
    ? [...sightings, { kind: 'unread' }]
    : sightings;
}
