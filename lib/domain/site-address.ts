import { UserError } from './errors';

/** A site's address, without a slash at its end. */
export function parseSiteUrl(text: string, option = '--url'): string {
  const url = URL.parse(text.trim());
  // The text is not repeated in a message, because it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError(
      `${option} must be an http or https address, such as https://example.github.io/etcd-skew.`,
    );
  if (url.username || url.password || url.search || url.hash)
    throw new UserError(`${option} must have no user, password, query or fragment.`);
  const path = url.pathname
    .replace(/\/index\.html$/, '')
    .replace(/\/+/g, '/')
    .replace(/\/$/, '');
  if (!/^[\w./~%+@-]*$/.test(path))
    throw new UserError(
      `The path in ${option} may have only letters, digits, spaces and - _ . ~ + @.`,
    );
  return url.origin + path;
}
