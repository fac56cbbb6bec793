import { parse } from 'yaml';
import { UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';

/** A saved terminal session holds JSON and YAML documents between prompts and other output. */
export interface Pieces {
  documents: unknown[];
  /** All the rest. Nothing of a document is in it, so an annotation cannot pass for a tool's output. */
  text: string;
}

const DOCUMENT_START =
  /^( {0,16})(?:["'`]{0,3}(?=\{|\[\s{0,40}[{\]])|(?=(?:apiVersion|kind|items|metadata|clientVersion|serverVersion):(?: |$)))/gm;

/** The JSON that the readers take. Any other, such as a line of a log, stays text. */
const KNOWN_JSON =
  /"(?:apiVersion|kind|items|metadata|Endpoint|images|members|\w+Version|major)"\s{0,9}:/;
/** What `grep` leaves of an object has none of these, and its lines stay text. */
const KNOWN_YAML = /^ {0,16}(?:kind|items|clientVersion|serverVersion):/m;
const LOG_LINE = /^\{\s?"(?:level|log|ts|etcdserver)"/;

/** Only these can show a version, and parsing every other item of a long list would take minutes. */
const OF_INTEREST = /etcd|kube-apiserver|kubeletVersion/;

/** The parser's own message is not used, because it quotes the text, which may hold a secret. */
function damaged(format: string, text: string, start: number): never {
  const line = text.slice(0, start).split('\n').length;
  throw new UserError(
    `The ${format} that starts on line ${line} is cut off or damaged. Save the whole output again.`,
  );
}

/** Where the brackets that open at `start` close, or where the text stops being JSON. */
function jsonEnd(text: string, start: number): number {
  let [depth, inString] = [0, false];
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === '\n') return at;
      if (character === '\\') at++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

/** etcd's ids have 64 bits, which a JavaScript number would round. */
const parseJson = (json: string): unknown =>
  JSON.parse(
    json.replace(/("(?:cluster_id|member_id|leader|ID)": ?)(\d{1,20})(?![\d.e])/g, '$1"$2"'),
  );

const lineEnd = (text: string, start: number): number => {
  const end = text.indexOf('\n', start);
  return end === -1 ? text.length : end;
};

/** A YAML document ends at a line that cannot be part of it, or where one of its keys comes again. */
function yamlEnd(text: string, start: number, indent: string): number {
  const keys = new Set<string>();
  for (let at = start; at < text.length; at = lineEnd(text, at) + 1) {
    const line = text.slice(at, lineEnd(text, at));
    if (!line.trim()) continue;
    const own = line.startsWith(indent) ? line.slice(indent.length) : '';
    if (/^(?:[ #]|-(?: |$))/.test(own)) continue;
    const key = /^([a-z]\w*):(?: |$)/.exec(own)?.[1];
    if (key === undefined || keys.has(key)) return at;
    keys.add(key);
  }
  return text.length;
}

/** Most of a pod is these fields, which no reader takes and which are slow to parse. */
const UNREAD_FIELD =
  /^( {1,40})(?:env|ports|resources|volumes|volumeMounts|tolerations|affinity|conditions|managedFields|initContainers|lastState|\w{1,20}(?:Probe|ContainerStatuses|Context)):\n(?:(?:\1[ -].*| *#.*| *)(?:\n|$))*/gm;

function parseYaml(yaml: string): unknown {
  if (yaml.length > LIMITS.objectBytes)
    throw new UserError(
      `One YAML object is over the limit of ${LIMITS.objectBytes / 2 ** 20} MiB.`,
    );
  return parse(
    yaml.replace(UNREAD_FIELD, (field) => (field.includes('ETCD_INITIAL_CLUSTER') ? field : '')),
    {
      schema: 'failsafe',
      uniqueKeys: false,
      logLevel: 'error',
    },
  );
}

/** Reads a list as kubectl prints it item by item. */
function parseYamlList(yaml: string): unknown {
  const [head = '', ...items] = yaml.split(/^(?=- )/m);
  if (!/^items:\n$/m.test(head.slice(-8))) return parseYaml(yaml);
  const last = items.pop() ?? '';
  const tail = last.search(/^[a-z]/m);
  // kubectl prints `kind` after the items, so a list without it has lost its end.
  if (tail === -1 && !/^kind:/m.test(head)) throw new SyntaxError('the list has no end');
  const wanted = [...items, tail === -1 ? last : last.slice(0, tail)].filter((item) =>
    OF_INTEREST.test(item),
  );
  return { kind: 'List', items: wanted.flatMap(parseYaml) };
}

export function splitDocuments(text: string): Pieces {
  const [documents, rest]: [unknown[], string[]] = [[], []];
  const starts = new RegExp(DOCUMENT_START);
  let taken = 0;
  for (let match = starts.exec(text); match; match = starts.exec(text)) {
    const [lead, indent = ''] = match;
    const isJson = /[[{]/.test(text.charAt(match.index + lead.length));
    const start = match.index + (isJson ? lead.length : 0);
    const end = isJson ? jsonEnd(text, start) : yamlEnd(text, start, indent);
    starts.lastIndex = Math.max(end, start + 1);
    const head = text.slice(start, Math.min(end, start + 400));
    if (isJson && (LOG_LINE.test(head) || !KNOWN_JSON.test(head))) continue;
    const piece = text.slice(start, end);
    if (!isJson && !KNOWN_YAML.test(piece)) continue;
    if (documents.length === LIMITS.documents)
      throw new UserError(`It holds more than ${LIMITS.documents} documents, which is the limit.`);
    try {
      documents.push(
        isJson
          ? parseJson(piece)
          : parseYamlList(indent ? piece.replace(new RegExp(`^${indent}`, 'gm'), '') : piece),
      );
    } catch (error) {
      if (error instanceof UserError) throw error;
      damaged(isJson ? 'JSON' : 'YAML', text, start);
    }
    rest.push(text.slice(taken, start));
    taken = end;
  }
  return { documents, text: [...rest, text.slice(taken)].join('\n') };
}

/** The value at a path of keys, in a document whose shape cannot be trusted. */
export const valueAt = (value: unknown, ...path: string[]): unknown =>
  path.reduce(
    (parent, key) =>
      typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key)
        ? (parent as Record<string, unknown>)[key]
        : undefined,
    value,
  );

export function textAt(value: unknown, ...path: string[]): string | null {
  const found = valueAt(value, ...path);
  return typeof found === 'string' || typeof found === 'number' ? String(found) : null;
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found : [];
}

export const textsAt = (value: unknown, ...path: string[]): string[] =>
  listAt(value, ...path).filter((each) => typeof each === 'string');

export const keysAt = (value: unknown, ...path: string[]): string[] => {
  const found = valueAt(value, ...path);
  return typeof found === 'object' && found !== null ? Object.keys(found) : [];
};
