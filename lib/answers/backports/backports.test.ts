import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { projectIn } from '@/lib/answers/context';
import { historyView } from '@/lib/answers/history/history';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import { toMarkdown } from '@/lib/document/markdown';
import { shorten } from '@/lib/document/shorten';
import { toTerminal } from '@/lib/document/terminal';
import { isCompanion, serverPins } from '@/lib/domain/pins';
import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import { affects } from '@/lib/rules/ranges';
import {
  baselineContext,
  bundledFacts,
  contextOf,
  idsOf,
  kubernetesRelease,
  viewOf,
} from '@/test/support/contexts';
import { backportsView } from './backports';
import { backportsDocument } from './document';
import { backportsSchema } from './schema';

const baseline = baselineContext();
const CVE = 'CVE-2026-73500';

const lineOf = (project, line, query = {}, context = baseline) =>
  backportsView(context, { project, lines: line, ...query }).lines.find(
    (each) => each.line === line,
  );

const pathsOf = (places) => places.map(({ path }) => path);

const linesPinning = (pins, day?) =>
  contextOf(
    { releases: Object.entries(pins).map(([ref, etcd]) => kubernetesRelease(ref, `${etcd}-0`)) },
    day,
  );

function textsOf(view) {
  const report = shorten(backportsDocument(baseline, 'Project', view));
  return [toTerminal(report), toMarkdown(report).replaceAll('\\', '')];
}

