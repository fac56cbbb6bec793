import { expect, it } from 'vitest';
import { advisoryIn } from '@/lib/answers/advisories/lookup';
import { projectIn } from '@/lib/answers/context';
import { shorten } from '@/lib/document/shorten';
import { toTerminal } from '@/lib/document/terminal';
import { baselineContext } from '@/test/support/contexts';
import { fixHistoryDocument } from './document';
import { fixAsked, missingFixes } from './history';

const context = baselineContext();
const kubernetes = projectIn(context, 'kubernetes');
const historyOf = (id: string): string =>
  toTerminal(shorten(fixHistoryDocument(context, kubernetes, advisoryIn(context.index, id))));

it('gives the days that one fix took on each line', () => {
  expect(historyOf('snapshot-defrag-corruption')).toMatch(
    /1\.34 +Fixed in v1\.34\.2 \(11 Nov 2025\) +3\.6\.5 \(19 Sep 2025\) +53/,
  );
});

it('names the current lines that still lack a fix, and no ended one', () => {
  expect(historyOf('CVE-2026-73500')).toContain('1.36, 1.35 and 1.34 still lack the fix.');
  const lines = missingFixes(context, kubernetes).map(({ line }) => line);
  expect(new Set(lines)).toEqual(new Set(['1.36', '1.35', '1.34']));
});

it('cannot be narrowed to an upgrade rule', () => {
  const query = new URLSearchParams({ advisory: 'upgrade-3-6-zombie-members' });
  expect(() => fixAsked(context.index, query)).toThrow('is an upgrade rule');
});
