import { expect, test } from 'vitest';
import { baselineContext } from '@/test/support/contexts';
import { backportsView } from './backports';
import type { BackportLine } from './schema';
import { summaryOf } from './summary';

test('the headline is two sentences, whatever states the lines are in', () => {
  const line = backportsView(baselineContext(), { lines: '1.35' }).lines.find(({ plan }) => plan);
  const others: Partial<BackportLine>[] = [
    { line: '1.36', state: 'needed', recommended: null },
    { line: '1.37', state: 'unknown' },
    { line: '1.38', state: 'merged' },
  ];
  const lines = line ? [line, ...others.map((each) => ({ ...line, picked: false, ...each }))] : [];
  expect(summaryOf('Kubernetes', lines, 'client', 'no line needs a bump')).toBe(
    '1.35 needs etcd 3.6.14; no patch bump can be planned for 1.36. What 1.37 needs is unknown, as a pin could not be read; the fix is merged but not yet released on 1.38.',
  );
});
