import { unique } from '@/lib/domain/collections';
import { FormatError, type Value } from './text';
import {
  childOf,
  parseYaml,
  scalarText,
  scalarValue,
  yamlDocuments,
  yamlNode,
  type YamlNode,
} from './yaml';

type Segment =
  | { kind: 'key'; key: string }
  | { kind: 'every' }
  | { kind: 'where'; keys: string[]; equals: string };

const STEP = /\.?\[([^\]=]+)=([^\]]*)\]|\.?\[(\d+|\*)\]|\."([^"]+)"|\.([^."[\]]+)/gy;

/** Parses a path such as `spec.containers[name=etcd].image`. Null if it is not well formed. */
export function parseYamlPath(path: string): Segment[] | null {
  // yq and jq start a path with the dot.
  const dotted = path.startsWith('.') ? path : `.${path}`;
  const matches = [...dotted.matchAll(STEP)];
  if (matches.map(([whole]) => whole).join('') !== dotted) return null;
  return matches.map(([, keys, equals = '', index, quoted, plain]): Segment => {
    if (keys !== undefined) return { kind: 'where', keys: keys.split('.'), equals };
    const key = index ?? plain;
    return key === '*' ? { kind: 'every' } : { kind: 'key', key: key ?? quoted ?? '' };
  });
}

const followed = (node: YamlNode): YamlNode => (node.kind === 'alias' && node.target) || node;

const itemsOrSelf = (node: YamlNode): YamlNode[] =>
  node.kind === 'list' ? node.items.map(followed) : [node];

/** A child, which a map may also get from the maps that it merges in with `<<`. */
function childAt(node: YamlNode | undefined, key: string): YamlNode | undefined {
  const sources = new Set(node ? [node] : []);
  for (const source of sources) {
    const child = childOf(source, key);
    if (child) return followed(child);
    const merged = childOf(source, '<<');
    for (const each of merged ? itemsOrSelf(followed(merged)) : []) sources.add(each);
  }
  return undefined;
}

function take(step: Segment, node: YamlNode): YamlNode[] {
  if (step.kind === 'key') return [childAt(node, step.key) ?? []].flat();
  if (step.kind === 'where')
    return itemsOrSelf(node).filter(
      (item) => scalarText(step.keys.reduce(childAt, item)) === step.equals,
    );
  if (node.kind === 'map') return node.entries.map(({ value }) => followed(value));
  return node.kind === 'list' ? itemsOrSelf(node) : [];
}

/** Aliases can lead to one node by very many ways, so each node is kept once. */
const walk = (roots: YamlNode[], steps: readonly Segment[]): YamlNode[] =>
  steps.reduce((nodes, step) => unique(nodes.flatMap((node) => take(step, node))), roots);

/** Parses only the top-level block of the first key if it can, as the rest may be a template. */
function nodesIn(document: string, steps: readonly Segment[]): YamlNode[] {
  const [first, ...rest] = steps;
  const isSelfContained = first?.kind === 'key' && !/^\d+$/.test(first.key);
  if (!isSelfContained) return walk([parseYaml(document)], steps);
  const block = document.includes(first.key) ? yamlNode(document, [first.key]) : undefined;
  const nodes = walk(block ? [block] : [], rest);
  const mayNeedAnchors = document.includes('&') && !(nodes.length > 0 && nodes.every(scalarText));
  return mayNeedAnchors ? walk([parseYaml(document)], steps) : nodes;
}

/** The values at a path, in every document of the file. */
export function readYamlPath(text: string, path: string): Value[] {
  const steps = parseYamlPath(path) ?? [];
  const values: Value[] = [];
  let linesBefore = 0;
  for (const document of text.split(/^(?=---(?:\s|$))/m)) {
    try {
      for (const node of nodesIn(document, steps))
        values.push(scalarValue({ ...node, line: node.line + linesBefore }, path));
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      throw new FormatError(error.message, (error.line ?? 1) + linesBefore);
    }
    linesBefore += document.split('\n').length - 1;
  }
  // Saying that it is not there takes the whole file, since a mistake could hide it.
  if (values.length === 0) yamlDocuments(text);
  return values;
}
