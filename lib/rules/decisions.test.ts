import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { remembered } from '@/lib/domain/collections';
import type { Release } from '@/lib/domain/release';
import { isOlder, isPrerelease, minorOf } from '@/lib/domain/version';
import { backportsView } from '@/lib/answers/backports/backports';
import {
  baselineContext,
  bundledFacts,
  idsOf,
  kubernetesRelease,
  contextOf,
} from '@/test/support/contexts';
import { advisoryGoal, standingOf } from './backport';
import { affects, lowestClearPatch } from './ranges';

const { advisories, etcdReleases } = bundledFacts(false);
const stable = etcdReleases
  .map(({ version }) => version)
  .filter((version) => !isPrerelease(version) && !isOlder(version, '3.4.0'));

const made = new Map<string, Release>();
const pinning = (ref: string, version: string): Release =>
  remembered(made, ref + version, () => kubernetesRelease(ref, `${version}-0`));

/** Two to four lines of up to three releases, each with any etcd around an upgrade rule's bounds. */
const anyLines = fc
  .array(
    fc.array(
      fc.constantFrom(
        '3.4.45',
        '3.5.9',
        '3.5.21',
        '3.5.24',
        '3.5.26',
        '3.5.33',
        '3.6.3',
        '3.6.5',
        '3.6.14',
        '3.7.1',
      ),
      { minLength: 1, maxLength: 3 },
    ),
    { minLength: 2, maxLength: 4 },
  )
  .map((lines) =>
    lines.map((pins, line) =>
      pins.map((version, patch) => pinning(`v1.${30 + line}.${patch}`, version)),
    ),
  );

describe('a backport target', () => {
  const fixable = advisories.filter(({ ranges }) => ranges.length > 0);

  test('is the lowest released patch of the minor that clears its advisory', () => {
    for (const advisory of fixable) {
      for (const version of stable.filter((each) => affects(advisory, each))) {
        const later = stable.filter(
          (each) => minorOf(each) === minorOf(version) && isOlder(version, each),
        );
        const clear = later.filter((each) => !affects(advisory, each));
        const lowest = clear.find((each) => !clear.some((other) => isOlder(other, each))) ?? null;
        expect([advisory.id, version, lowestClearPatch(version, advisory.ranges)]).toEqual([
          advisory.id,
          version,
          lowest,
        ]);
      }
    }
  });

  test('clears its advisory in the plan of any line', () => {
    fc.assert(
      fc.property(
        anyLines,
        fc.constantFrom(...fixable.filter(({ appliesTo }) => appliesTo !== 'upgrade')),
        (lines, advisory) => {
          const plan = backportsView(contextOf({ releases: lines.flat(), supportLines: [] }), {
            advisory: advisory.id,
          });
          for (const { state, current, target, plan: bump } of plan.lines) {
            expect(state === 'needed').toBe(affects(advisory, current ?? '0'));
            // A fix that has shipped keeps its patch, though the line may have left that minor.
            if (target && state !== 'released')
              expect([affects(advisory, target), minorOf(target)]).toEqual([
                false,
                minorOf(current ?? '0'),
              ]);
            if (bump) expect(idsOf(bump.clears)).toContain(advisory.id);
          }
        },
      ),
    );
  });

  test.each([
    [{ 'v1.30.0': '3.5.15' }, false, 'not-affected'],
    [{ 'v1.30.0': '3.5.12' }, false, 'needed'],
    [{ 'v1.30.0': '3.5.12', 'release-1.30': '3.5.15' }, false, 'merged'],
    [{ 'v1.30.0': '3.5.12', 'release-1.30': 'broken' }, false, 'needed'],
    [{ 'v1.30.0': '3.5.12', 'v1.30.1': '3.5.15' }, true, 'released'],
    [{ 'v1.30.0': '3.5.12' }, true, 'ended'],
    [{ 'v1.30.0': 'broken' }, false, 'unknown'],
  ])('of a line with %j, ended: %s, is %s', (pins, hasEnded, state) => {
    const { index } = contextOf({
      releases: Object.entries(pins).map(([ref, version]) => pinning(ref, version)),
    });
    const [line, advisory] = [
      index.line('kubernetes', '1.30'),
      index.advisory('watch-progress-unsupported'),
    ];
    expect(
      line && advisory && standingOf(index, line, advisoryGoal(advisory), hasEnded).state,
    ).toBe(state);
  });

  test('for CVE-2026-73500 on 1.36 is 3.6.14', () => {
    const { lines } = backportsView(baselineContext(), { advisory: 'CVE-2026-73500' });
    expect(lines.find(({ line }) => line === '1.36')).toMatchObject({
      state: 'needed',
      target: '3.6.14',
    });
  });
});
