/** A Go module's version without its `v`. Unlike a release's, its pre-release label can be anything. */
const SEMVER = /^(\d{1,15})\.(\d{1,15})\.(\d{1,15})(?:-([\w.-]{1,100}))?(?:\+[\w.-]{1,100})?$/;

export const isSemver = (text: string): boolean => SEMVER.test(text);

const isNumber = (text: string): boolean => /^\d+$/.test(text);

function compareIdentifiers(a: string | undefined, b: string | undefined): number {
  if (a === undefined || b === undefined) return Number(b === undefined) - Number(a === undefined);
  if (isNumber(a) && isNumber(b)) return Number(a) - Number(b);
  return Number(isNumber(b)) - Number(isNumber(a)) || (a < b ? -1 : Number(a > b));
}

function compareLists(a: readonly string[], b: readonly string[]): number {
  const orders = (a.length > b.length ? a : b).map((_, at) => compareIdentifiers(a[at], b[at]));
  return orders.find((order) => order !== 0) ?? 0;
}

/** The order of semver.org. Text that is no version, such as a record's `0`, comes before them all. */
export function compareSemver(a: string, b: string): number {
  const [left, right] = [SEMVER.exec(a), SEMVER.exec(b)];
  if (!left || !right) return Number(left !== null) - Number(right !== null);
  const [leftLabel, rightLabel] = [left[4], right[4]];
  return (
    compareLists(left.slice(1, 4), right.slice(1, 4)) ||
    (leftLabel && rightLabel
      ? compareLists(leftLabel.split('.'), rightLabel.split('.'))
      : Number(!leftLabel) - Number(!rightLabel))
  );
}

/** The highest version that is given for each module, which is the one that Go builds. */
export function highestOf(modules: Iterable<readonly [string, string]>): Map<string, string> {
  const highest = new Map<string, string>();
  for (const [path, version] of modules) {
    const other = highest.get(path);
    if (other === undefined || compareSemver(version, other) >= 0) highest.set(path, version);
  }
  return highest;
}
