import { expect, test } from 'vitest';
import { fileLocation } from '@/lib/domain/pins';
import type { Release } from '@/lib/domain/release';
import type { ViewContext } from '@/lib/answers/context';
import {
  baselineContext,
  bundledFacts,
  contextOf,
  kubernetesRelease,
} from '@/test/support/contexts';
import { mapOf, PATHS } from '@/test/support/kubernetes-tree';
import { backportsView } from './backports';

const on134 = (ref: string, older: string, server = '3.6.4-0'): Release =>
  kubernetesRelease(ref, server, { map: mapOf({ 32: older, 33: older, 34: server }) });

const contextWith = (...releases: Release[]): ViewContext =>
  contextOf(
    {
      images: bundledFacts(true).images,
      releases: [kubernetesRelease('v1.33.5', '3.5.21-0', { usesShell: true }), ...releases],
    },
    '2025-10-23',
  );

function ask(
  context: ViewContext,
  query: { etcd?: string; advisory?: string; lines?: string },
  name = '1.34',
) {
  const { summary, lines } = backportsView(context, { project: 'kubernetes', ...query });
  return { summary, ...lines.find(({ line }) => line === name) };
}

const TO_3_5_24 = { etcd: '3.5.24' };

test('a backport includes a newer line whose map has that etcd minor, and moves only the map', () => {
  const { summary, state, plan } = ask(contextWith(on134('v1.34.1', '3.5.21-0')), TO_3_5_24);
  expect(summary).toBe(
    "1.34 needs etcd 3.5.24 in kubeadm's entries for 1.32 and 1.33; 1.33 needs etcd 3.5.24.",
  );
  expect([state, plan?.servers, plan?.shell, plan?.first]).toEqual(['needed', [], 'lost', []]);
  expect(plan?.edits.map(({ site, to }) => `${site} ${to}`)).toEqual([
    'kubeadm map 3.5.24-0',
    'kubeadm map 3.5.24-0',
  ]);
  expect(plan?.commands).toEqual(['etcd-skew bump . --to 3.5.24 --line 1.34 --write']);
});

test('that line is merged, and then released, once its entries have moved', () => {
  const stateWith = (ref: string) =>
    ask(contextWith(on134('v1.34.1', '3.5.21-0'), on134(ref, '3.5.24-0')), TO_3_5_24).state;
  expect(['release-1.34', 'v1.34.2'].map(stateWith)).toEqual(['merged', 'released']);
});

test("an advisory's backport moves the server and the entry, each on its own etcd minor", () => {
  const { plan } = ask(contextWith(on134('v1.34.1', '3.5.21-0')), { advisory: 'CVE-2026-73500' });
  expect(plan).toMatchObject({
    servers: ['3.6.14'],
    entries: [{ kubernetes: ['1.32', '1.33'], to: '3.5.33' }],
  });
});

test('an entry that kubeadm never installs is moved for a version, and is no fault of the line', () => {
  const map = mapOf({ 33: '3.5.21-0', 34: '3.6.14-0', 35: '3.6.14-0' });
  const context = contextWith(kubernetesRelease('v1.35.0', '3.6.14-0', { map }));
  expect(ask(context, TO_3_5_24, '1.35').plan?.notes.join()).toContain(
    'only keeps the map in step',
  );
  expect(ask(context, { advisory: 'CVE-2026-73500' }, '1.35').state).toBe('not-affected');
});

test("the plan for a line's own server says that its entry needs a bump too", () => {
  const { plan } = ask(contextWith(on134('v1.34.1', '3.5.21-0')), {});
  expect(plan?.notes.join()).toMatch(
    /3\.5\.21 for a 1\.33 control plane, with faults that 3\.5\.33/,
  );
});

test('an entry that the bundled data lacks is unknown while the previous line has the fault', () => {
  const { state, summary } = ask(baselineContext(), { etcd: '3.5.33' });
  expect([state, summary]).toEqual([
    'unknown',
    expect.stringContaining('for older clusters in 1.34 is not in the bundled data.'),
  ]);
});

test('a bundled release does not pass for the fix of an entry that was read before it', () => {
  const bundled = bundledFacts(true).releases.filter(
    ({ project, ref }) => project === 'kubernetes' && ['v1.33.6', 'v1.34.2'].includes(ref),
  );
  const context = contextWith(on134('v1.34.1', '3.5.21-0'), ...bundled);
  expect(ask(context, TO_3_5_24).state).toBe('unknown');
});

test('a line that ended with its entry behind is not said to be on another etcd minor', () => {
  const context = contextOf({ releases: [on134('v1.34.1', '3.5.21-0')] }, '2026-12-31');
  expect(ask(context, TO_3_5_24)).toMatchObject({
    state: 'ended',
    reason: "It is on etcd 3.6 itself, and has 3.5.21 in kubeadm's entries for 1.32 and 1.33.",
  });
});

test('a plan names the work to do first, and the minimum as a decision', () => {
  const { plan } = ask(contextWith(), TO_3_5_24, '1.33');
  expect(plan?.first.map(fileLocation)).toEqual([
    `${PATHS.gceManifest}:5`,
    `${PATHS.gceManifest}:9`,
    `${PATHS.testImages}:8`,
  ]);
  expect(plan?.notes.join()).toContain('"bump --minimum" raises that to 3.5.24');
});

test("a branch's map stands in for that of a bundled release", () => {
  const bundled = bundledFacts(true).releases.filter(
    ({ project, ref }) => project === 'kubernetes' && ['v1.33.6', 'v1.34.2'].includes(ref),
  );
  const withBranch = (older: string) =>
    ask(contextWith(on134('release-1.34', older, '3.6.5-0'), ...bundled), { etcd: '3.5.33' });
  expect(withBranch('3.5.24-0')).toMatchObject({
    state: 'needed',
    plan: { entries: [{ kubernetes: ['1.32', '1.33'], to: '3.5.33' }] },
  });
  expect(withBranch('3.5.33-0')).toMatchObject({
    state: 'unknown',
    reason: expect.stringContaining('release-1.34 needs no bump'),
  });
});

test('a proposed line is merged once its branch has the fix, even past its end of life', () => {
  const releases = [on134('v1.34.1', '3.5.21-0'), on134('release-1.34', '3.5.24-0')];
  const context = contextOf({ releases }, '2026-12-31');
  expect(ask(context, TO_3_5_24).state).toBe('ended');
  expect(ask(context, { ...TO_3_5_24, lines: '1.34' })).toMatchObject({
    state: 'merged',
    summary: expect.stringContaining('merged but not yet released on 1.34'),
  });
});
