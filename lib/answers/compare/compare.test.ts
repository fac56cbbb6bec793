import { expect, test } from 'vitest';
import { shorten } from '@/lib/document/shorten';
import { toTerminal } from '@/lib/document/terminal';
import { baselineContext } from '@/test/support/contexts';
import { compare } from './compare';
import { compareDocument } from './document';

const baseline = baselineContext();

test('the bundled images show Windows and arm lost at v1.34.2', () => {
  expect(compare(baseline, { from: 'v1.34.1', to: 'v1.34.2' }).platforms.lost).toEqual([
    'linux/arm/v7',
    'windows/amd64:10.0.17763',
    'windows/amd64:10.0.20348',
  ]);
});

test('a loss is named once', () => {
  const view = compare(baseline, { from: 'v1.34.1', to: 'v1.34.2' });
  const lines = toTerminal(shorten(compareDocument(baseline.index, view))).split('\n');
  for (const loss of ['windows/amd64', '/bin/sh'])
    expect(lines.filter((line) => line.includes(loss))).toHaveLength(1);
});
