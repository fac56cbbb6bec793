import { expect, test } from 'vitest';
import { projectIn } from '@/lib/answers/context';
import { baselineContext } from '@/test/support/contexts';
import { matrixOf } from './matrix';

const baseline = baselineContext();

test('the matrix marks the hazards between adjacent lines', () => {
  const hazards = matrixOf(baseline, projectIn(baseline, 'kubernetes')).lines.flatMap(
    ({ line, hazard }) => (hazard ? `${hazard.fromLine} → ${line}` : []),
  );
  expect(hazards).toEqual(expect.arrayContaining(['1.29 → 1.30', '1.33 → 1.34', '1.36 → 1.37']));
  expect(hazards).not.toContain('1.35 → 1.36');
});
