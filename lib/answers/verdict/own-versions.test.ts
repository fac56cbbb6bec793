import { describe, expect, test } from 'vitest';
import { upgradeView } from '@/lib/answers/upgrade/upgrade';
import {
  baselineContext,
  idsOf,
  kubernetesRelease,
  contextOf,
  viewOf,
} from '@/test/support/contexts';
import { ownVerdict } from './own-versions';

const baseline = baselineContext();

test("kubeadm's minimum for an external etcd is shown, and held against the user's own", () => {
  const context = contextOf({
    releases: [
      kubernetesRelease('v1.30.0', '3.5.15-0'),
      kubernetesRelease('v1.31.0', '3.5.21-0', { minimum: '3.5.21-0' }),
    ],
  });
  expect(viewOf(context, 'v1.31.0').release.pins).toContainEqual(
    expect.objectContaining({ role: 'external-minimum', version: '3.5.21' }),
  );
  const verdicts = ['3.5.20', '3.5.21'].map((server) =>
    ownVerdict(context, { server, kubernetes: '1.31' }),
  );
  expect(verdicts.map((each) => idsOf(each.findings).includes('external-minimum'))).toEqual([
    true,
    false,
  ]);
  expect(
    idsOf(
      upgradeView(context, { from: '1.30', to: '1.31', etcd: '3.5.20', external: '1' }).findings,
    ),
  ).toContain('external-minimum');
});

describe('a headline', () => {
  test('says that a Kubernetes version is not in the data', () => {
    const answer = ownVerdict(baseline, { server: '3.6.14', kubernetes: '1.99' });
    expect(answer).toMatchObject({
      verdict: 'unknown',
      summary: expect.stringContaining('The data has no release of Kubernetes 1.99.'),
    });
  });
});
