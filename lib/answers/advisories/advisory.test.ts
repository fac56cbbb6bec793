import { expect, it } from 'vitest';
import { projectIn } from '@/lib/answers/context';
import { baselineContext, contextOf, kubernetesRelease } from '@/test/support/contexts';
import { advisoryIn } from './lookup';
import { advisoryRows, advisoryView, startsText } from './advisory';

it('does not count a line as unaffected when its version could not be read', () => {
  const context = contextOf({
    releases: [
      kubernetesRelease('v1.35.0', '3.6.8-0'),
      kubernetesRelease('v1.36.0', '3.6.8-0', { map: '36: tag(),' }),
    ],
  });
  const rows = advisoryRows(context, projectIn(context, 'kubernetes'));
  expect(rows.find(({ advisory }) => advisory.id === 'cve-2026-73500')).toMatchObject({
    affectedLines: ['1.35'],
    unknownLines: ['1.36'],
  });
});

it('an upgrade rule lists the releases from which it fires, not only the newest of a line', () => {
  const context = baselineContext();
  const { steps } = advisoryView(context, advisoryIn(context.index, 'upgrade-3-6-zombie-members'));
  const moves = steps.map((step) => `${startsText(step)} → ${step.to}`);
  expect(moves).toEqual(
    expect.arrayContaining([
      'v1.10.0 to v1.10.8 → v1.11.6',
      'v1.33.0+rke2r1 to v1.33.7+rke2r1 → v1.34.10+rke2r1',
      'v1.33.0 to v1.33.13 → v1.34.10',
    ]),
  );
});
