import { describe, expect, test } from 'vitest';
import {
  baselineContext,
  idsOf,
  kubernetesRelease,
  contextOf,
  viewOf,
} from '@/test/support/contexts';
import { backportsView } from './backports';

const baseline = baselineContext();

describe('a client left behind when the server moved', () => {
  test('was never fixed on 1.22 or 1.23, and first in v1.24.0', () => {
    const { lines } = backportsView(baseline, { advisory: 'client-authority-header' });
    expect(lines.filter(({ state }) => state === 'ended').map(({ line }) => line)).toEqual([
      '1.23',
      '1.22',
    ]);
    expect(idsOf(viewOf(baseline, 'v1.24.0').release.findings)).not.toContain(
      'client-authority-header',
    );
  });
});

test('a pick that leaves out a newer line is told of the skip and of the overtaking', () => {
  const releases = [
    kubernetesRelease('v1.23.13', '3.5.1-0'),
    kubernetesRelease('v1.24.7', '3.5.3-0'),
    kubernetesRelease('v1.25.3', '3.5.4-0'),
  ];
  const { lines } = backportsView(contextOf({ releases }, '2022-10-17'), {
    etcd: '3.5.5',
    lines: '1.24,1.23',
  });
  expect(lines).toMatchObject([
    { line: '1.25', picked: false, warnings: [expect.stringContaining('1.25 is skipped')] },
    {
      line: '1.24',
      picked: true,
      target: '3.5.5',
      warnings: [expect.stringContaining('1.24 would overtake 1.25')],
    },
    { line: '1.23', picked: true },
  ]);
});

const context = baselineContext();

test("plans every affected server of a release that has several, without Kubernetes' commands", () => {
  const { plan } =
    backportsView(context, {
      project: 'kops',
      advisory: 'cve-2026-73500',
      lines: '1.36',
    }).lines.find(({ line }) => line === '1.36') ?? {};
  expect(plan).toMatchObject({ servers: ['3.6.14', '3.5.33'], commands: [] });
  expect(plan?.edits.map(({ to }) => to)).toEqual(['3.5.33', '3.6.14']);
  expect(idsOf(plan?.clears ?? [])).toContain('cve-2026-73500');
});
