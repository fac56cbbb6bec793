import { describe, expect, it } from 'vitest';
import { renderAnswer } from '@/lib/api/ask';
import { lastReadOf } from '@/lib/rules/age';
import { baselineContext, contextOf, idsOf, kubernetesRelease } from '@/test/support/contexts';
import { backportsEndpoint } from './backports/endpoint';
import { changedSince } from './changes/changed-since';
import { compareEndpoint } from './compare/endpoint';
import { liveContext, projectIn, type ViewContext } from './context';
import type { Endpoint } from './endpoint';
import { matrixEndpoint } from './matrix/endpoint';
import { frozenContext, momentOf } from './moment';
import { overviewOf } from './projects/overview';
import { pullsEndpoint } from './pulls/endpoint';
import { releasesEndpoint } from './releases/endpoint';
import { scanEndpoint } from './scan/endpoint';
import type { Asker } from './sharing';
import { upgradeEndpoint } from './upgrade/endpoint';
import { verdictEndpoint } from './verdict/endpoint';

const [YOUNG, OLD] = ['2027-02-18', '2027-02-20'];

const snapshot = contextOf({
  releases: [
    kubernetesRelease('v1.34.0', '3.5.12-0'),
    kubernetesRelease('v1.35.0', '3.6.13-0'),
    kubernetesRelease('v1.36.0', '3.6.14-0'),
    kubernetesRelease('v1.36.1', '3.6.14-0'),
  ],
});

const liveOn = (day: string, { index }: ViewContext = snapshot): ViewContext =>
  liveContext(index, day, ['kubernetes'], [], lastReadOf(index.facts));

const [young, old] = [liveOn(YOUNG), liveOn(OLD)];

const ask = <T>(endpoint: Endpoint<Asker, T>, context: ViewContext, query: object = {}) =>
  endpoint.answer(
    { context, moment: momentOf(context), origin: 'https://skew.example' },
    { project: 'kubernetes', ...query },
  );

const QUESTIONS: [string, Endpoint<Asker>, object][] = [
  ['verdict', verdictEndpoint, { server: '3.6.14' }],
  ['matrix', matrixEndpoint, {}],
  ['upgrade', upgradeEndpoint, { from: 'v1.36.0', to: 'v1.36.1' }],
  ['compare', compareEndpoint, { from: 'v1.36.0', to: 'v1.36.1' }],
  ['backports', backportsEndpoint, {}],
  ['pulls', pullsEndpoint, {}],
  ['releases', releasesEndpoint, {}],
  ['scan', scanEndpoint, { clusters: '3*reported:3.6.14' }],
];

describe.each(QUESTIONS)('%s', (_, endpoint, query) => {
  const textsIn = (context: ViewContext): Promise<string[]> =>
    Promise.all(endpoint.formats.map((each) => renderAnswer(ask(endpoint, context, query), each)));

  it('gives its date in every format', async () => {
    for (const text of await textsIn(young)) {
      expect(text).toMatch(/2026-08-23|23 Aug 2026/);
      expect(text).not.toContain('data-stale');
    }
  });

  it('calls nothing clear on old data, in any format', async () => {
    for (const text of await textsIn(old)) {
      expect(text).toContain('data-stale');
      expect(text).not.toMatch(/"(verdict|overall)":"ok"|,ok,|No known issues|No bump needed/);
    }
  });

  it('says so once in Markdown', async () => {
    const markdown = await renderAnswer(ask(endpoint, old, query), 'markdown');
    expect(markdown.match(/181 days old/g)).toHaveLength(1);
  });

  it('gives the same through the permalink of a stale page', async () => {
    const { on, failing, read } = momentOf(old);
    const frozen = { ...frozenContext(snapshot.index, on, failing, read), projects: old.projects };
    expect(await textsIn(frozen)).toEqual(await textsIn(old));
  });
});

it('changes only the rows that would be clear', async () => {
  const rowsIn = async (context: ViewContext) => (await ask(matrixEndpoint, context).json()).rows;
  const [[was, ...others], [is, ...same]] = [await rowsIn(young), await rowsIn(old)];
  expect([was?.release.verdict, is?.release.verdict]).toEqual(['ok', 'caution']);
  expect(is?.cells.worst?.label).toBe('old data');
  expect(is?.nextStep?.text).toBe('Refresh the data');
  expect(same).toEqual(others);
  expect(overviewOf(old).rows[0]?.cells[0]?.verdict).toBe('caution');
});

it('keeps a known-bad answer and its plan, and adds the caution', async () => {
  const query = { server: '3.5.12' };
  const was = await ask(verdictEndpoint, young, query).json();
  const is = await ask(verdictEndpoint, old, query).json();
  expect(is).toMatchObject({ verdict: 'known-bad', summary: was.summary, plan: was.plan });
  expect(idsOf(is.findings)).toContain('data-stale');
});

it('leaves a permalink as it was, whatever day it names', () => {
  expect(frozenContext(old.index, '2040-01-01').index.stale).toBeNull();
});

it("tells a permalink's reader that the site is old, and not that its releases changed", () => {
  const { total, summary } = changedSince(snapshot, old);
  expect(total).toBe(0);
  expect(summary).toContain("A change could be missed, as etcd's releases were last read on");
});

it('does not date an answer by a snapshot that a run made without reading etcd', async () => {
  const later = liveOn(YOUNG, contextOf({ releases: snapshot.index.facts.releases }, YOUNG));
  expect(momentOf(later).read).toBe('2026-08-23');
  expect(ask(matrixEndpoint, later).report?.().provenance).toContain('last read on 23 Aug 2026');
});

describe('the bundled data, months later', () => {
  const december = liveOn('2026-12-31', baselineContext());

  it('plans nothing from the pre-releases of a line that has come out since', async () => {
    const [row] = (await ask(matrixEndpoint, december).json()).rows;
    expect(row).toMatchObject({
      line: '1.37',
      support: { state: 'supported' },
      nextStep: {
        action: 'unknown',
        text: 'Refresh the data',
        detail: 'then check for etcd 3.7.1',
      },
    });
    const { lines, summary } = await ask(backportsEndpoint, december).json();
    expect(lines.map(({ line }) => line)).toEqual(['1.36', '1.35']);
    expect(summary).toContain('1.37 and 1.38 have come out');
  });

  it('says where it ends for a project without a schedule, also through a permalink', async () => {
    const context = frozenContext(december.index, momentOf(december).on);
    const { id: project } = projectIn(context, 'talos');
    expect((await ask(matrixEndpoint, context, { project }).json()).headline).toContain(
      'Releases after 21 Aug 2026 are not in the bundled data.',
    );
  });

  it.each([
    ['2026-12-31', {}, false],
    ['2026-12-31', { verdict: 'known-bad', support: 'supported' }, false],
    ['2026-12-31', { lines: '1.34' }, true],
    ['2027-08-01', { support: 'supported' }, true],
    ['2030-01-01', { support: 'supported' }, true],
  ])('needs a supported line to pass a gate on %s with %j', (day, query, isRefused) => {
    const objections = ask(matrixEndpoint, liveOn(day, baselineContext()), query).objections?.();
    expect(objections?.reason !== undefined).toBe(isRefused);
  });
});
