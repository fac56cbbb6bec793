import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUNDLED_ADVISORIES } from '@/lib/config/config';
import { isStableTag, serverVersion } from '@/lib/domain/pins';
import { describeRange, knownBadRanges } from '@/lib/rules/ranges';
import { cozystack } from '@/lib/projects/cozystack/cozystack';
import { temporaryFolder } from '@/test/support/folders';
import { baselineContext } from '@/test/support/contexts';
import { BASELINE_FOLDER, readProjectBaseline, writeProjectBaseline } from './baseline';
import { loadCatalogue } from './catalogue';

const ADVISORY = `title: A fault
summary: It breaks.
level: caution
severity: low
appliesTo: server
ranges:
  - introduced: 3.5.0
    fixed: 3.5.10
references: [https://example.org/1]
verifiedBy: git
confidence: verified
`;
const INDEX = 'reviewed: 2026-08-21\nreviewedThrough: [3.5.33]\n';

function catalogueOf(files: Record<string, string>) {
  const folder = temporaryFolder();
  for (const [name, text] of Object.entries({ 'catalogue.yaml': INDEX, ...files }))
    writeFileSync(join(folder, name), text);
  return loadCatalogue(folder);
}

describe('a catalogue', () => {
  test('has its listed advisories first, then the rest by id', () => {
    const { advisories } = catalogueOf({
      'catalogue.yaml': `${INDEX}order: [c]\n`,
      'b.YML': ADVISORY,
      'a.yaml': ADVISORY,
      'c.yaml': ADVISORY,
      'notes.txt': '',
    });
    expect(advisories.map(({ id }) => id)).toEqual(['c', 'a', 'b']);
  });

  test('takes three dots in a symptom for the part that varies', () => {
    const { advisories } = catalogueOf({ 'a.yaml': `${ADVISORY}symptoms: [index ... is lost]\n` });
    expect(advisories[0].symptoms).toEqual(['index … is lost']);
  });

  test.each(['true', 'True', 'yes'])('leaves out a file with draft: %s', (value) => {
    expect(catalogueOf({ 'a.yaml': `draft: ${value}\n${ADVISORY}` }).advisories).toEqual([]);
  });

  test('has a file with draft: false', () => {
    expect(catalogueOf({ 'a.yaml': `draft: false\n${ADVISORY}` }).advisories).toHaveLength(1);
  });

  test.each([
    ['level: caution', 'level: bad', 3],
    ['fixed: 3.5.10', 'fixed: 3.10', 8],
    ['fixed: 3.5.10', 'fixed: 3.4.9', 7],
    ['fixed: 3.5.10', 'fix: 3.5.10', 8],
    ['https://example.org/1', 'javascript:void', 9],
    ['severity: low', 'severity: low\nneedsEtcdAuth: true', 3],
    ['appliesTo: server', 'appliesTo: upgrade', 1],
    ['title: A fault', 'title: A: fault', 1],
  ])('with %j written as %j is refused at line %i', (right, wrong, line) => {
    expect(() => catalogueOf({ 'a.yaml': ADVISORY.replace(right, wrong) })).toThrow(
      new RegExp(`^[^\\n]*a\\.yaml:${line}: [^\\n]+$`),
    );
  });

  test.each([
    [{ 'catalogue.yaml': `${INDEX}order:\n  - gone\n` }, /catalogue\.yaml:4: .*gone has no file/],
    [
      { 'catalogue.yaml': INDEX.replace('3.5.33', '3.5.33, 3.5.1') },
      /catalogue\.yaml:2: .*each minor/,
    ],
    [{ 'My Fault.yaml': ADVISORY }, /lower-case/],
    [{ 'a.yaml': ADVISORY, 'a.yml': ADVISORY }, /another file has the id "a"/],
  ])('whose files do not fit together is refused with $1', (files, message) => {
    expect(() => catalogueOf(files)).toThrow(message);
  });

  test('as bundled has the known-bad ranges', () => {
    const { advisories } = loadCatalogue(BUNDLED_ADVISORIES);
    expect(knownBadRanges(advisories, 'server').map(describeRange)).toEqual([
      'below 3.4.31',
      '3.5.0–3.5.12',
      '3.6.0–3.6.3',
    ]);
    expect(knownBadRanges(advisories, 'client').map(describeRange)).toContain('3.5.0');
  });
});

describe('the baseline', () => {
  test('has 317 stable Kubernetes releases, and the 132 on 3.5.0–3.5.12 are known-bad', () => {
    const { index } = baselineContext();
    const stable = index.lines('kubernetes').flatMap((line) => line.stable);
    const bad = stable.filter((release) =>
      /^3\.5\.(?:\d|1[0-2])$/.test(serverVersion(release) ?? ''),
    );
    expect([stable.length, bad.length]).toEqual([317, 132]);
    expect(new Set(bad.map((release) => index.assessment(release).verdict))).toEqual(
      new Set(['known-bad']),
    );
  });

  test('has a server for every stable release, and no Kubernetes commit or line number that it never read', () => {
    const { releases } = baselineContext().index.facts;
    expect(
      releases.filter((release) => isStableTag(release) && serverVersion(release) === null),
    ).toEqual([]);
    const own = releases.filter(({ project }) => project === 'kubernetes');
    expect(
      own.filter(
        ({ commit, pins }) => commit !== null || pins.some(({ lineNumber }) => lineNumber !== null),
      ),
    ).toEqual([]);
  });

  test('is written back as it was read', () => {
    const folder = temporaryFolder();
    writeProjectBaseline(folder, 'cozystack', readProjectBaseline(cozystack));
    const [written, bundled] = [folder, BASELINE_FOLDER].map((each) =>
      JSON.parse(readFileSync(join(each, 'cozystack.json'), 'utf8')),
    );
    expect(written).toEqual(bundled);
  });
});
