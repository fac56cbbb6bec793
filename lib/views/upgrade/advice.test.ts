import { describe, expect, test } from 'vitest';
import {
  baselineContext,
  findingIn,
  idsOf,
  kubernetesRelease,
  contextOf,
} from '@/test/support/contexts';
import type { UpgradeQuery } from './question';
import { upgradeView } from './upgrade';

const baseline = baselineContext();

const upgrade = (from: string, to: string, more: Partial<UpgradeQuery> = {}) =>
  upgradeView(baseline, { from, to, ...more });

/** Lines 1.27 to 1.35 with kubeadm's minimum read, which the bundled data lacks. */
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

describe('a client left behind when the server moved', () => {
  test('cannot be avoided on the way from 1.21 to 1.24', () => {
    const { steps } = upgradeView(baseline, { from: '1.21', to: '1.24' });
    const passing = steps.filter((step) => findingIn(step, 'client-authority-header'));
    expect(passing.map(({ to, safe }) => [to.slice(0, 5), safe])).toEqual([
      ['v1.22', false],
      ['v1.23', false],
    ]);
    expect(steps.map(({ advice }) => advice.includes('a newer server does not fix it'))).toEqual([
      true,
      true,
      false,
    ]);
  });
});

describe('a floor for going to etcd 3.6', () => {
  test('is met by no 1.33 release', () => {
    const upgrade = upgradeView(baseline, { from: 'v1.33.13', to: 'v1.34.10' });
    expect(findingIn(upgrade, 'upgrade-3-6-zombie-members')).toMatchObject({
      version: '3.5.24',
      fixedIn: '3.5.26',
    });
    expect(upgrade.findings.map(({ fixedIn }) => fixedIn)).toContain('3.5.32');
    expect(upgrade.steps).toMatchObject([
      {
        safe: false,
        installFirst: '3.5.32',
        advice: expect.stringContaining('No 1.33 release is safe'),
      },
    ]);
  });
});

describe('a pin that goes down', () => {
  test('in an upgrade is avoided by a later patch', () => {
    const upgrade = upgradeView(baseline, { from: 'v1.32.13', to: 'v1.33.0' });
    expect(findingIn(upgrade, 'pin-lowered')?.message).toMatch(
      /from 3\.5\.24 to 3\.5\.21\. kubeadm keeps the newer etcd.*other installers downgrade/,
    );
    expect(upgrade.summary).toContain('Go to v1.33.6 or later');
  });
});

describe('a rollback', () => {
  test('from etcd 3.6 to 3.5 is known-bad without the downgrade procedure', () => {
    const answer = upgrade('v1.11.0', 'v1.10.7', { project: 'talos' });
    expect(answer).toMatchObject({
      verdict: 'known-bad',
      rollback: true,
      steps: [{ before: '3.6.4', after: '3.5.21' }],
      summary: expect.stringContaining("Follow etcd's downgrade procedure from 3.6 to 3.5"),
    });
  });

  test('goes one line at a time, and names a later patch that keeps the etcd minor', () => {
    expect(upgrade('1.35', '1.32').steps.map(({ to }) => to)).toEqual([
      'v1.34.10',
      'v1.33.13',
      'v1.32.13',
    ]);
    expect(upgrade('1.34', 'v1.33.5+rke2r1', { project: 'rke2' }).recommended.at(-1)).toBe(
      'v1.33.13+rke2r2',
    );
  });
});

describe('from one etcd version to another', () => {
  test('skipping a minor is known-bad, and each step of the way round is clear', () => {
    const { verdict, findings, recommended, summary } = upgrade('3.5.13', '3.7.1');
    expect([verdict, idsOf(findings)]).toEqual(['known-bad', ['upgrade-one-minor-at-a-time']]);
    expect(recommended).toEqual(['3.5.13', '3.5.32', '3.6.11', '3.7.1']);
    expect(summary).toContain('Go by 3.5.32 and 3.6.11, or later patches');
    expect(recommended.slice(1).map((to, at) => upgrade(recommended[at], to).verdict)).toEqual([
      'ok',
      'ok',
      'ok',
    ]);
  });
});

describe('a line that moved to another etcd minor in a patch', () => {
  const rke2 = { project: 'rke2' };

  test('is known-bad in one jump, and safer with a stop', () => {
    const answer = upgrade('v1.33.5+rke2r1', 'v1.33.13+rke2r2', rke2);
    expect(answer).toMatchObject({
      verdict: 'known-bad',
      recommended: ['v1.33.5+rke2r1', 'v1.33.10+rke2r3', 'v1.33.13+rke2r2'],
      summary: expect.stringContaining('which clears both known-bad rules'),
    });
    expect(answer.summary).not.toMatch(/No .* release is safe/);
    expect(upgrade('v1.33.10+rke2r3', 'v1.33.13+rke2r2', rke2).verdict).toBe('caution');
  });

  test('has one path in the table and in the headline', () => {
    const { from, steps, recommended, summary } = upgrade('v1.32.5+rke2r1', '1.34', rke2);
    expect([from, ...steps.map(({ to }) => to)]).toEqual(recommended);
    expect(recommended).toEqual(
      expect.arrayContaining(summary.match(/v1\.[\d.]+\+rke2r\d/g) ?? ['none']),
    );
  });
});

describe('advice clears everything that is known-bad', () => {
  test('for an external etcd, the minimum of every step too', () => {
    const query = { from: '1.32', to: '1.35', external: '1' } as const;
    const { summary, steps } = upgradeView(withMinimums, { ...query, etcd: '3.5.9' });
    for (const text of [summary, ...steps.map(({ advice }) => advice)])
      expect(text).toContain('Run etcd 3.5.24 or');
    expect(upgradeView(withMinimums, { ...query, etcd: '3.5.24' }).verdict).toBe('ok');
  });
});

describe('a cluster with its own etcd', () => {
  test('is not told of a downgrade that only another Kubernetes version would get', () => {
    const answer = upgrade('1.35', '1.36', { project: 'kops', etcd: '3.6.12' });
    expect(answer.summary).not.toContain('downgrade procedure');
    expect(answer.verdict).not.toBe('known-bad');
  });

  test('keeps under kubeadm the newest etcd that a stop on the way brought', () => {
    const { steps, arrival } = upgrade('1.36', '1.33', { etcd: '3.6.5' });
    const brought = steps[0]?.after;
    expect(brought).toBe('3.6.6');
    expect(steps.map(({ after }) => after)).toEqual([brought, brought, brought]);
    expect(arrival.servers).toEqual([brought]);
  });
});

describe('a headline', () => {
  test('names every etcd that must be installed first', () => {
    const { steps, summary } = upgrade('1.33', '1.37');
    const versions = steps.flatMap(({ installFirst }) => installFirst ?? []);
    expect(versions.length).toBeGreaterThan(0);
    for (const version of versions) expect(summary).toContain(version);
  });

  test('warns when the way out of a known-bad release is known-bad too', () => {
    expect(upgrade('1.4', '1.5', { project: 'cozystack' }).summary).toContain(
      'Going straight on to v1.6.0 is known-bad too',
    );
  });
});
