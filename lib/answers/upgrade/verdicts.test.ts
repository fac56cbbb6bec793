import { describe, expect, test } from 'vitest';
import { compare } from '@/lib/answers/compare/compare';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import { toMarkdown } from '@/lib/document/markdown';
import { shorten } from '@/lib/document/shorten';
import {
  baselineContext,
  contextOf,
  contextWithMinimums,
  findingIn,
  idsOf,
  kubernetesRelease,
} from '@/test/support/contexts';
import { upgradeDocument } from './document';
import type { UpgradeQuery } from './question';
import { upgradeView } from './upgrade';

const baseline = baselineContext();

const upgrade = (from: string, to: string, more: Partial<UpgradeQuery> = {}) =>
  upgradeView(baseline, { from, to, ...more });

const withMinimums = contextWithMinimums();

describe('a pin that goes down', () => {
  test('in a distribution is reported without advice about kubeadm', () => {
    const upgrade = upgradeView(baseline, { project: 'kubespray', from: 'v2.27.1', to: 'v2.28.0' });
    expect(findingIn(upgrade, 'pin-lowered')?.message).toBe(
      'The pinned etcd goes down, from 3.5.21 to 3.5.16.',
    );
  });
});

describe('from one etcd version to another', () => {
  test('image tags bring what their images lose', () => {
    expect(idsOf(upgrade('3.6.4-0', 'registry.k8s.io/etcd:3.6.5-0').findings)).toEqual([
      'platform-lost',
      'shell-lost',
    ]);
  });

  test.each([
    ['v3.4.13', 'v3.5.13', ['shell-lost']],
    ['v3.4.23', 'v3.4.24', ['shell-lost']],
    ['v3.4.24', 'v3.5.13', []],
  ])("etcd's own images from %s to %s are compared though neither was read", (from, to, lost) => {
    const { findings } = upgrade(`quay.io/coreos/etcd:${from}`, `quay.io/coreos/etcd:${to}`);
    expect(idsOf(findings.filter(({ about }) => about === 'image'))).toEqual(lost);
  });

  test.each(['3.6', '3.6.x'])('%s is the newest patch of that minor', (to) => {
    expect(upgrade('3.5.27', to).to).toBe('3.6.14');
  });

  test('a version past the catalogue is not reviewed', () => {
    const { arrival, summary, overall } = upgrade('3.7.1', '3.8.0');
    expect([arrival.verdict, idsOf(arrival.findings)]).toEqual(['caution', ['not-reviewed']]);
    expect([overall, summary]).toEqual([
      'unknown',
      expect.stringContaining('rules have not been reviewed for etcd 3.8'),
    ]);
  });
});

describe('who installs etcd', () => {
  test('does not hide the step at which the image loses platforms', () => {
    const losing = (etcd?: string) =>
      upgrade('1.27', '1.36', { etcd }).steps.flatMap((step) =>
        findingIn(step, 'platform-lost') ? step.to : [],
      );
    expect([losing('3.5.9'), losing()]).toEqual([['v1.31.14'], ['v1.31.14']]);
  });

  test('a distribution puts its pin in place of a newer etcd, and kubeadm does not', () => {
    const kubespray = upgrade('v2.27.1', 'v2.28.0', { project: 'kubespray', etcd: '3.5.21' });
    expect(kubespray).toMatchObject({ verdict: 'caution', steps: [{ after: '3.5.16' }] });
    expect(upgrade('v1.32.13', 'v1.33.0', { etcd: '3.5.24' })).toMatchObject({
      verdict: 'ok',
      steps: [{ after: '3.5.24' }],
    });
  });

  test("kubeadm's minimum holds for an external etcd alone", () => {
    const refuses = (external?: '1') =>
      idsOf(
        upgradeView(withMinimums, { from: '1.27', to: '1.33', etcd: '3.5.9', external }).findings,
      ).includes('external-minimum');
    expect([refuses(), refuses('1')]).toEqual([false, true]);
  });

  test("kubeadm's flags stop etcd 3.7 only where kubeadm starts it", () => {
    const answer = ownVerdict(baseline, {
      server: '3.7.1',
      kubernetes: '1.28',
      installer: 'kubeadm',
    });
    expect([answer.verdict, findingIn(answer, 'kubeadm-flags')?.subjects]).toEqual([
      'known-bad',
      ['--experimental-initial-corrupt-check', '--experimental-watch-progress-notify-interval'],
    ]);
    const others = [
      { kubernetes: '1.21' },
      { kubernetes: '1.34' },
      { kubernetes: '1.28', installer: 'external' },
      { kubernetes: '1.28', server: '3.6.14' },
    ] as const;
    expect(
      others.map((each) => ownVerdict(baseline, { server: '3.7.1', ...each }).verdict),
    ).toEqual(['ok', 'ok', 'ok', 'ok']);
    expect(upgrade('1.27', '1.28', { etcd: '3.7.1' }).verdict).toBe('known-bad');
    expect(upgrade('1.27', '1.28', { etcd: '3.7.1', external: '1' }).verdict).toBe('ok');
  });
});

