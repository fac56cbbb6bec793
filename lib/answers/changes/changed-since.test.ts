import { describe, expect, it } from 'vitest';
import { COLLECTIONS } from '@/lib/domain/fact-keys';
import type { Facts } from '@/lib/domain/facts';
import { frozenContext } from '@/lib/answers/moment';
import { projectIn, SnapshotIndex, type ViewContext } from '@/lib/answers/context';
import { baselineContext, contextOf, kubernetesRelease } from '@/test/support/contexts';
import { modulesFrom } from '@/test/support/go-mods';
import { kubernetesPull, serverChange } from '@/test/support/pulls';
import { pageSummary } from '@/lib/routes/table';
import { changedSince } from './changed-since';

function pageAt(path: string) {
  const url = new URL(path, 'http://localhost');
  return { url, summaryIn: (context: ViewContext) => pageSummary(context, url) };
}

const pullLists = [
  {
    repository: 'github.com/kubernetes/kubernetes',
    word: null,
    changedAt: '2026-08-01T00:00:00.000Z',
  },
];
const SOUND = kubernetesPull(7, '1.34', '3.6.11', '3.6.14');
const inFlight = (facts: Partial<Facts>): ViewContext =>
  contextOf({ releases: [kubernetesRelease('v1.34.0', '3.6.11-0')], pullLists, ...facts });

describe('what changed', () => {
  const snapshotOf = (...releases: [string, string][]) =>
    contextOf({ releases: releases.map(([ref, server]) => kubernetesRelease(ref, server)) });

  it("gives a new release's pins and verdict", () => {
    const { changes } = changedSince(snapshotOf(), snapshotOf(['v1.30.0', '3.5.12-0']));
    expect(changes).toMatchObject([
      { kind: 'new', text: 'new, with server 3.5.12-0, client v3.5.12: Known bad' },
    ]);
  });

  it('names a new finding on a release whose pins and verdict stay', () => {
    const now = snapshotOf(['v1.36.0', '3.6.8-0']);
    const { releases, advisories } = now.index.facts;
    const then = contextOf({
      releases,
      advisories: advisories.filter(({ id }) => id !== 'cve-2026-73500'),
    });
    expect(changedSince(then, now).changes).toMatchObject([
      { kind: 'updated', text: 'new finding: CVE-2026-73500' },
    ]);
    expect(changedSince(now, then).changes[0].text).toBe('cleared finding: CVE-2026-73500');
  });
});

it('tells new, changed and withdrawn releases apart', () => {
  const then = contextOf({
    releases: [
      kubernetesRelease('v1.36.0', '3.6.8-0'),
      kubernetesRelease('release-1.36', '3.6.8-0'),
    ],
  });
  const now = contextOf({
    releases: [
      kubernetesRelease('v1.36.1', '3.6.8-0'),
      kubernetesRelease('release-1.36', '3.6.14-0'),
    ],
  });
  const { summary, changes } = changedSince(then, now);
  expect(summary).toBe('Changed since: 1 new release, 1 updated release and 1 withdrawn release.');
  expect(changes[0].text).toContain('server 3.6.8-0 → 3.6.14-0, verdict Caution → No known issues');
});

describe('a frozen pull request', () => {
  const then = inFlight({ pulls: [SOUND] });
  const bannerWith = (facts: Partial<Facts>, path = '/kubernetes/pull/7') =>
    changedSince(then, inFlight(facts), pageAt(path));
  const pushed = { pulls: [kubernetesPull(7, '1.34', '3.6.11', '3.5.12')] };

  it('that has been pushed to a known-bad version says so on its page', () => {
    expect(bannerWith(pushed)).toMatchObject({
      summary: 'Changed since: 1 updated pull request.',
      page: { verdict: 'known-bad', text: expect.stringContaining('server 3.6.11 → 3.5.12') },
    });
  });

  it('says so on the matrix that has its chip', () => {
    expect(bannerWith(pushed, '/').pulls).toMatchObject([{ number: 7, verdict: 'known-bad' }]);
  });

  it.each<[string, Partial<Facts>, string]>([
    ['closed', {}, 'It was closed'],
    ['merged', { changes: [serverChange(7, '3.6.11', '3.6.14')] }, 'It was merged on 1.34'],
    ['unlisted', { pullLists: [] }, 'no longer read'],
    ['updated', { pulls: [{ ...SOUND, isDraft: true }] }, 'Stage: draft'],
  ])('says that it is %s', (kind, facts, text) => {
    const { summary, page } = bannerWith(facts);
    expect(summary).toContain(`1 ${kind} pull request`);
    expect(page?.text).toContain(text);
  });

  it('that is as it was says nothing', () => {
    expect(bannerWith({ pulls: [SOUND] })).toMatchObject({ page: null, pulls: [] });
  });
});

it('gives the answer that a question has now', () => {
  const banner = changedSince(
    contextOf({ advisories: [] }),
    contextOf({}),
    pageAt('/check?server=3.5.12'),
  );
  expect(banner.summary).toBe('Changed since: the advisory catalogue.');
  expect(banner.page?.verdict).toBe('known-bad');
});

describe('a banner is calm', () => {
  const baseline = baselineContext();
  const only = (context: ViewContext, id: string): ViewContext => ({
    ...context,
    projects: [projectIn(context, id)],
  });
  const full = {
    ...baseline.index.facts,
    changes: [serverChange(1, '3.6.4', '3.6.5')],
    lineModules: [modulesFrom({})],
    ...{ pulls: [SOUND], pullLists, promotions: [{ tag: '3.6.14-0', digest: '', pull: null }] },
  };
  const at = (id: string, facts: typeof full): ViewContext =>
    frozenContext(new SnapshotIndex({ ...facts, id }));

  it.each(COLLECTIONS)('never when one of the %s differs in any field', (name) => {
    const place = Math.max(
      0,
      full[name].findIndex((fact) => Object.values(fact).includes('kubernetes')),
    );
    expect(full[name][place]).toBeDefined();
    const changed = full[name].map((fact, each) => (each === place ? { ...fact, later: 1 } : fact));
    const now = only(at('b', { ...full, [name]: changed }), 'kubernetes');
    expect(changedSince(at('a', full), now).summary).toMatch(/^Changed since: /);
  });

  it("when only another project's releases differ", () => {
    const releases = full.releases.filter(({ project }) => project !== 'k3s');
    const now = only(at('b', { ...full, releases }), 'kubernetes');
    expect(changedSince(at('a', full), now).summary).toBe(
      'Only other projects have changed since.',
    );
  });

  it('in the same snapshot, unless a support date has passed or a source is failing', () => {
    const summaryWith = (rest: Partial<ViewContext>): string =>
      changedSince(baseline, { ...only(baseline, 'kubernetes'), ...rest }).summary;
    expect(summaryWith({})).toBe('Nothing has changed since.');
    expect(summaryWith({ day: '2026-11-01' })).toContain('Kubernetes 1.34 (ended 27 Oct 2026)');
    expect(summaryWith({ failingSources: ['api.github.com'] })).toBe(
      'A change could be missed, as api.github.com cannot be read now.',
    );
  });
});
