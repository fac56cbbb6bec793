import { expect, test } from 'vitest';
import { projectIn } from '@/lib/answers/context';
import { lineView } from '@/lib/answers/line/line';
import { nextStepsOf } from '@/lib/answers/matrix/next-step';
import { releaseView } from '@/lib/answers/release/release';
import { contextOf, kubernetesRelease } from '@/test/support/contexts';
import { kubernetesPull } from '@/test/support/pulls';
import { pullPage } from './pull-page';

/** Pull requests 1, 2 and so on take the server of 1.35 from 3.6.11 to these versions. */
function withPullsTo(...versions: string[]) {
  const context = contextOf({
    releases: [kubernetesRelease('v1.35.0', '3.6.11-0', { client: '3.6.14' })],
    pulls: versions.map((version, at) => kubernetesPull(at + 1, '1.35', '3.6.11', version)),
  });
  return { context, project: projectIn(context, 'kubernetes') };
}

test.each([
  [['3.6.14'], ['#1 ready']],
  [['3.6.12'], ['#1 stops short at 3.6.12']],
  [['3.6.3'], ['#1 known-bad']],
  [
    ['3.6.14', '3.6.14'],
    ['#1 ready, overlaps #2', '#2 ready, overlaps #1'],
  ],
  [
    ['3.6.12', '3.6.14'],
    ['#2 ready, overlaps #1', '#1 stops short at 3.6.12'],
  ],
])('the chips of pull requests to %j say what is wrong with each', (versions, chips) => {
  const { context, project } = withPullsTo(...versions);
  const pulls = nextStepsOf(context, project).get('1.35')?.pulls ?? [];
  expect(
    pulls.map(({ number, standing }) => `#${number} ${standing.replace(' (last known)', '')}`),
  ).toEqual(chips);
});

test('of two alike pull requests, the one that is further along is named, though it is the later', () => {
  const pull = (number: number) => kubernetesPull(number, '1.35', '3.6.11', '3.6.14');
  const context = contextOf({
    releases: [kubernetesRelease('v1.35.0', '3.6.11-0', { client: '3.6.14' })],
    pulls: [{ ...pull(1), labels: [] }, pull(2)],
  });
  expect(pullPage(context, projectIn(context, 'kubernetes'), '2').open).toMatchObject({
    worstWarning: 'overlaps #1 and is further along',
    warnings: ['#1 and #2 overlap on 1.35, so keep one. #2 is further along.'],
  });
});

test('one that stops short is to be amended only if no other goes far enough', () => {
  const warningAmong = (...versions: string[]) => {
    const { context, project } = withPullsTo(...versions);
    return pullPage(context, project, '1').open?.warnings[0];
  };
  expect(warningAmong('3.6.12', '3.6.13')).toMatch(/3\.6\.14\. Amend it before it is approved\.$/);
  expect(warningAmong('3.6.12', '3.6.14')).toMatch(/3\.6\.14\. #2 goes that far\.$/);
});

test("a release names its line's open pull requests", () => {
  const { context, project } = withPullsTo('3.6.14');
  const [{ newest }] = context.index.lines(project.id);
  expect(releaseView(context, project, newest).pulls).toMatchObject([{ number: 1 }]);
});

test("a pull request's page and its line's page have the other pull requests", () => {
  const { context, project } = withPullsTo('3.6.12', '3.6.14');
  expect(pullPage(context, project, '1').others).toMatchObject([{ number: 2 }]);
  const [line] = context.index.lines(project.id);
  expect(lineView(context, project, line).inFlight.pulls).toMatchObject([
    { number: 1 },
    { number: 2 },
  ]);
});
