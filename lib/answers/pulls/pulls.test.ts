import { expect, test } from 'vitest';
import { projectIn } from '@/lib/answers/context';
import { baselineContext } from '@/test/support/contexts';
import { kubernetesPull } from '@/test/support/pulls';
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
