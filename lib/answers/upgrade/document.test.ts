import { expect, it } from 'vitest';
import { shorten } from '@/lib/document/shorten';
import { toTerminal } from '@/lib/document/terminal';
import { baselineContext } from '@/test/support/contexts';
import { upgradeDocument } from './document';
import { upgradeView } from './upgrade';

it('names a loss once, in the step of the plan that prepares for it', () => {
  const view = upgradeView(baselineContext(), { from: 'v1.32.0', to: 'v1.35.0' });
  const lines = toTerminal(shorten(upgradeDocument('Kubernetes', view))).split('\n');
  for (const loss of ['windows/amd64', '/bin/sh'])
    expect(lines.filter((line) => line.includes(loss))).toEqual([
      expect.stringContaining('It lacks'),
    ]);
});
