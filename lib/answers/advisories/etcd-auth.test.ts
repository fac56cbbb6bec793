import { expect, test } from 'vitest';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import type { ViewContext } from '@/lib/answers/context';
import { upgradeView } from '@/lib/answers/upgrade/upgrade';
import {
  bundledFacts,
  findingIn,
  kubernetesRelease,
  contextOf,
  viewOf,
} from '@/test/support/contexts';

test("with etcd's own auth, its advisories are cautions in a release, a move and typed versions", () => {
  const projects = bundledFacts(false).projects.map((project) => ({ ...project, etcdAuth: true }));
  const releases = [
    kubernetesRelease('v1.21.0', '3.4.45-0'),
    kubernetesRelease('v1.22.0', '3.5.32-0'),
  ];
  const levels = (context: ViewContext, etcdAuth?: '1') => [
    findingIn(viewOf(context, 'v1.22.0').release, 'cve-2026-73499')?.level,
    findingIn(upgradeView(context, { from: '1.21', to: '1.22' }), 'upgrade-3-5-auth-rolling')
      ?.level,
    findingIn(ownVerdict(context, { server: '3.5.32', etcdAuth }), 'cve-2026-73499')?.level,
  ];
  expect(levels(contextOf({ releases }))).toEqual(['note', 'note', 'note']);
  expect(levels(contextOf({ releases, projects }), '1')).toEqual(['caution', 'caution', 'caution']);
});
