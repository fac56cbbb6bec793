import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { groupBy } from '@/lib/domain/collections';
import { serverPin } from '@/lib/domain/pins';
import { releaseSchema } from '@/lib/domain/release';
import { probesOf, type ProjectDefinition } from '@/lib/projects/extract/definition';
import { parseFile } from '@/lib/projects/extract/parse-file';
import type { Probe } from '@/lib/projects/extract/probe';
import { lineOfRef } from '@/lib/projects/extract/refs';
import { HOSTILE_FILES, parseHostile } from '@/test/support/hostile-files';
import { releaseFrom, type Sample, type TreeFiles } from '@/test/support/trees';
import { BUILT_IN_PROJECTS } from './built-in';

const allProbes = (project: ProjectDefinition): Probe[] => [
  ...new Set([...probesOf(project.sites), ...(project.upstream?.probes ?? [])]),
];

const mapFiles = (
  files: Record<string, string>,
  change: (text: string) => TreeFiles[string],
): TreeFiles =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));

const SAVED_AS: Record<string, (text: string) => TreeFiles[string]> = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte-order mark': (text) => `\uFEFF${text}`,
  'UTF-16': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'no last line end': (text) => text.trimEnd(),
};

const splice = fc.record({
  at: fc.nat(),
  remove: fc.oneof(fc.nat(3), fc.nat(200)),
  insert: fc.constantFrom(
    '',
    '\n',
    '\t',
    '\0',
    '\r',
    '\u2028',
    '\ud800',
    ' - ',
    ...'" \' ` \\ /* // # ( ) { } [ ] : , = + => & * ? ! | {{ --- 9 0'.split(' '),
  ),
});

describe.each(BUILT_IN_PROJECTS)('$name', async (project) => {
  const { sample }: { sample: Sample } = await import(`./${project.id}/samples.test.ts`);
  const { files, knowledge, releaseTags, otherTags } = sample;
  const read = (tree: TreeFiles) => releaseFrom(project, 'v1.34.2', tree, knowledge);

  test('tells its release tags from other tags', () => {
    const isRelease = (name: string) => lineOfRef(project.refs, { name, kind: 'tag' });
    expect([...releaseTags, ...otherTags].filter(isRelease)).toEqual(releaseTags);
  });

  test('has no two probes of one name on one file, which would share an answer', () => {
    const keys = allProbes(project).flatMap(({ name, paths }) =>
      paths.map((path) => `${path} ${name}`),
    );
    expect([...groupBy(keys, String).values()].filter((same) => same.length > 1)).toEqual([]);
  });

  test('has probes that find nothing in an empty, binary or foreign file', () => {
    const foreign = [
      '',
      '\0\xff\xfe',
      '<!doctype html>',
      'version https://git-lfs.github.com/spec/v1\n',
    ];
    for (const text of foreign) {
      const values = Object.values(
        parseFile(allProbes(project), Buffer.from(text, 'latin1')),
      ).flat();
      expect(values.filter(({ problem }) => problem === null)).toEqual([]);
    }
  });

  test.each(Object.entries(SAVED_AS))('reads files saved with %s like clean ones', (_, save) => {
    expect(serverPin(read(files))?.version).toMatch(/^3\./);
    expect(read(mapFiles(files, save))).toEqual(read(files));
  });

  test('takes no YAML file that is indented with tabs for one without pins', () => {
    const { pins } = read(files);
    for (const [path, text] of Object.entries(files)) {
      if (!/\.ya?ml$/.test(path)) continue;
      const changed = read({ ...files, [path]: text.replace(/^ +/gm, '\t') }).pins;
      if (!changed.some(({ problem }) => /YAML/.test(problem ?? '')))
        expect(changed, path).toEqual(pins);
    }
  });

  test('has an unreadable server in an empty tree, and in one with merge conflicts', () => {
    const conflicted = mapFiles(
      files,
      (text) => `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> other\n`,
    );
    expect(serverPin(read({}))).toMatchObject({ version: null, problem: expect.any(String) });
    expect(serverPin(read(conflicted))).toMatchObject({
      version: null,
      problem: 'it has merge conflict markers',
    });
  });

  test('gives, from any damaged file, only values that the file holds or the reason why not', () => {
    fc.assert(
      fc.property(
        fc.constantFrom(...Object.keys(files)),
        fc.array(splice, { minLength: 1, maxLength: 4 }),
        (path, splices) => {
          const text = splices.reduce((rest, { at, remove, insert }) => {
            const offset = at % (rest.length + 1);
            return rest.slice(0, offset) + insert + rest.slice(offset + remove);
          }, files[path] ?? '');
          const release = releaseSchema.parse(read({ ...files, [path]: text }));
          expect(serverPin(release)).toBeDefined();
          for (const pin of release.pins.filter(({ role }) => role !== 'link')) {
            expect(pin.version === null).toBe(pin.problem !== null);
            if (pin.version && pin.path === path) expect(text).toContain(pin.raw);
          }
        },
      ),
      { numRuns: 300 },
    );
  });
});

// How long these take is measured in bench/hostile-files.ts.
test.each(HOSTILE_FILES)('a hostile file at $path gives no value', (file) => {
  expect(parseHostile(file, 100_000).filter(({ problem }) => problem === null)).toEqual([]);
});
