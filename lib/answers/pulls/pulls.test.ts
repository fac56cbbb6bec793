import { expect, test } from 'vitest';
import { projectIn } from '@/lib/answers/context';
import { baselineContext } from '@/test/support/contexts';
import { kubernetesPull } from '@/test/support/pulls';
import { toneOf } from './document';
import { pullObject } from './pulls';

test('a pull request is said to wait for review only where labels show reviews', () => {
  const context = baselineContext();
  const waitingIn = (project: string): string =>
    pullObject(context, projectIn(context, project), {
      ...kubernetesPull(7, '1.34', '3.6.5', '3.6.5'),
      ...{ project, branch: 'master', labels: [] },
    }).waiting;
  expect(waitingIn('kubernetes')).toBe('It waits for review and approval.');
  expect(waitingIn('rke2')).toMatch(/^It is open\. Whether it has been approved is not known/);
});

test('a pull request that brings a known-bad fault has that colour in the table', () => {
  const context = baselineContext();
  const toneTo = (to: string): string =>
    toneOf(
      pullObject(
        context,
        projectIn(context, 'kubernetes'),
        kubernetesPull(7, '1.24', '3.5.13', to),
      ),
    );
  expect(['3.5.1', '3.5.16'].map(toneTo)).toEqual(['known-bad', 'caution']);
});
