import type { DeclaredPin } from '@/lib/projects/declaration/schema';
import { escapeRegExp, lineFinder } from '@/lib/projects/formats/text';
import { VERSION, type Sighting } from './sighting';

const MAX_LINE_LENGTH = 400;
const MAX_LEAD_LENGTH = 50;

const IMAGE_OR_VERSION = new RegExp(
  String.raw`(?<![\w./])(?:([a-z0-9][\w./-]*):${VERSION}[\w.-]*(?:@sha256:[0-9a-f]{64})?|${VERSION}(?!\.?\d))`,
  'g',
);
/** A tag such as `3.6.11.1`, whose last number counts the builds of one etcd. */
const FOUR_NUMBERS = /^(.*:)(v?\d+\.\d+\.\d+)\.\d/;
const COMMENT = /^\s*(?:#|\/\/|\/?\*|<!--)/;
const TRAILING_COMMENT = /\s(?:#|\/\/)\s.*/;
const ASSIGNED_NAME = /(\w+)(?: +string)?\s*[:?]?=/;
/** A name just before its value. A shell default or a cast to an image may lie between. */
const NAME_BEFORE =
  /(?<![\w.-])(\w[\w.-]*)["']?(?: +string)?\s*(?:[:?]?=|:)\s*(?:"?\$\{\w+:[-=]|Image\()?["']?$/;
const GO_STRING_OR_COMMENT =
  /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\/\/.*|\/\*[^]*?(?:\*\/|$)|`[^`]*`/g;

/** The lines of a Go file that begin inside a raw string or a block comment. */
function linesOfQuotedText(text: string): Set<number> {
  const lineAt = lineFinder(text);
  return new Set(
    [...text.matchAll(GO_STRING_OR_COMMENT)].flatMap(({ 0: quoted, index }) =>
      quoted
        .split('\n')
        .slice(1)
        .map((_, at) => lineAt(index) + at + 1),
    ),
  );
}

function formatsOf(path: string): DeclaredPin['format'][] {
  if (path.endsWith('.go')) return ['go'];
  return /(?:akefile|\.mk$|\.bzl$)/.test(path) ? ['make'] : ['shell', 'make'];
}

/** The text before a value, as a pattern that still matches when a formatter realigns it. */
const leadPattern = (before: string): string =>
  escapeRegExp(before.trimStart().slice(-MAX_LEAD_LENGTH))
    .replace(/\s+/g, String.raw`\s+`)
    // The key `9:` must not match `19:`.
    .replace(/^(?=\d+:)/, String.raw`\b`);

function patternsFor(before: string, repository: string | undefined, after: string): string[] {
  const lead = leadPattern(before);
  // What follows, such as `-linux-amd64.tar.gz`, must not become part of the version.
  const tag = /^[\w.+-]/.test(after) ? String.raw`v?\d+\.\d+\.\d+` : String.raw`v?\d[\w.+@:-]*`;
  if (repository === undefined) return [lead ? `${lead}(${tag})` : String.raw`^\s*(${tag})`];
  const name = escapeRegExp(repository.split('/').at(-1) ?? '');
  return [String.raw`${lead}([\w./-]*${name}:${tag})`, `(${escapeRegExp(repository)}:${tag})`];
}

function sightingsOnLine(path: string, source: string, line: number): Sighting[] {
  return [...source.matchAll(IMAGE_OR_VERSION)].map(({ 0: value, 1: repository, index }) => {
    const [before, after] = [source.slice(0, index), source.slice(index + value.length)];
    const name = /^[\w/ ]*\w/.test(after) ? undefined : NAME_BEFORE.exec(before)?.[1];
    const place = { line, words: before.trim(), name };
    const [, image = '', version] = FOUR_NUMBERS.exec(value) ?? [];
    if (version) {
      const pattern = String.raw`${escapeRegExp(image)}(v?\d+\.\d+\.\d+)`;
      const readers = [{ format: 'regex' as const, name: pattern }];
      return { ...place, value: version, repository, isPartOfTag: true, readers };
    }
    const assigned = ASSIGNED_NAME.exec(before)?.[1];
    const patterns = patternsFor(before, repository, after);
    const readers = [
      ...(assigned ? formatsOf(path).map((format) => ({ format, name: assigned })) : []),
      ...patterns.map((pattern) => ({ format: 'regex' as const, name: pattern })),
    ];
    return { ...place, value, readers };
  });
}

/** Looks at any text line by line. A pattern can read what no other format can. */
export function textSightings(path: string, text: string): Sighting[] {
  const sightings = text
    .split('\n')
    .flatMap((source, at) =>
      source.length > MAX_LINE_LENGTH || COMMENT.test(source)
        ? []
        : sightingsOnLine(path, source.replace(TRAILING_COMMENT, ''), at + 1),
    );
  if (!path.endsWith('.go') || sightings.length === 0) return sightings;
  // A long string may be a manifest that is applied, or a sample that is printed. It sets nothing itself.
  const quoted = linesOfQuotedText(text);
  return sightings.map((each) => (quoted.has(each.line) ? { ...each, name: undefined } : each));
}
