/** A page has all the detail. The short forms are Markdown and terminal text. */
export type Form = 'page' | 'short';

interface Only<T> {
  only: Form;
  content: T;
}

/** A place for something that the page draws itself, such as a chart. The short forms print its content. */
export interface Slot<T> {
  slot: string;
  content: T;
}

/** Parts of a document, nested at will. What is empty is left out, so `condition && part` works. */
export type Content<T> =
  | T
  | false
  | null
  | undefined
  | ''
  | readonly Content<T>[]
  | { only: Form; content: Content<T> }
  | { slot: string; content: Content<T> };

export const onPage = <T extends unknown[]>(...content: T): Only<T> => ({ only: 'page', content });

export const inShort = <T extends unknown[]>(...content: T): Only<T> => ({
  only: 'short',
  content,
});

export const slot = <T extends unknown[]>(name: string, ...content: T): Slot<T> => ({
  slot: name,
  content,
});

export const isSlot = (part: unknown): part is Slot<unknown> =>
  typeof part === 'object' && part !== null && 'slot' in part;

/** The parts that one form shows, in order. */
export function partsOf<T>(content: Content<T>, form: 'short'): T[];
export function partsOf<T>(content: Content<T>, form: Form): (T | Slot<unknown>)[];
export function partsOf(content: unknown, form: Form): unknown[] {
  if (!content) return [];
  if (Array.isArray(content)) return content.flatMap((each) => partsOf<unknown>(each, form));
  if (typeof content !== 'object') return [content];
  if (isSlot(content) && form === 'short') return partsOf(content.content, form);
  if ('only' in content && 'content' in content)
    return content.only === form ? partsOf(content.content, form) : [];
  return [content];
}
