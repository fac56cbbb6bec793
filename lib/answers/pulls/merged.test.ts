import { describe, expect, test } from 'vitest';
import { blankImage } from '@/lib/domain/images';
import { backportsView } from '@/lib/answers/backports/backports';
import { matrixOf } from '@/lib/answers/matrix/matrix';
import { headText } from '@/lib/answers/matrix/wording';
import { projectIn } from '@/lib/answers/context';
import { stepsOf } from '@/lib/answers/shared/pin-changes';
import { contextOf, kubernetesRelease } from '@/test/support/contexts';
import { serverChange } from '@/test/support/pulls';
import { pullPage } from './pull-page';

describe('a merged pull request whose version was replaced before any tag', () => {
  const contextWith = (...tags: string[]) =>
    contextOf({
      releases: [...tags, 'release-1.34'].map((ref) => kubernetesRelease(ref, '3.6.5-0')),
      changes: [
        serverChange(1, '3.5.21', '3.6.4'),
        serverChange(2, '3.6.4', '3.6.5', { firstRelease: tags[0] ?? null }),
        serverChange(3, '3.6.5', '3.6.6'),
      ],
    });
  const summaryOf = (number: number, ...tags: string[]): string => {
    const context = contextWith(...tags);
    return pullPage(context, projectIn(context, 'kubernetes'), String(number)).summary;
  };

  test('is released once a release contains it', () => {
    expect(summaryOf(1, 'v1.34.0-rc.0', 'v1.34.0')).toContain(
      'v1.34.0 was the first release with it, by when the server was 3.6.5.',
    );
    expect(summaryOf(2, 'v1.34.0')).toContain('v1.34.0 was the first release with it.');
  });

  test('is not released by a pre-release, or by a release from before it', () => {
    expect(summaryOf(1, 'v1.34.0-rc.0')).toContain('No stable release has it yet.');
    expect(summaryOf(1)).toContain('No release has it yet.');
    expect(summaryOf(3, 'v1.34.0')).toContain('No release has it yet.');
  });

  test("is replaced before that release on its line's page", () => {
    const { index } = contextWith('v1.34.0');
    const steps = index.lines('kubernetes').flatMap((line) => stepsOf(index, line).steps);
    expect(steps.map(({ replacedIn }) => replacedIn)).toEqual(['v1.34.0', null, null]);
  });
});

describe('a branch that is ahead of its release', () => {
  function standing([server, client]: string[], [newServer, newClient]: string[]): string[] {
    const context = contextOf({
      releases: [
        kubernetesRelease('v1.36.0', `${server}-0`, { client }),
        kubernetesRelease('release-1.36', `${newServer}-0`, { client: newClient }),
      ],
    });
    return matrixOf(context, projectIn(context, 'kubernetes')).lines.flatMap((line) => [
      line.nextStep?.action ?? '',
      headText({ ...line, matchesEarlier: false }),
    ]);
  }

  test('is merged if it has the whole fix', () => {
    expect(standing(['3.6.8', '3.6.8'], ['3.6.14', '3.6.14'])).toEqual([
      'release',
      'merged, not yet released',
    ]);
  });

  test('is warned of in Backports if it has the fix and is known-bad all the same', () => {
    const context = contextOf({
      releases: [
        kubernetesRelease('v1.36.0', '3.6.8-0'),
        kubernetesRelease('release-1.36', '3.6.14-0'),
      ],
      images: [blankImage('registry.k8s.io/etcd:3.6.14-0', 'missing')],
    });
    expect(backportsView(context, { lines: '1.36' }).lines[0]?.warnings).toEqual([
      expect.stringContaining('release-1.36 has this fix, but is known-bad'),
    ]);
  });

  test.each([
    ['stops short', ['3.5.26', '3.5.26'], ['3.5.29', '3.5.29']],
    ["lacks the client's fix", ['3.5.21', '3.5.0'], ['3.5.33', '3.5.0']],
    ['trades its faults for others', ['3.5.32', '3.6.14'], ['3.6.1', '3.6.14']],
  ])('is not enough if it %s', (_, released, merged) => {
    expect(standing(released, merged)).toEqual([
      'bump',
      'changed since the release, but still needs a fix',
    ]);
  });
});
