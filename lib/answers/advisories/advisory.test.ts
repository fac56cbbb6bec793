import { expect, it } from 'vitest';
import { projectIn, type ViewContext } from '@/lib/answers/context';
import { shorten } from '@/lib/document/shorten';
import { toTerminal } from '@/lib/document/terminal';
import {
  baselineContext,
  bundledFacts,
  contextOf,
  kubernetesRelease,
} from '@/test/support/contexts';
import { advisoryDocument } from './document';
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

const advisoryText = (context: ViewContext, id: string): string =>
  toTerminal(shorten(advisoryDocument(advisoryView(context, advisoryIn(context.index, id)))));

it('counts current lines only, and names those of every project', () => {
  const context = contextOf({
    ...bundledFacts(true),
    releases: ['v1.30.0', 'v1.35.0', 'v1.37.0-beta.0'].map((ref) =>
      kubernetesRelease(ref, '3.6.8-0'),
    ),
  });
  const text = advisoryText(context, 'cve-2026-73500');
  expect(text).toContain(
    'It affects 1 of the 1 current line in the data, not counting pre-releases.',
  );
  expect(text).toContain('Affected: 1.37 (pre-release, etcd 3.6.8), 1.35 (etcd 3.6.8)');
  expect(text).toMatch(/Talos +The data has no current line/);
  expect(text).not.toContain('1.30');
});

it('says so when a supported line is missing from the data', () => {
  expect(advisoryText({ ...baselineContext(), day: '2026-10-01' }, 'cve-2026-73500')).toContain(
    '1.37 has come out, but the data has no stable release of it.',
  );
});
