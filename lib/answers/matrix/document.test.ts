import { expect, it } from 'vitest';
import { momentOf } from '@/lib/answers/moment';
import { plainText } from '@/lib/document/report';
import { baselineContext, contextOf, kubernetesRelease } from '@/test/support/contexts';
import { matrixEndpoint } from './endpoint';
import type { NextStep } from './next-step';

const context = baselineContext();
const asker = { context, origin: 'https://skew.example', moment: momentOf(context) };
const answer = (query: Record<string, string>) => matrixEndpoint.answer(asker, query);
const PROJECTS = context.projects.map(({ id }) => id);

it.each(PROJECTS)('gives %s one order and one next step in every form', async (project) => {
  const { json, table, text } = answer({ project });
  const { rows } = (await json()) as { rows: { line: string; nextStep: NextStep | null }[] };
  const shown = table?.().rows ?? [];
  expect(shown.map(({ id }) => id)).toEqual(rows.map(({ line }) => line));
  expect(shown.map(({ cells }) => plainText(cells[7]).split(' (')[0])).toEqual(
    rows.map(({ nextStep }) => nextStep?.text ?? ''),
  );

  const [header, ...printed] = (text?.() ?? '').split('\n\n')[1].split('\n');
  expect(printed.flatMap((line) => /^\d+\.\d+/.exec(line)?.[0] ?? [])).toEqual(
    rows.map(({ line }) => line),
  );
  const steps = printed.map((line) => line.slice(header.indexOf('Next step')));
  expect(steps.filter(Boolean).join(' ')).toBe(
    rows.flatMap(({ nextStep }) => nextStep?.text ?? []).join(' '),
  );
});

it.each(PROJECTS)('prints %s in 120 columns, with every line open too', (project) => {
  const open = context.index.lines(project).map(({ name }) => name);
  for (const query of [{}, { open: open.join(), prereleases: '1' }]) {
    const lines =
      answer({ project, ...query })
        .text?.()
        .split('\n') ?? [];
    expect(lines.length).toBeGreaterThan(open.length);
    expect(lines.filter(({ length }) => length > 120)).toEqual([]);
  }
});

it('puts what a row has no room for below the table', () => {
  const text = answer({ project: 'kubernetes', lines: '1.34,1.27,1.26' }).text?.();
  expect(text).toContain('\nBump to 3.6.14: fixes all 3 problems (1.34)\n');
  expect(text).toContain('\nKnown-bad server in 3.5.0–3.5.12 (1.27 and 1.26)\n');
  expect(text).toContain('\nArch A lost: amd64, arm64, ppc64le, s390x; lost arm, windows/amd64\n');
});

it('says that a branch waits for a release only if its pins differ, on a line that gets one', () => {
  const dates = { released: null, maintenanceFrom: null, cherryPickDeadlines: [] };
  const context = contextOf({
    supportLines: [{ ...dates, project: 'kubernetes', line: '1.35', endOfLife: '2026-01-01' }],
    releases: [
      kubernetesRelease('v1.35.0', '3.6.6-0'),
      kubernetesRelease('release-1.35', '3.6.14-0'),
      kubernetesRelease('v1.36.0-rc.0', '3.6.8-0'),
      { ...kubernetesRelease('release-1.36', '3.6.8-0'), ref: 'master' },
    ],
  });
  const releases = (query: Record<string, string>) =>
    matrixEndpoint
      .answer({ ...asker, context }, { project: 'kubernetes', ...query })
      .table?.()
      .rows.map(({ cells }) => plainText(cells[1]));
  expect(releases({})).toEqual(['v1.36.0-rc.0', 'master (same etcd as the release)', 'v1.35.0']);
  expect(releases({ open: '1.35' })).toContain('release-1.35 (not yet released)');
});

it('says in every form what a platform filter left out', async () => {
  const { json, table, text } = answer({
    project: 'rke2',
    platform: 'no-windows/amd64',
    lines: '1.36',
  });
  const sentence = '1 line is left out because the image has not been read: 1.36.';
  expect(await json()).toMatchObject({ rows: [], leftOut: [{ line: '1.36', reason: 'not-read' }] });
  expect(table?.().lead.map(plainText)).toContain(sentence);
  expect(text?.()).toContain(sentence);
});
