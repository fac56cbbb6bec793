import { expect, test } from 'vitest';
import { frozenContext, momentOf } from '@/lib/answers/moment';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { pullObject } from '@/lib/answers/pulls/pulls';
import { toMarkdown } from '@/lib/document/markdown';
import { freezeOf } from '@/lib/rules/freeze';
import { baselineContext, contextOf, kubernetesRelease } from '@/test/support/contexts';
import { kubernetesPull } from '@/test/support/pulls';
import { backportsView } from './backports';
import { backportsEndpoint } from './endpoint';

const withTags = (...refs: string[]): ViewContext =>
  contextOf({ releases: refs.map((ref) => kubernetesRelease(ref, '3.7.0-0')) });

const freezeOn = (line: string, ...refs: string[]): string | null | undefined =>
  backportsView(withTags(...refs), { etcd: '3.7.1' }).lines.find((each) => each.line === line)?.plan
    ?.timing.freeze;

function markdownIn(context: ViewContext): string {
  const asker = { context, origin: 'https://skew.example', moment: momentOf(context) };
  const report = backportsEndpoint.answer(asker, { etcd: '3.7.1' }).report?.();
  return report ? toMarkdown(report) : '';
}

test('bundled data does not know whether a bump has been merged or released since', () => {
  const lastStates = (context: ViewContext) =>
    backportsView(context, { etcd: '3.6.14', lines: '1.35' })
      .lines.find(({ line }) => line === '1.35')
      ?.chain.slice(-2)
      .map(({ state }) => state);
  const read = contextOf({ releases: [kubernetesRelease('v1.35.0', '3.6.11-0')] });
  expect(lastStates(baselineContext())).toEqual(['unknown', 'unknown']);
  expect(lastStates(read)).toEqual(['to-do', 'to-do']);
});

test('a plan asks to check an image that the data does not show, and no other', () => {
  const notesFor = (etcd: string) =>
    backportsView(baselineContext(), { etcd, lines: '1.35' })
      .lines.flatMap(({ plan }) => plan?.notes ?? [])
      .join();
  expect(notesFor('3.6.14')).toContain(
    'First check that registry.k8s.io/etcd:3.6.14-0 can be pulled',
  );
  expect(notesFor('3.6.13')).not.toContain('can be pulled');
});

test('a code freeze may apply from the first beta until the release', () => {
  expect(freezeOn('1.37', 'v1.37.0-alpha.3')).toBeNull();
  expect(freezeOn('1.37', 'v1.37.0-alpha.3', 'v1.37.0-beta.0')).toBe(
    'A code freeze may apply: 1.37 is at v1.37.0-beta.0, between its first beta and its release. During a freeze, a pull request merges only with the v1.37 milestone.',
  );
  expect(freezeOn('1.37', 'v1.37.0-beta.0', 'v1.37.0-rc.1')).toContain('is at v1.37.0-rc.1');
  expect(freezeOn('1.37', 'v1.37.0-rc.1', 'v1.37.0')).toBeNull();
  expect(freezeOn('1.37', 'v1.37.0', 'v1.37.1-rc.0')).toBeNull();
});

test('master stays frozen after the release branch is cut', () => {
  expect(freezeOn('1.38', 'v1.37.0-rc.0', 'v1.38.0-alpha.0')).toContain('the v1.37 milestone');
  expect(freezeOn('1.38', 'v1.37.0', 'v1.38.0-alpha.0')).toBeNull();
});

test('the freeze is over on the day that the schedule gives, though the data lacks the tag', () => {
  const { index } = baselineContext();
  const frozenOn = (day: string): boolean[] =>
    ['1.37', '1.38'].map((name) => freezeOf(index, { project: 'kubernetes', name }, day) !== null);
  expect(frozenOn('2026-08-23')).toEqual([true, true]);
  expect(frozenOn('2026-10-01')).toEqual([false, false]);
});

test('a pull request with every label is still told of a freeze', () => {
  const context = withTags('v1.37.0-rc.0');
  const pull = kubernetesPull(7, '1.37', '3.7.0', '3.7.1');
  expect(pullObject(context, projectIn(context, 'kubernetes'), pull).freeze).toContain('milestone');
});

test('the permalink of a plan counts the days as the live page did', () => {
  const context = withTags('v1.37.0');
  expect(markdownIn(context)).toContain('etcd 3.7.1 has been out for 31 days, as of 23 Aug 2026.');
  const later = markdownIn({ ...context, day: '2026-08-25' });
  expect(later).toContain('etcd 3.7.1 has been out for 33 days, as of 25 Aug 2026.');
  const on = new URL(/\[permalink]\((.*)\)/.exec(later)?.[1] ?? '').searchParams.get('on');
  expect(markdownIn(frozenContext(context.index, on))).toBe(later);
});
