import { expect, test } from 'vitest';
import type { Pull } from '@/lib/domain/pull';
import { backportsView } from '@/lib/answers/backports/backports';
import { projectIn } from '@/lib/answers/context';
import { contextOf, kubernetesRelease } from '@/test/support/contexts';
import { mapOf, type KubernetesPins } from '@/test/support/kubernetes-tree';
import { kubernetesPull } from '@/test/support/pulls';
import { pullPage } from './pull-page';

const entry = (tag: string): Partial<KubernetesPins> => ({
  map: mapOf({ 33: tag, 34: '3.6.14-0' }),
});

function contextWith(after: Partial<KubernetesPins>) {
  const treeWith = (change: Partial<KubernetesPins>): Pull['before'] => {
    const { commit, kubernetes, pins } = kubernetesRelease('release-1.34', '3.6.14-0', {
      ...entry('3.5.21-0'),
      ...change,
    });
    return { commit, kubernetes, pins };
  };
  const pull = kubernetesPull(7, '1.34', '3.6.14', '3.6.14');
  return contextOf({
    releases: [kubernetesRelease('v1.34.1', '3.6.14-0', entry('3.5.21-0'))],
    pulls: [{ ...pull, before: treeWith({}), after: treeWith(after) }],
  });
}

function pageOf(after: Partial<KubernetesPins>) {
  const context = contextWith(after);
  return pullPage(context, projectIn(context, 'kubernetes'), '7');
}

test("a pull request that moves only kubeadm's entry for the previous minor is judged by it", () => {
  expect(pageOf(entry('3.5.5-0')).open).toMatchObject({
    verdict: 'known-bad',
    moves: 'server 3.5.21 → 3.5.5 for Kubernetes 1.33',
    server: null,
    otherServers: [{ from: '3.5.21', to: '3.5.5' }],
    pins: [{ site: 'kubeadm map for 1.33' }],
  });
});

test('such a pull request counts as the backport of that etcd minor', () => {
  const context = contextWith(entry('3.5.24-0'));
  const { lines } = backportsView(context, { project: 'kubernetes', etcd: '3.5.24' });
  expect(lines).toMatchObject([{ line: '1.34', state: 'needed', pulls: [7] }]);
});

test('a pull request that only raises the external minimum says whom kubeadm will refuse', () => {
  const { summary, open } = pageOf({ minimum: '3.5.21-0' });
  expect(summary).toContain('it moves the external minimum 3.5.11 → 3.5.21');
  expect(summary).toContain('refuse an external etcd below 3.5.21');
  expect(open?.warnings).toEqual([]);
});
