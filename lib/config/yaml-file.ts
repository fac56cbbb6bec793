import { readFileSync, statSync } from 'node:fs';
import { z } from 'zod';
import { errorCode, errorMessage, UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { printable } from '@/lib/domain/wording';
import { decodeText, FormatError, lineFinder } from '@/lib/projects/formats/text';
import { childOf, parseYaml, type YamlNode } from '@/lib/projects/formats/yaml';

/** Accepts `true`, `yes`, `off` and so on. Scalars arrive as text, so that `3.10` is not 3.1. */
export const yamlBoolean = z.stringbool({ error: 'expected true or false' });

export const yamlCount = z
  .string()
  .regex(/^\d{1,9}$/, 'expected a whole number')
  .transform(Number);

const isEmpty = (node: YamlNode | undefined): boolean =>
  node?.kind === 'alias'
    ? isEmpty(node.target)
    : node?.kind === 'scalar' && ['', '~', 'null'].includes(node.text);

function toPlain(root: YamlNode): unknown {
  let copied = 0;
  const convert = (node: YamlNode, aliasLine: number | null): unknown => {
    if (aliasLine !== null && ++copied > LIMITS.valuesPerFile)
      throw new FormatError(`its aliases repeat over ${LIMITS.valuesPerFile} values`, aliasLine);
    if (node.kind === 'alias') {
      if (node.target) return convert(node.target, aliasLine ?? node.line);
      throw new FormatError(
        'this alias has no anchor before it; quote a value that starts with *',
        node.line,
      );
    }
    if (node.kind === 'scalar') return node.text.trim();
    if (node.kind === 'list') return node.items.map((item) => convert(item, aliasLine));
    const seen = new Set<string>();
    for (const { key, line } of node.entries) {
      if (seen.has(key)) throw new FormatError(`"${key}" is set twice`, line);
      seen.add(key);
    }
    return Object.fromEntries(
      node.entries
        .filter(({ value }) => !isEmpty(value))
        .map(({ key, value }) => [key, convert(value, aliasLine)]),
    );
  };
  return convert(root, null);
}

function lineAt(node: YamlNode, [step, ...rest]: readonly PropertyKey[]): number {
  const child = step === undefined ? undefined : childOf(node, String(step));
  if (!child) return node.line;
  const entry =
    node.kind === 'map' && rest.length === 0
      ? node.entries.find(({ key }) => key === step)
      : undefined;
  return entry?.line ?? lineAt(child, rest);
}

/** When every alternative of a union fails, keeps the issues of the one that had the right type. */
function specific(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const inner = issue.errors
    .flat()
    .filter(({ code, path }) => code !== 'invalid_type' || path.length > 0)
    .flatMap((each) => specific({ ...each, path: [...issue.path, ...each.path] }));
  return inner.length > 0 ? inner : [issue];
}

const SHAPES: Readonly<Record<string, string>> = {
  array: 'a list',
  object: 'a map',
  record: 'a map',
  string: 'a single value',
};

function explain(issues: readonly z.core.$ZodIssue[], root: YamlNode): FormatError {
  const all = issues.flatMap(specific);
  // A misspelt key is reported both as unknown and as missing. The first is the real cause.
  const issue = all.find(({ code }) => code === 'unrecognized_keys') ?? all[0];
  if (!issue) return new FormatError('it is not valid', root.line);
  const path =
    issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  const where = path.join('.') || 'the file';
  const line = lineAt(root, path);
  if (issue.code === 'unrecognized_keys')
    return new FormatError(`"${where}" is not a known setting`, line);
  if (issue.code !== 'invalid_type') return new FormatError(`${where}: ${issue.message}`, line);
  const exists = path.reduce<YamlNode | undefined>(
    (node, step) => childOf(node, String(step)),
    root,
  );
  const problem =
    exists && !isEmpty(exists)
      ? `must be ${SHAPES[issue.expected] ?? issue.expected}`
      : 'is missing';
  return new FormatError(`${where} ${problem}`, line);
}

/** The text of a file that a person wrote. `bytes` is null if there were too many to read. */
export function settingsText(file: string, bytes: Uint8Array | null): string {
  if (bytes && bytes.length <= LIMITS.configBytes) return decodeText(bytes);
  throw new UserError(`${file}: the file is over ${LIMITS.configBytes / 2 ** 20} MiB`);
}

export function readSettingsText(file: string): string {
  let bytes: Buffer | null;
  try {
    bytes = statSync(file).size <= LIMITS.configBytes ? readFileSync(file) : null;
  } catch (error) {
    throw new UserError(
      `${file}: ${errorCode(error) === 'ENOENT' ? 'no such file' : errorMessage(error)}`,
    );
  }
  return settingsText(file, bytes);
}

/** Reads a file that a person wrote. A mistake throws one line that names the file and line. */
export const readYamlFile = <T>(file: string, schema: z.ZodType<T>): T =>
  parseYamlFile(file, readSettingsText(file), schema);

/** As `readYamlFile`, for a file whose text is at hand. */
export function parseYamlFile<T>(file: string, written: string, schema: z.ZodType<T>): T {
  // Text pasted from a web page brings no-break spaces, which YAML does not take for indentation.
  const text = written.replaceAll('\u00a0', ' ');
  try {
    const fence = text.search(/^```/m);
    if (fence !== -1)
      throw new FormatError('remove this Markdown code fence', lineFinder(text)(fence));
    const root = parseYaml(text);
    const result = schema.safeParse(isEmpty(root) ? {} : toPlain(root));
    if (result.success) return result.data;
    throw explain(result.error.issues, root);
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new UserError(`${file}:${error.line ?? 1}: ${printable(error.message)}`);
  }
}
