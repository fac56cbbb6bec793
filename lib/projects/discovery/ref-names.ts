import { compareText, groupBy } from '@/lib/domain/collections';
import { declarationSchema, type Declaration } from '@/lib/projects/declaration/schema';
import type { NamedRef } from '@/lib/projects/extract/refs';

const RECENT = 30;
const TAG = /^(.*?)(?<![\d.])\d{1,4}\.\d{1,4}\.\d{1,4}(?:-(?:alpha|beta|rc)\.?\d{1,4})?([-+].*)?$/;
const BRANCH =
  /^(|v|(?:release|stable|rel|branch)s?[-/_]v?)\d{1,4}\.\d{1,4}(\.x|-stable|-release)?$/;
const UNFINISHED = /-(?:alpha|beta|rc|ec\b|pre|dev|next|nightly|snapshot|test)/i;

function tagPattern(name: string): string | null {
  // A tag such as v1.36 cannot be read, but it shows that those with another prefix are a side product's.
  if (/^v\d+\.\d+$/.test(name)) return 'v{version}';
  const [whole, prefix = '', suffix = ''] = TAG.exec(name) ?? [];
  if (whole === undefined) return null;
  // A build's date keeps its century, so that the pattern takes no other suffix, such as `-ec.1`.
  return `${prefix}{version}${suffix.replace(/(20)\d\d[-.]?\d\d.*|\d[\d.]*$/, '$1*')}`;
}

/** A pre-release in a form that a declaration does not know. */
const isUnfinished = ({ name }: NamedRef): boolean => UNFINISHED.test(TAG.exec(name)?.[2] ?? '');

function branchPattern(name: string): string | null {
  const [whole, prefix = '', suffix = ''] = BRANCH.exec(name) ?? [];
  return whole === undefined ? null : `${prefix}{line}${suffix}`;
}

const majorityOf = (patterns: readonly string[]): string | undefined =>
  [...groupBy(patterns, String)].find(([, same]) => same.length > patterns.length / 2)?.[0];

/**
 * The pattern of most of the refs that have one, and of most of the recent ones. Null if there is
 * no such pattern. The tags of Go submodules count only if there are no others.
 */
function patternOfMost(
  refs: readonly NamedRef[],
  patternOf: (name: string) => string | null,
): string | null | undefined {
  const patterns = refs
    .toSorted((a, b) => compareText(b.date ?? '', a.date ?? ''))
    .flatMap(({ name }) => patternOf(name) ?? []);
  if (patterns.length === 0) return undefined;
  const own = patterns.filter((pattern) => !/\/v\{version/.test(pattern));
  const counted = own.length > 0 ? own : patterns;
  const pattern = majorityOf(counted);
  return pattern && pattern === majorityOf(counted.slice(0, RECENT)) ? pattern : null;
}

/** A pattern that would take a pre-release for a release does not fit. */
function patternOfTags(refs: readonly NamedRef[]): string | null | undefined {
  const tags = refs.filter(({ kind }) => kind === 'tag');
  const finished = tags.filter((tag) => !isUnfinished(tag));
  const pattern = patternOfMost(finished, tagPattern);
  return tags.some((tag) => isUnfinished(tag) && tagPattern(tag.name) === pattern) ? null : pattern;
}

/** Whether there are tags with versions, but no pattern that fits most of them. */
export const hasMixedTags = (refs: readonly NamedRef[]): boolean => patternOfTags(refs) === null;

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
    ...stated('tags', patternOfTags(refs), ['v{version}']),
    ...stated('branches', patternOfMost(branches, branchPattern), ['release-{line}']),
    ...stated('defaultBranch', defaultBranch, ['main', 'master']),
  };
}
