import { compareText, groupBy } from '@/lib/domain/collections';
import { GO_VERSION, type GoMod, type Requirement } from '@/lib/domain/go-mod';
import { highestOf, isSemver } from '@/lib/domain/semver';
import { printable } from '@/lib/domain/wording';
import { FormatError, found, unreadable, type Value } from './text';

interface Directive {
  verb: string;
  words: string[];
  line: number;
}

const TOKEN = /\/\/[^]*|\/\*|"(?:[^"\\]|\\.)*"?|=>|[()]|(?:[^\s()"/=]|\/(?![/*])|=(?!>))+/g;
const LOCAL_FOLDER = /^(?:\.{1,2}(?:$|[/\\])|\/|[a-z]:[/\\])/i;
const MAX_LINE_LENGTH = 10_000;

function unquoteGo(token: string, line: number): string {
  try {
    // Go's \x escape is the one that JSON spells differently.
    return JSON.parse(token.replaceAll('\\x', '\\u00')) as string;
  } catch {
    throw new FormatError('a quoted string is not closed or has a bad escape', line);
  }
}

function wordsOf(text: string, line: number): string[] {
  if (text.length > MAX_LINE_LENGTH) throw new FormatError('a line is too long for go.mod', line);
  if (/^(?:<{7}|={7}|>{7})/.test(text))
    throw new FormatError('it has merge conflict markers', line);
  return (text.match(TOKEN) ?? []).flatMap((token) => {
    if (token === '/*') throw new FormatError('go.mod does not allow /* comments', line);
    if (token.startsWith('//')) return [];
    return token.startsWith('"') ? unquoteGo(token, line) : token;
  });
}

/** A line with none of these is a plain entry, and is skipped unless it names a wanted module. */
const STRUCTURE = /[()"<*]|={7}|>{7}/;

/** Without `modules`, it returns the directives about every module. */
function directivesAbout(text: string, modules?: readonly string[]): Directive[] {
  const directives: Directive[] = [];
  let block: { verb: string; line: number } | null = null;
  let line = 0;
  for (const source of text.split('\n')) {
    line += 1;
    if (!STRUCTURE.test(source) && modules?.every((module) => !source.includes(module))) continue;
    const words = wordsOf(source, line);
    const [verb = '', ...rest] = words;
    if (block && verb === ')') block = null;
    else if (block) directives.push({ verb: block.verb, words, line });
    else if (rest.at(-1) === '(') block = { verb, line };
    else directives.push({ verb, words: rest, line });
  }
  if (block) throw new FormatError(`the ${block.verb} block is not closed`, block.line);
  return directives.filter(({ words }) => modules?.includes(words[0] ?? '') ?? words.length > 0);
}

function replaced(module: string, { words, line }: Directive): Value {
  const [target = '', version, ...extra] = words.slice(words.indexOf('=>') + 1);
  if (version !== undefined && extra.length === 0) return found(version, line, target);
  const isLocal = LOCAL_FOLDER.test(target);
  const problem = isLocal ? 'is replaced by a local folder' : 'has a malformed replace';
  return unreadable(target, line, `${module} ${problem}`, module);
}

/** Go refuses a file that replaces one thing in two ways. */
function agreedReplacement(module: string, replaces: readonly Directive[]): Value | null {
  const [first, ...others] = replaces;
  if (!first) return null;
  const rival = others.find(({ words }) => words.join(' ') !== first.words.join(' '));
  return rival
    ? unreadable('', rival.line, `${module} is replaced in two ways`, module)
    : replaced(module, first);
}

function effectiveVersion(module: string, directives: readonly Directive[]): Value | null {
  const withVerb = (verb: string): Directive[] =>
    directives.filter((each) => each.verb === verb && each.words[0] === module);
  const [required, ...others] = withVerb('require');
  if (!required) return null;

  const { words, line } = required;
  const [, version = ''] = words;
  const refuse = (problem: string): Value =>
    unreadable(version, line, `${module} ${problem}`, module);
  if (words.length !== 2) return refuse('has a malformed require');

  const replaces = withVerb('replace');
  const malformed = replaces.find((each) => ![1, 2].includes(each.words.indexOf('=>')));
  if (malformed) return unreadable('', malformed.line, `${module} has a malformed replace`, module);
  const general = replaces.filter((each) => each.words[1] === '=>');
  const exact = replaces.filter((each) => each.words[1] === version);

  if (others.some((each) => each.words[1] !== version))
    return refuse('is required at two versions');
  if (withVerb('exclude').some((each) => each.words[1] === version)) {
    return refuse('is required at a version that the file excludes');
  }
  return (
    agreedReplacement(module, exact.length > 0 ? exact : general) ?? found(version, line, module)
  );
}

/**
 * Finds the first of `modules` that go.mod requires, and the version of it that a build would use.
 * The value's key is the module that provides the code. A replace wins over the require, but a
 * replace without a require is not a dependency.
 */
export function readGoModule(text: string, modules: readonly string[]): Value[] {
  const directives = directivesAbout(text, modules);
  return modules.flatMap((module) => effectiveVersion(module, directives) ?? []).slice(0, 1);
}

/** Every module that go.mod requires, each as `readGoModule` gives it. */
export function readGoRequirements(text: string): Value[] {
  const directives = directivesAbout(text);
  if (!directives.some(({ verb }) => verb === 'module'))
    throw new FormatError('it names no module', null);
  return [...groupBy(directives, ({ words }) => words[0] ?? '')].flatMap(
    ([module, own]) => effectiveVersion(module, own) ?? [],
  );
}

/** Reads a module's replacement, for a go.mod that is known to need it through another module. */
export function readGoReplacement(text: string, module: string): Value[] {
  const general = directivesAbout(text, [module]).filter(
    ({ verb, words }) => verb === 'replace' && words[1] === '=>',
  );
  return [agreedReplacement(module, general) ?? []].flat();
}

/** The characters that Go allows in a module's path. None means anything to a shell. */
const MODULE_PATH = /^\w[\w.~+/-]{0,299}$/;

/** A module and its version, without the `v`. */
function moduleIn([path = '', written = '', ...extra]: string[], line: number): [string, string] {
  if (!MODULE_PATH.test(path) || !/^v/.test(written) || !isSemver(written.slice(1)) || extra.length)
    throw new FormatError('a line is not a module and a version', line);
  return [path, written.slice(1)];
}

function replaceOf(
  path: string,
  version: string,
  replaces: readonly Directive[],
): Requirement['replace'] {
  const exact = replaces.filter(({ words }) => words[1] === `v${version}`);
  const general = replaces.filter(({ words }) => words[1] === '=>');
  const isExact = exact.length > 0;
  const value = agreedReplacement(path, isExact ? exact : general);
  if (!value) return null;
  const { key, text, line, problem } = value;
  if (problem === null) {
    const [target, replacement] = moduleIn([key ?? '', text], line ?? 0);
    return { path: target, version: replacement, isExact };
  }
  if (!LOCAL_FOLDER.test(text)) throw new FormatError(problem, line);
  return { path: printable(text), version: null, isExact };
}

/** The whole file, as Go reads it. One that Go would refuse throws a `FormatError`. */
export function readGoMod(text: string): GoMod {
  const byVerb = groupBy(directivesAbout(text), ({ verb }) => verb);
  // `require ()` is an empty block.
  const all = (verb: string): Directive[] =>
    (byVerb.get(verb) ?? []).filter(({ words }) => words.join('') !== '()');
  if (all('module').length === 0) throw new FormatError('it names no module', null);
  const [goLine, second] = all('go');
  const go = goLine?.words.join(' ') ?? '1.16';
  if (second || !GO_VERSION.test(go))
    throw new FormatError('it does not name one Go version', (second ?? goLine)?.line ?? null);
  const malformed = all('replace').find(({ words }) => ![1, 2].includes(words.indexOf('=>')));
  if (malformed) throw new FormatError('a replace is malformed', malformed.line);

  const replaces = groupBy(all('replace'), ({ words }) => words[0]);
  const versions = highestOf(all('require').map(({ words, line }) => moduleIn(words, line)));
  const modules = [...versions]
    .sort(([a], [b]) => compareText(a, b))
    .map(([path, version]) => ({
      path,
      version,
      replace: replaceOf(path, version, replaces.get(path) ?? []),
    }));
  const excluded = all('exclude').map(({ words, line }) => moduleIn(words, line).join(' '));
  return { go, modules, excluded, problem: null };
}
