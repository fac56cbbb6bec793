import { describe, expect, test } from 'vitest';
import { isOfApiserver } from '@/lib/domain/stored-codes';
import type { Finding } from '@/lib/domain/finding';
import type { Release } from '@/lib/domain/release';
import { backportsView } from '@/lib/answers/backports/backports';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import { compare } from '@/lib/answers/compare/compare';
import { upgradeView } from '@/lib/answers/upgrade/upgrade';
import { baselineContext, bundledFacts, contextOf, idsOf, viewOf } from '@/test/support/contexts';
import { judgeChange } from './judge-change';
import { judgeState } from './judge-state';
import { stateOf } from './state';

const BAD_CLIENT = 'client-authority-header';
const baseline = baselineContext();
const { index } = baseline;

/** A release of RKE2 with no finding of its own, on other Kubernetes releases. */
const rke2On = (...kubernetes: string[]): Release => ({
  ...(index.line('rke2', '1.36')?.newest as Release),
  kubernetes,
});
const judged = (release: Release) => judgeState(index, stateOf(index, release));
const ofApiserver = ({ findings }: { findings: Finding[] }): string[] =>
  idsOf(findings.filter(isOfApiserver));

describe("kube-apiserver's client in a distribution", () => {
  test('is known-bad in RKE2 v1.23.17, and the advice is a newer Kubernetes', () => {
    const { release, sentence } = viewOf(baseline, 'v1.23.17+rke2r1', 'rke2');
    expect(release.findings.filter(({ about }) => about === 'client')).toMatchObject([
      { id: BAD_CLIENT, level: 'known-bad', version: '3.5.0', subjects: ['kube-apiserver'] },
    ]);
    expect(sentence).toMatch(
      /upgrade to v1\.33\.13\+rke2r2 .* kube-apiserver's client in Kubernetes 1\.23\.17/,
    );
    expect(sentence).not.toContain('the client to etcd');
  });

  test('decides the verdict alone, once for all the releases that share it', () => {
    expect(judged(rke2On('1.24.0')).verdict).toBe('ok');
    const { verdict, findings } = judged(rke2On('1.22.17', '1.23.17', '1.24.0'));
    expect([verdict, findings.filter(isOfApiserver).map(({ message }) => message)]).toEqual([
      'known-bad',
      [expect.stringContaining('in Kubernetes 1.22.17 and 1.23.17, 3.5.0,')],
    ]);
  });

  test('is a gap for a release that the data lacks, and is not judged for a minor or in k3s', () => {
    expect(judged(rke2On('1.23.99')).gaps).toContainEqual({
      kind: 'apiserver',
      subject: '1.23.99',
      decides: true,
    });
    // Only before 1.24 can a release that the data lacks have a known-bad client.
    expect(['1.23.99', '1.36.99', '1.23'].map((each) => judged(rke2On(each)).verdict)).toEqual([
      'unknown',
      'ok',
      'ok',
    ]);
    expect(ofApiserver(judged({ ...rke2On('1.23.17'), project: 'k3s' }))).toEqual([]);
  });

  test('is introduced and resolved by a change of Kubernetes, but not resolved by an unknown one', () => {
    const change = (from: string, to: string) => {
      const [before, after] = [from, to].map((each) => stateOf(index, rke2On(each)));
      const { introduced, resolved } = judgeChange(index, before, after);
      return [idsOf(introduced), idsOf(resolved)];
    };
    expect(change('1.21.14', '1.22.0')).toEqual([[BAD_CLIENT], []]);
    expect(change('1.23.16', '1.23.17')).toEqual([[], []]);
    expect(change('1.23.17', '1.24.0')).toEqual([[], [BAD_CLIENT]]);
    expect(change('1.23.17', '1.23.99')).toEqual([['not-checked'], []]);
  });

  test("does not hide a change that gives the project's own client the same fault", () => {
    const before = stateOf(index, rke2On('1.23.17'));
    const { introduced } = judgeChange(index, before, { ...before, client: '3.5.0' });
    expect(introduced).toMatchObject([{ id: BAD_CLIENT, subjects: [] }]);
  });

  test('is left behind at the release that an upgrade names', () => {
    const query = { project: 'rke2', from: 'v1.23.17+rke2r1', to: 'v1.24.4+rke2r1' };
    const asked = upgradeView(baseline, { ...query, from: '1.22', to: query.from });
    expect(asked.summary).toContain('no safe way to v1.23.17+rke2r1, but one to v1.24.17+rke2r1');
    expect(ofApiserver(asked.arrival)).toEqual([BAD_CLIENT]);
    expect(ofApiserver(upgradeView(baseline, query).arrival)).toEqual([]);
    expect(idsOf(compare(baseline, query).resolved)).toContain(BAD_CLIENT);
  });

  test('makes a line affected in a backport, with no plan that pretends to fix it', () => {
    const lineOf = (advisory?: string) =>
      backportsView(baseline, { project: 'rke2', lines: '1.23', advisory }).lines.find(
        ({ line }) => line === '1.23',
      );
    const remedy = 'only another Kubernetes release changes it; Kubernetes 1.24.0 has client 3.5.1';
    expect(lineOf(BAD_CLIENT)).toMatchObject({
      state: 'needed',
      current: '3.5.0',
      plan: null,
      reason: expect.stringContaining(remedy),
    });
    const { clears = [], notes } = lineOf()?.plan ?? {};
    expect(idsOf(clears)).not.toContain(BAD_CLIENT);
    expect(notes).toContainEqual(expect.stringContaining(remedy));
  });

  test('is not called fixed by a patch of that Kubernetes line that the data lacks', () => {
    const releases = ['1.23.17', '1.23.18'].map((each) => ({
      ...rke2On(each),
      ref: `v${each}+rke2r1`,
      line: '1.23',
    }));
    const upstream = bundledFacts(true).releases.filter(
      ({ project, ref }) => project === 'kubernetes' && ref === 'v1.23.17',
    );
    const context = contextOf({ releases: [...upstream, ...releases] });
    expect(backportsView(context, { project: 'rke2', advisory: BAD_CLIENT }).lines).toMatchObject([
      { state: 'unknown', releasedIn: null },
    ]);
  });

  test.each([
    [{}, [BAD_CLIENT]],
    [{ kubernetes: '1.23' }, [BAD_CLIENT]],
    [{ client: '3.5.4' }, []],
    [{ installer: 'other' }, []],
    [{ client: '3.5.4', installer: 'other', upstreamApiserver: '1' }, [BAD_CLIENT]],
  ] as const)('is judged for typed versions as %j says', (query, ids) => {
    const asked = { server: '3.5.33', kubernetes: 'v1.23.17', ...query };
    expect(ofApiserver(ownVerdict(baseline, asked))).toEqual(ids);
  });
});
