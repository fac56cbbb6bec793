import { remembered } from './collections';

const isEmpty = (value: unknown): boolean =>
  (value ?? false) === false || (Array.isArray(value) && value.length === 0);

/**
 * JSON with its fields sorted, and without those that are null, false or an empty list. Stored
 * checksums depend on this form, so it can never change. `lists` spares the work for shared pins.
 */
export function canonicalJson(value: unknown, lists = new Map<unknown[], string>()): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value))
    return remembered(
      lists,
      value,
      () => `[${value.map((each) => canonicalJson(each, lists)).join()}]`,
    );
  const record = value as Record<string, unknown>;
  const fields = Object.keys(record).filter((field) => !isEmpty(record[field]));
  return `{${fields
    .sort()
    .map((field) => `"${field}":${canonicalJson(record[field], lists)}`)
    .join()}}`;
}
