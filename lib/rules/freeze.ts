import { DEFAULT_PROJECT } from '@/lib/domain/links';
import { compareTags, parseReleaseTag } from '@/lib/domain/release-tag';
import { isOlder, isPrerelease, shiftMinor } from '@/lib/domain/version';
import { sentences } from '@/lib/domain/wording';
import type { FactIndex, Line } from './fact-index';
import { supportState } from './support';

/**
 * Why a code freeze may apply to a line, or null. The dates of a freeze are not read. Kubernetes keeps
 * master frozen after it has cut the release branch, when master is already on the next line.
 * `moreTags` are a checkout's, which may be newer than the data.
 */
export function freezeOf(
  index: FactIndex,
  { project, name: own }: Pick<Line, 'project' | 'name'>,
  day: string,
  moreTags: readonly string[] = [],
): string | null {
  const isKubernetes = project === DEFAULT_PROJECT;
  for (const name of isKubernetes ? [own, shiftMinor(own, -1)] : [own]) {
    const line = index.line(project, name);
    if (line && supportState(index, line, day) !== 'development') return null;
    const tags = [...(line?.tags.map(({ ref }) => ref) ?? []), ...moreTags].flatMap((ref) => {
      const tag = parseReleaseTag(ref);
      return tag ? { ...tag, ref } : [];
    });
    if (tags.some((tag) => !isOlder(tag.line, name) && !isPrerelease(tag.version))) return null;
    const newest = tags
      .filter((tag) => tag.line === name && /-(?:beta|rc)\./.test(tag.version))
      .map(({ ref }) => ref)
      .sort(compareTags)
      .at(-1);
    if (newest)
      return sentences(
        `A code freeze may apply: ${name} is at ${newest}, between its first beta and its release.`,
        isKubernetes && `During a freeze, a pull request merges only with the v${name} milestone.`,
      );
  }
  return null;
}
