import { expect, test } from 'vitest';
import { cli } from '@/test/support/product';
import { TestRepository } from '@/test/support/git';
import { kubesprayFiles } from './samples.test';

test('the default entry can move to the version that another Kubernetes minor has', async () => {
  const files = kubesprayFiles({ '1.33': '3.5.33', '1.32': '3.5.21' });
  const folder = new TestRepository().commit('master', files).checkout('master');
  const args = ['--project', 'kubespray', '--line', '2.28', '--to', '3.5.33'];
  const { code, stdout } = await cli(['bump', folder, ...args]);
  expect([code, stdout.match(/^\+ .*/gm)]).toEqual([0, ["+  '1.32': 3.5.33"]]);
});

test('a default that is at the target already is told apart from one that cannot be moved', async () => {
  const files = kubesprayFiles({ '1.32': '3.5.33', '1.31': '3.5.21' });
  const folder = new TestRepository().commit('master', files).checkout('master');
  const args = ['--project', 'kubespray', '--line', '2.28', '--to', '3.5.33'];
  const { code, stderr } = await cli(['bump', folder, ...args]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('the default is at 3.5.33 already')]);
});
