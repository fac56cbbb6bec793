import { compareText, groupBy } from '@/lib/domain/collections';
import { declarationSchema, type Declaration } from '@/lib/projects/declaration/schema';
import type { NamedRef } from '@/lib/projects/extract/refs';

const RECENT = 30;
const TAG = /^(.*?)(?<![\d.])\d{1,4}\.\d{1,4}\.\d{1,4}(?:-(?:alpha|beta|rc)\.?\d{1,4})?([-+].*)?$/;
const BRANCH =
  /^(|v|(?:release|stable|rel|branch)s?[-/_]v?)\d{1,4}\.\d{1,4}(\.x|-stable|-release)?$/;
const UNFINISHED = /^-(?:alpha|beta|rc|ec|pre|dev|next|nightly|snapshot|test)/i;

function tagPattern(name: string): string | null {
  // A tag such as v1.36 cannot be read, but it shows that those with another prefix are a side product's.
  if (/^v\d+\.\d+$/.test(name)) return 'v{version}';
  const [whole, prefix = '', suffix = ''] = TAG.exec(name) ?? [];
  if (whole === undefined || UNFINISHED.test(suffix)) return null;
  // A build's date keeps its century, so that the pattern takes no other suffix, such as `-ec.1`.
  return `${prefix}{version}${suffix.replace(/(20)\d\d[-.]?\d\d.*|\d+$/, '$1*')}`;
}

function branchPattern(name: string): string | null {
  const [whole, prefix = '', suffix = ''] = BRANCH.exec(name) ?? [];
  return whole === undefined ? null : `${prefix}{line}${suffix}`;
}

/**
 * The pattern of more than half of the recent refs that have one, or null if they are split.
 * The tags of Go submodules count only if there are no others.
 */
function patternOfMost(
  refs: readonly NamedRef[],
  patternOf: (name: string) => string | null,
): string | null | undefined {
  const patterns = refs
    .toSorted((a, b) => compareText(b.date ?? '', a.date ?? ''))
    .flatMap(({ name }) => patternOf(name) ?? []);
  const own = patterns.filter((pattern) => !/\/v\{version/.test(pattern));
  const recent = (own.length > 0 ? own : patterns).slice(0, RECENT);
  if (recent.length === 0) return undefined;
  const groups = [...groupBy(recent, String)];
  return groups.find(([, same]) => same.length > recent.length / 2)?.[0] ?? null;
}

const tagsIn = (refs: readonly NamedRef[]): NamedRef[] => refs.filter(({ kind }) => kind === 'tag');

/** Whether there are tags with versions, but no pattern that fits most of them. */
export const hasMixedTags = (refs: readonly NamedRef[]): boolean =>
  patternOfMost(tagsIn(refs), tagPattern) === null;

type RefNames = Pick<Declaration, 'tags' | 'branches' | 'defaultBranch'>;

/** How a repository names its releases, leaving out whatever is as a declaration assumes. */
export function refNames(refs: readonly NamedRef[], defaultBranch: string | null): RefNames {
  const branches = refs.filter(({ kind }) => kind === 'branch');
  const stated = (
    key: keyof RefNames,
    value: string | null | undefined,
    usual: string[],
  ): RefNames =>
    value && !usual.includes(value) && declarationSchema.shape[key].safeParse(value).success
      ? { [key]: value }
      : {};
  return {
    ...stated('tags', patternOfMost(tagsIn(refs), tagPattern), ['v{version}']),
    ...stated('branches', patternOfMost(branches, branchPattern), ['release-{line}']),
    ...stated('defaultBranch', defaultBranch, ['main', 'master']),
  };
}