describe('a plan from the bundled data', () => {
  test("gives Kubespray's new versions checksum entries of their own", () => {
    const { plan } = lineOf('kubespray', '2.31', { advisory: CVE });
    const [readme, ...checksums] = plan.byHand;
    expect([plan.edits, readme.path]).toEqual([[], 'README.md']);
    expect(checksums).toMatchObject(
      ['3.6.14', '3.5.33'].map((version) => ({
        url: expect.stringMatching(/blob\/[0-9a-f]{40}\/.*checksums.yml#L\d+$/),
        what: expect.stringMatching(
          `new entry for ${version} .*own checksum.*arm64, amd64, ppc64le`,
        ),
      })),
    );
    expect(idsOf(plan.clears).filter((id) => id === 'cve-2026-73500')).toHaveLength(1);
  });

  test('names every file that RKE2 changed in its last bump of 1.32', () => {
    const { plan } = lineOf('rke2', '1.32', { advisory: CVE });
    expect(plan).toMatchObject({ servers: ['3.5.33'], client: '3.5.33', edits: [] });
    expect(pathsOf(plan.byHand)).toEqual([
      'go.mod',
      'go.sum',
      'scripts/build-binary',
      'scripts/build-images',
      'scripts/build-windows-binary',
      'scripts/version.sh',
    ]);
  });

  test("keeps companions out of a release's pins", () => {
    const { release } = viewOf(baseline, 'v1.36.2', 'kops');
    expect(baseline.index.release('kops', 'v1.36.2').pins.some(isCompanion)).toBe(true);
    expect(release.pins.some(isCompanion)).toBe(false);
  });
});

test('a snapshot from before companions were read is planned without an edit that is known to break', () => {
  const releases = bundledFacts(true)
    .releases.filter(({ project }) => ['kubespray', 'kops'].includes(project))
    .map((release) => ({ ...release, pins: release.pins.filter((pin) => !isCompanion(pin)) }));
  const old = contextOf({ releases });
  const warned = [expect.stringContaining('Only the pins of this release were read')];
  const { plan } = lineOf('kubespray', '2.31', { advisory: CVE }, old);
  expect([plan.edits, plan.byHand.length, plan.notes]).toEqual([[], 2, warned]);
  expect(lineOf('kops', '1.35', { advisory: CVE }, old).plan.notes).toEqual([
    expect.stringContaining('registry.k8s.io/etcd:v3.6.14 can be pulled'),
    ...warned,
  ]);
});

test("Kubernetes' client is moved by its scripts, not by an edit of go.mod", () => {
  const context = linesPinning({ 'v1.22.0': '3.5.0' }, '2021-10-01');
  const { plan } = lineOf('kubernetes', '1.22', { advisory: 'client-authority-header' }, context);
  expect([plan.edits, pathsOf(plan.byHand)]).toEqual([[], []]);
  expect(plan.notes[0]).toContain('After this bump the server 3.5.0 is still known-bad');
  expect(plan.commands).toContain('hack/pin-dependency.sh go.etcd.io/etcd/client/v3 v3.5.1');
});

test('a lowest fix that is known-bad is passed over, and the answer says so', () => {
  const view = backportsView(linesPinning({ 'v1.25.0': '3.5.1' }, '2022-10-17'), { etcd: '3.5.5' });
  expect(view.summary).toBe('1.25 needs etcd 3.5.13.');
  expect(view.lines[0]).toMatchObject({ target: '3.5.5', recommended: '3.5.13' });
  expect(view.lines[0].plan.servers).toEqual(['3.5.13']);
  expect(view.lines[0].plan.notes[0]).toMatch(
    /^Take 3.5.13, because the server 3.5.5 is known-bad/,
  );
});

test('lines that no longer get releases are not work, unless they are asked for', () => {
  const view = backportsView(baseline, { project: 'kubespray', advisory: CVE });
  expect(view.summary).toBe('2.31 needs etcd 3.6.14 and 3.5.33; 2.30 and 2.29 need etcd 3.5.33.');
  for (const line of view.lines.slice(3))
    expect(line).toMatchObject({ state: 'needed', dormant: true, plan: null, warnings: [] });
  expect(textsOf(view)[0].match(/^\[ \]/gm)).toHaveLength(3);
  expect(lineOf('kubespray', '2.26', { advisory: CVE }).plan.servers).toEqual(['3.5.33']);
  // RKE2 still releases four lines.
  expect(lineOf('rke2', '1.33').dormant).toBe(false);
});

test.each([
  [
    'is on another etcd minor',
    { 'v1.36.0': '3.6.8' },
    { etcd: '3.5.33' },
    'stays on its etcd minor',
  ],
  [
    'has that version but is known-bad',
    { 'v1.36.0': '3.5.6' },
    { etcd: '3.5.5' },
    'known-bad for another',
  ],
  ['has nothing that a patch clears', { 'v1.36.0': '3.4.45' }, {}, 'No patch bump clears'],
  [
    'has an unreadable branch',
    { 'v1.36.0': '3.6.8', 'release-1.36': 'x' },
    {},
    'could not be read',
  ],
])('a line without a plan says why when it %s', (_, pins, query, reason) => {
  const view = backportsView(linesPinning(pins), query);
  expect(view.lines).toMatchObject([{ plan: null, reason: expect.stringContaining(reason) }]);
  for (const text of textsOf(view)) expect(text).toContain(reason);
});

describe("a line's history", () => {
  const fixesIn = (context, project, line, advisory) =>
    historyView(context, projectIn(context, project))
      .delays.filter((delay) => delay.line === line && idsOf(delay.advisories).includes(advisory))
      .map(({ release }) => release);

  test('has a fix that shipped before the line moved to another etcd minor', () => {
    expect(fixesIn(baseline, 'rke2', '1.33', 'snapshot-defrag-corruption')).toEqual([
      'v1.33.7+rke2r1',
    ]);
  });

  test('keeps that fix when the next minor brings the fault back', () => {
    const context = linesPinning({ 'v1.35.0': '3.5.32', 'v1.35.1': '3.5.33', 'v1.35.2': '3.6.8' });
    const releases = context.index.facts.releases.map((each) => ({ ...each, date: '2026-08-01' }));
    expect(fixesIn(contextOf({ releases }), 'kubernetes', '1.35', 'cve-2026-73500')).toEqual([
      'v1.35.1',
    ]);
  });
});

describe('a plan that is followed', () => {
  const { advisories, etcdReleases } = bundledFacts(false);
  const fixable = advisories.filter(({ appliesTo }) => appliesTo !== 'upgrade');
  const stable = etcdReleases.map(({ version }) => version).filter((each) => !isPrerelease(each));
  const bad = (role) =>
    new Set(
      stable.filter((each) => ownVerdict(baseline, { [role]: each }).verdict === 'known-bad'),
    );
  const knownBad = { server: bad('server'), client: bad('client') };

  /** Checks a plan against what the product says of its versions. Returns how many it checked. */
  function expectAccepted(view, advisory?) {
    const planned = view.lines.filter(({ plan }) => plan);
    for (const { plan, target, recommended } of planned) {
      const targets = {
        server: plan.servers,
        client: [plan.client ?? []].flat(),
      };
      for (const [role, versions] of Object.entries(targets)) {
        for (const version of versions) {
          const isAsked = advisory?.appliesTo === role;
          const better = stable.filter(
            (each) =>
              minorOf(each) === minorOf(version) &&
              isOlder(version, each) &&
              !knownBad[role].has(each) &&
              !(isAsked && affects(advisory, each)),
          );
          expect(stable).toContain(version);
          if (isAsked) expect(affects(advisory, version)).toBe(false);
          if (knownBad[role].has(version)) expect([version, better]).toEqual([version, []]);
        }
      }
      if (target && recommended && minorOf(target) === minorOf(recommended))
        expect(isOlder(recommended, target)).toBe(false);
      expect(plan.introduces.filter(({ level }) => level === 'known-bad')).toEqual([]);
      expect(plan.edits.length + plan.byHand.length + plan.commands.length).toBeGreaterThan(0);
      const places = plan.edits.map(
        ({ path, lineNumber, from }) => `${path}:${lineNumber} ${from}`,
      );
      expect(places).toEqual([...new Set(places)]);
    }
    return planned.length;
  }

  test('ends on a version that the product accepts, from any etcd and for any question', () => {
    const pinnable = stable.filter((each) => !isOlder(each, '3.3.0'));
    let checked = 0;
    fc.assert(
      fc.property(fc.constantFrom(...pinnable), fc.nat(), (etcd, pick) => {
        const context = linesPinning({ 'v1.36.0': etcd });
        const faults = fixable.filter((each) => affects(each, etcd));
        const advisory = faults[pick % faults.length];
        const later = context.index.newerPatches(etcd);
        checked += expectAccepted(backportsView(context, {}));
        checked += expectAccepted(backportsView(context, { advisory: advisory?.id }), advisory);
        checked += expectAccepted(
          backportsView(context, { etcd: later[pick % later.length]?.version }),
        );
      }),
      { seed: 73500, numRuns: 100 },
    );
    expect(checked).toBeGreaterThan(150);
  });

  test.each(baseline.projects.filter(({ bundled }) => bundled).map(({ id }) => id))(
    'does so on every bundled line of %s, for every advisory',
    (project) => {
      const lines = baseline.index
        .lines(project)
        .map(({ name }) => name)
        .join();
      const checked = fixable.map((advisory) =>
        expectAccepted(
          backportsView(baseline, { project, lines, advisory: advisory.id }),
          advisory,
        ),
      );
      expect(Math.max(...checked)).toBeGreaterThan(0);
    },
  );

  test('never lowers one of two servers on the same etcd minor', () => {
    const { pins } = baseline.index.release('kubespray', 'v2.23.3');
    expect(serverPins({ pins }).map(({ version }) => version)).toEqual(['3.5.10', '3.5.9']);
    const { plan } = lineOf('kubespray', '2.23', { etcd: '3.5.10' });
    expect(plan.edits).toEqual([]);
    expect(plan.byHand.map(({ what }) => what)).toEqual([
      expect.stringContaining('Add the checksum of 3.5.13'),
      expect.stringContaining('v1.25 still gets v3.5.9. Set it to 3.5.13'),
    ]);
  });
});

test.each(['kubernetes', 'rke2', 'kubespray', 'kops', 'talos', 'cozystack'])(
  "Markdown and the terminal carry every finding, edit and step of %s's JSON",
  (project) => {
    const line = baseline.index.lines(project).at(-5).name;
    const view = backportsSchema.parse(
      backportsView(baseline, {
        project,
        advisory: CVE,
        lines: project === 'rke2' ? '1.32' : line,
      }),
    );
    const { clears, introduces, edits, byHand, notes } = view.lines.find(({ plan }) => plan).plan;
    const parts = [
      ...idsOf([...clears, ...introduces]),
      ...pathsOf([...edits, ...byHand]),
      ...notes,
    ];
    for (const text of textsOf(view))
      for (const part of [...parts, ...byHand.map(({ what }) => what)])
        expect(text).toContain(part);
  },
);
