import { found, unquote, type Value } from './text';

export interface TemplateField {
  /** The `kind` of the Kubernetes object that holds the field. */
  kind: string | null;
  /** Keys from the object's root, joined by dots. List items add nothing. */
  path: string;
  /** The `name` of the list item that holds the field, such as a container's. */
  itemName: string | null;
  value: Value;
}

interface Scope {
  indent: number;
  key: string;
}

const FIELD = /^( *(- +)?)([\w./-]+):(?: +(\S.*))?$/;
const MAX_DEPTH = 64;

function fieldsOfDocument(lines: readonly { text: string; line: number }[]): TemplateField[] {
  const fields: (Omit<TemplateField, 'kind' | 'itemName'> & { item: object | undefined })[] = [];
  const names = new Map<object | undefined, string>();
  const items = new Map<number, object>();
  const scopes: Scope[] = [];
  for (const { text, line } of lines) {
    const match = FIELD.exec(text.trimEnd());
    if (!match) continue;
    const [, lead = '', dash, key = '', written] = match;
    const indent = lead.length;
    while ((scopes.at(-1)?.indent ?? -1) >= indent) scopes.pop();
    if (dash) items.set(indent, {});
    if (written === undefined || written.startsWith('#')) {
      if (scopes.length < MAX_DEPTH) scopes.push({ indent, key });
      continue;
    }
    const value = found(unquote((written.split(' #')[0] ?? '').trim()), line);
    const item = items.get(indent);
    if (key === 'name' && item) names.set(item, value.text);
    fields.push({ path: [...scopes.map((scope) => scope.key), key].join('.'), value, item });
  }
  const kind = fields.find(({ path }) => path === 'kind')?.value.text ?? null;
  return fields.map(({ path, value, item }) => ({
    kind,
    path,
    value,
    itemName: names.get(item) ?? null,
  }));
}

/** The scalar fields of Kubernetes manifests, by indentation: Helm templates are not YAML. */
export function readTemplateFields(text: string): TemplateField[] {
  const documents: { text: string; line: number }[][] = [[]];
  for (const [index, source] of text.split('\n').entries()) {
    if (source.startsWith('---')) documents.push([]);
    else documents.at(-1)?.push({ text: source, line: index + 1 });
  }
  return documents.flatMap(fieldsOfDocument);
}

/** The image of each container that is named etcd or runs an etcd image. */
export const etcdContainerImages = (fields: readonly TemplateField[]): Value[] =>
  fields
    .filter(({ path }) => path.endsWith('containers.image'))
    .filter(({ itemName, value }) => itemName === 'etcd' || /(?:^|\/)etcd[:@]/.test(value.text))
    .map(({ value }) => value);
