/** `DefaultEtcdImage`, `DEFAULT_ETCD_IMAGE` and `default/etcd.image` have the same three words. */
export const wordsIn = (text: string): string[] =>
  text
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/** Makes a test of whether a text has one of these words. Each is a pattern for a whole word. */
export function anyWord(words: string): (text: string) => boolean {
  const pattern = new RegExp(`^(?:${words.replaceAll(' ', '|')})$`);
  return (text) => wordsIn(text).some((word) => pattern.test(word));
}