describe('a project that chooses etcd by Kubernetes version', () => {
  test('answers for the version that the cluster stays on', () => {
    expect(
      upgrade('v2.30.0', 'v2.31.0', { project: 'kubespray', kubernetes: '1.33' }),
    ).toMatchObject({
      verdict: 'ok',
      steps: [{ before: '3.5.26', after: '3.5.29' }],
      arrival: { servers: ['3.5.29'] },
    });
  });

  test('is otherwise judged default to default, and on each minor', () => {
    const { findings } = upgrade('v1.34.3', 'v1.35.0', { project: 'kops' });
    expect(findings.map(({ message }) => message)).toEqual([
      'The pinned etcd goes down, from 3.6.11 to 3.6.6.',
      expect.stringMatching(
        /from 3\.5\.\d+ to 3\.5\.\d+\. This is on Kubernetes 1\.\d+.* and 1\.33\.$/,
      ),
    ]);
  });
});

test('an upgrade names the platforms that Compare says are lost', () => {
  const [from, to] = ['v1.34.1', 'v1.34.2'];
  expect(findingIn(upgrade(from, to), 'platform-lost')?.subjects).toEqual(
    compare(baseline, { from, to }).platforms.lost,
  );
  expect(upgrade(from, to).verdict).toBe('caution');
});

describe('where an upgrade arrives', () => {
  test.each([
    [{ etcd: '3.5.24', external: '1' }, 'cve-2026-73500'],
    [{ etcd: '3.9.0', external: '1' }, 'not-reviewed'],
    [{}, 'cve-2026-73500'],
  ] as const)('is judged in full with %j', (own, id) => {
    const answer = upgrade('1.34', '1.35', own);
    expect([answer.verdict, answer.arrival.verdict, answer.overall]).toEqual([
      'ok',
      'caution',
      'caution',
    ]);
    expect(idsOf(answer.arrival.findings)).toContain(id);
    const markdown = toMarkdown(shorten(upgradeDocument('Kubernetes', answer)));
    expect(markdown).toMatch(/^Caution\. /m);
  });

  test('stays known-bad when it is a known-bad server', () => {
    expect(upgrade('v1.26.15', 'v1.27.16')).toMatchObject({
      verdict: 'known-bad',
      arrival: { verdict: 'known-bad' },
    });
  });
});

describe('a thing is said once', () => {
  test('on a long upgrade', () => {
    const { gaps, findings } = upgrade('1.27', '1.36', { etcd: '3.5.9', external: '1' });
    expect(gaps).toEqual([]);
    expect(new Set(idsOf(findings)).size).toBe(findings.length);
  });
});

test('does not call an upgrade to an unreadable client safe', () => {
  const releases = [
    kubernetesRelease('v1.35.0', '3.6.14-0'),
    kubernetesRelease('v1.36.0', '3.6.14-0', { client: 'banana' }),
  ];
  expect(upgradeView(contextOf({ releases }), { from: '1.35', to: '1.36' }).verdict).toBe(
    'unknown',
  );
});

test('a move between two etcd versions says whether client code changed', () => {
  const textOf = (to: string): string =>
    toMarkdown(shorten(upgradeDocument('Kubernetes', upgrade('3.6.5', to))));
  expect(textOf('3.6.7')).toContain('; no client code changed');
  expect(textOf('3.6.8')).toContain('; client code changed');
});
