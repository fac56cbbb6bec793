import type { IncomingHttpHeaders } from 'node:http';

const HOST = /^(?:[a-z0-9.-]{1,253}|\[[0-9a-f:]{2,45}\])(?::\d{1,5})?$/i;

/** The request headers that `originOf` reads. */
export const ORIGIN_HEADERS = ['host', 'x-forwarded-host', 'x-forwarded-proto'];

/** The origin that the reader asked for, or null if the request does not name a valid one. */
export function originOf(headers: IncomingHttpHeaders): string | null {
  // Each proxy on the way may add a value, and the first is the one that the reader reached.
  const [host, forwardedHost, scheme] = ORIGIN_HEADERS.map(
    (name) =>
      String(headers[name] ?? '')
        .split(',')[0]
        ?.trim() ?? '',
  );
  const valid = [forwardedHost, host].find((each = '') => HOST.test(each));
  return valid ? `${scheme === 'https' ? 'https' : 'http'}://${valid}` : null;
}
