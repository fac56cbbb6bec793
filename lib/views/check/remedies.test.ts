import { describe, expect, test } from 'vitest';
import { isKnownBad } from '@/lib/rules/verdict';
import { baselineContext, kubernetesRelease, contextOf } from '@/test/support/contexts';
import { ownVerdict } from './own-versions';

const baseline = baselineContext();

/** Lines 1.27 to 1.35 with kubeadm's minimum read. */
const withMinimums = contextOf({
  releases: [
    ...[27, 28, 29, 30, 31, 32].map((minor) =>
      kubernetesRelease(`v1.${minor}.0`, '3.5.16-0', { minimum: '3.4.13-4' }),
    ),
    kubernetesRelease('v1.33.0', '3.5.21-0', { minimum: '3.5.11-0' }),
    kubernetesRelease('v1.34.0', '3.6.5-0', { minimum: '3.5.21-0' }),
    kubernetesRelease('v1.35.0', '3.6.6-0', { minimum: '3.5.24-0' }),
  ],
});

describe('advice clears everything that is known-bad', () => {
  test.each([
    [{ server: '3.5.9', kubernetes: '1.33' }, { server: '3.5.13' }],
    [{ server: '3.4.45', kubernetes: '1.35' }, { server: '3.5.24' }],
    [
      { server: '3.5.12', client: '3.5.0' },
      { server: '3.5.13', client: '3.5.1' },
    ],
  ])('for %j it is %j', (query, fixed) => {
    const { fixes, summary } = ownVerdict(withMinimums, query);
    expect(Object.fromEntries(fixes.map(({ role, to }) => [role, to]))).toEqual(fixed);
    for (const [role, version] of Object.entries(fixed))
      expect(summary).toContain(`the ${role} to etcd ${version}`);
    expect(ownVerdict(withMinimums, { ...query, ...fixed }).findings.filter(isKnownBad)).toEqual(
      [],
    );
  });

  test('and names the newest patch where the minimum is not in the data', () => {
    const { fixes, summary, verdict } = ownVerdict(baseline, {
      server: '3.5.9',
      kubernetes: '1.35.0-rc.1',
    });
    expect([verdict, fixes[0].to]).toEqual(['known-bad', '3.5.33']);
    expect(summary).toContain("Not checked: kubeadm's minimum");
  });
});
