export type Params = Record<string, string>;

/** The decoded values that `pathname` gives to a pattern's `[name]` and `[...rest]`, if it fits. */
export function paramsIn(pattern: string, pathname: string): Params | null {
  const source = pattern.replace(
    /\[(\.\.\.)?(\w+)\]/g,
    (_, rest: string | undefined, name: string) => `(?<${name}>${rest ? '.+' : '[^/]+'})`,
  );
  const match = new RegExp(`^${source}$`).exec(pathname);
  return match && decodeParams(match.groups ?? {});
}

/** Decodes a path's parameters, and joins the segments of a `[...rest]`. */
export const decodeParams = (params: Record<string, string | string[]>): Params =>
  Object.fromEntries(
    Object.entries(params).map(([name, value]) => [
      name,
      decodeURIComponent([value].flat().join('/')),
    ]),
  );
