import { describe, expect, test } from 'vitest';
import { ownVerdict } from '@/lib/answers/verdict/own-versions';
import { baselineContext, bundledFacts, contextOf } from '@/test/support/contexts';
import { advisoryIn } from './lookup';
import { advisoryView } from './advisory';

const baseline = baselineContext();

describe('a pre-release', () => {
  test('has the faults of its release', () => {
    const { projects } = advisoryView(baseline, advisoryIn(baseline.index, 'CVE-2026-73500'));
    const k0s = projects.find(({ project }) => project.id === 'k0s');
    expect(k0s?.lines.find(({ line }) => line === '1.37')).toMatchObject({
      current: '3.7.0-rc.0',
      state: 'needed',
      target: '3.7.1',
    });
    expect(ownVerdict(baseline, { server: '3.5.0-rc.0' }).verdict).toBe('known-bad');
  });

  test('lacks one whose fix is traced to it', () => {
    const advisories = bundledFacts(false)
      .advisories.filter(({ id }) => id === 'data-inconsistency-3-5')
      .map((advisory) => ({
        ...advisory,
        ranges: [{ introduced: '3.6.0', fixed: '3.7.0-rc.1', until: null }],
      }));
    const verdicts = ['3.7.0-rc.0', '3.7.0-rc.1'].map(
      (server) => ownVerdict(contextOf({ advisories }), { server }).verdict,
    );
    expect(verdicts).toEqual(['known-bad', 'caution']);
  });
});
