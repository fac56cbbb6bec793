import type { IncomingMessage } from 'node:http';
import { UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { isDataPath } from '@/lib/domain/links';

/** A request's target, taken apart. */
export interface Address {
  /** Without `/at/SNAPSHOT`. */
  url: URL;
  origin: string;
  at: string | null;
  /** Data for programs, as against a page for people. */
  isData: boolean;
}

const HOST = /^(?:[a-z0-9.-]{1,253}|\[[0-9a-f:]{2,45}\])(?::\d{1,5})?$/i;

function originOf({ headers, socket }: IncomingMessage): string {
  const host =
    headers.host && HOST.test(headers.host)
      ? headers.host
      : `localhost:${String(socket.localPort)}`;
  return `${headers['x-forwarded-proto'] === 'https' ? 'https' : 'http'}://${host}`;
}

export function addressOf(request: IncomingMessage, publicUrl: string | null): Address {
  const target = request.url ?? '';
  if (target.length > LIMITS.urlLength)
    throw new UserError(`The address is too long: the limit is ${LIMITS.urlLength} characters.`);
  const url = target.startsWith('/') ? URL.parse(`http://site${target}`) : null;
  try {
    if (!url) throw new URIError();
    decodeURIComponent(url.pathname);
  } catch {
    throw new UserError('The address is not a valid URL.');
  }

  const [, snapshot, rest = '/'] = /^\/at\/([^/]+)(\/.*)?$/.exec(url.pathname) ?? [];
  // Next would answer stray slashes with a redirect that drops the snapshot.
  url.pathname = (snapshot ? rest : url.pathname).replace(/\/+/g, '/').replace(/(?<=.)\/$/, '');
  const at = snapshot ?? url.searchParams.get('at');
  return {
    url,
    origin: publicUrl ?? originOf(request),
    at: at === '' ? null : at,
    isData: isDataPath(url.pathname),
  };
}
