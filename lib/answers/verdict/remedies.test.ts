import { describe, expect, test } from 'vitest';
import { objectionsTo } from '@/lib/rules/gate';
import { outline } from '@/test/support/steps';
import { isKnownBad } from '@/lib/rules/verdict';
import { baselineContext, contextWithMinimums } from '@/test/support/contexts';
import { ownVerdict } from './own-versions';

const baseline = baselineContext();

const withMinimums = contextWithMinimums();

describe('advice clears everything that is known-bad', () => {
  test.each([
    [{ server: '3.5.9', kubernetes: '1.33' }, { server: '3.5.13' }],
    [{ server: '3.4.45', kubernetes: '1.35', installer: 'external' }, { server: '3.5.24' }],
    [
      { server: '3.5.12', client: '3.5.0' },
      { server: '3.5.13', client: '3.5.1' },
    ],
  ])('for %j it is %j', (query, fixed) => {
    const { fixes, summary } = ownVerdict(withMinimums, query);
    expect(Object.fromEntries(fixes.map(({ role, to }) => [role, to]))).toEqual(fixed);
    expect(summary).toMatch(/^Move to etcd 3\.5\.33[.,]/);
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

describe("kubeadm's demands", () => {
  const asked = { server: '3.5.33', kubernetes: '1.36' };

  test('are known-bad where it starts an etcd that refuses its flags, and the remedy is 3.6', () => {
    const { verdict, plan } = ownVerdict(baseline, { ...asked, installer: 'kubeadm' });
    expect([verdict, outline(plan)]).toEqual(['known-bad', ['set-etcd v1.36.3 3.6.14']]);
  });

  test.each([
    [asked, 'only if kubeadm starts your etcd'],
    [{ server: '3.5.16', kubernetes: 'v1.34.1' }, 'only if kubeadm uses it as an external etcd'],
  ])(
    'are a caution that names its condition where nothing shows kubeadm: %j',
    (query, condition) => {
      const { verdict, findings } = ownVerdict(baseline, query);
      expect(verdict).toBe('caution');
      expect(findings.map(({ message }) => message)).toContainEqual(
        expect.stringContaining(condition),
      );
    },
  );

  test.each([
    [{ server: '3.6.14', kubernetes: '1.35.0-rc.1', installer: 'external' }, 'unknown'],
    [{ server: '3.6.14', kubernetes: '1.35.0-rc.1' }, 'ok'],
    [{ server: '3.5.33', kubernetes: '1.36.99', installer: 'kubeadm' }, 'unknown'],
    [{ server: '3.6.14', kubernetes: '1.36.99', installer: 'kubeadm' }, 'ok'],
    [{ server: '3.6.14', kubernetes: '1.23.99' }, 'unknown'],
    [{ server: '3.5.33', installer: 'kubeadm' }, 'unknown'],
    [{ server: '3.6.14', installer: 'kubeadm' }, 'ok'],
    [{ server: '3.5.13', installer: 'external' }, 'unknown'],
    [{ server: '3.5.33', installer: 'external' }, 'ok'],
    [{ client: '3.6.14', kubernetes: '1.34', installer: 'external' }, 'unknown'],
  ] as const)('that are not in the data make %j %s', (query, verdict) => {
    const answer = ownVerdict(baseline, query);
    expect([answer.verdict, objectionsTo([answer]).isUnknown]).toEqual([
      verdict,
      verdict === 'unknown',
    ]);
  });

  test('leave a gate shut when the known-bad finding beside them is accepted', () => {
    const answer = ownVerdict(baseline, {
      server: '3.5.9',
      kubernetes: '1.35.0-rc.1',
      installer: 'external',
    });
    expect([answer.verdict, objectionsTo([answer]).isUnknown]).toEqual(['known-bad', true]);
  });
});
