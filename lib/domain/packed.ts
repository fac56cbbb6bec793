import { remembered } from './collections';

/**
 * A view as one short string, for a component that runs in the browser. Next writes a component's
 * props into the page and walks them on every render, which is slow for a large object.
 */
export type Packed<View> = string & { readonly view?: View };

/**
 * Lists each distinct value once, parts before the whole. An array becomes the positions of its
 * items. An object becomes the position of its keys, negated, and then those of its values.
 */
export function pack<View>(view: View): Packed<View> {
  const entries: string[] = [];
  const positions = new Map<string, number>();
  const entryOf = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(add);
    const fields = Object.entries(value).filter(([, each]) => each !== undefined);
    return [-1 - add(fields.map(([key]) => key)), ...fields.map(([, each]) => add(each))];
  };
  // Releases share their lists of pins, so most objects are met many times.
  const met = new Map<unknown, number>();
  const add = (value: unknown): number =>
    remembered(met, value, () => {
      const entry = JSON.stringify(entryOf(value));
      return remembered(positions, entry, () => entries.push(entry) - 1);
    });
  add(view);
  return `[${entries.join()}]`;
}

/** About how long it would be as JSON. A stranger's short text can stand for more than memory holds. */
export function unpackedLength(packed: string): number {
  const lengths: number[] = [];
  const lengthAt = (at: number): number => lengths[at < 0 ? -1 - at : at] ?? 1;
  for (const entry of JSON.parse(packed) as unknown[])
    lengths.push(
      Array.isArray(entry)
        ? (entry as number[]).reduce((sum, at) => sum + lengthAt(at), 1)
        : JSON.stringify(entry).length,
    );
  return lengths.at(-1) ?? 0;
}

const blankOf = (keys: string[]): object => Object.fromEntries(keys.map((key) => [key, null]));

/** Equal parts of the result are one object, so it must not be changed. */
export function unpack<View>(packed: Packed<View>): View {
  const values: unknown[] = [];
  const blanks = new Map<string[], object>();
  const valueOf = (parts: number[]): unknown => {
    const first = parts[0] ?? 0;
    if (first >= 0) return parts.map((at) => values[at]);
    const keys = values[-1 - first] as string[];
    // A copy has its shape at once, and a key such as `__proto__` stays a plain field.
    const object: Record<string, unknown> = { ...remembered(blanks, keys, () => blankOf(keys)) };
    keys.forEach((key, at) => (object[key] = values[parts[at + 1] ?? 0]));
    return object;
  };
  for (const entry of JSON.parse(packed) as unknown[])
    values.push(Array.isArray(entry) ? valueOf(entry as number[]) : entry);
  return values.at(-1) as View;
}
