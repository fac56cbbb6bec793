import { expect, it } from 'vitest';
import { projectIn } from '@/lib/answers/context';
import { keepingQuestion } from '@/lib/answers/query';
import { UserError, type Suggestion } from '@/lib/domain/errors';
import { baselineContext } from '@/test/support/contexts';
import { releaseIn } from './release';

const context = baselineContext();

function firstOffer(text: string, page: string, project = 'kubernetes'): Suggestion | undefined {
  try {
    releaseIn(context.index, projectIn(context, project), text);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return keepingQuestion(error.suggestions, page, new URLSearchParams({ from: text }))[0];
  }
  return undefined;
}

it.each([
  ['v1.33.4-k3s1', 'k3s v1.33.4+k3s1'],
  ['v1.33.4+rke2r9', 'RKE2 v1.33.4+rke2r1'],
  ['talos/1.10.3', 'Talos v1.10.3'],
  ['v1.10.3', 'Talos v1.10.3'],
  // Kubernetes has a release of this name too, which must not be taken for it.
  ['kOps 1.33.2', 'kOps v1.33.2'],
])('offers %s as %s', (text, label) => {
  expect(firstOffer(text, '/upgrade')?.label).toBe(label);
});

it('asks the question again in the form that its page takes', () => {
  expect(firstOffer('talos v1.10.3', '/compare')?.path).toBe('/compare?from=talos:v1.10.3');
  expect(firstOffer('talos v1.10.3', '/upgrade')?.path).toBe('/upgrade?from=v1.10.3&project=talos');
});

it('offers the project’s own release first for a bare version of its own line', () => {
  expect(firstOffer('v1.33.4', '/upgrade', 'k3s')?.label).toBe('v1.33.4+k3s1');
});
