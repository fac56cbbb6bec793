import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { parseReleaseTag } from '@/lib/domain/release-tag';
import { sentences } from '@/lib/domain/wording';
import type { FactIndex, Line } from './fact-index';
import { supportState } from './support';

/** A line's newest tag, if the line is between its first beta and its release. */
function latePrerelease(index: FactIndex, line: Line, day: string): string | undefined {
  const newest = line.tags.at(-1)?.ref;
  const isLate = /-(?:beta|rc)\./.test(parseReleaseTag(newest ?? '')?.version ?? '');
  return isLate && supportState(index, line, day) === 'development' ? newest : undefined;
}

/**
 * Why a code freeze may apply to a line, or null. The dates of a freeze are not read. Kubernetes keeps
 * master frozen after it has cut the release branch, when master is already on the next line.
 */
export function freezeOf(index: FactIndex, line: Line, day: string): string | null {
  const isKubernetes = line.project === DEFAULT_PROJECT;
  for (const each of isKubernetes && line.previous ? [line, line.previous] : [line]) {
    const tag = latePrerelease(index, each, day);
    if (tag)
      return sentences(
        `A code freeze may apply: ${each.name} is at ${tag}, between its first beta and its release.`,
        isKubernetes &&
          `During a freeze, a pull request merges only with the v${each.name} milestone.`,
      );
  }
  return null;
}
