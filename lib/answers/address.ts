import { orNull, UserError } from '@/lib/domain/errors';
import { LIMITS } from '@/lib/domain/limits';
import { FOR_COLON, IN_QUERY, type Moment } from '@/lib/domain/links';
import { IS_PUBLISHED } from '@/lib/domain/published';
import { daySchema } from '@/lib/domain/scalars';
import { frozenContext, momentOf } from './moment';
import { quoted, type ViewContext } from './context';
import type { Lookups, RequestContext } from './request-context';

export interface Address {
  /** Without its `/at/SNAPSHOT` prefix. */
  url: URL;
  /** The snapshot that it asks for, by that prefix or by `?at=`. */
  at: string | null;
}

const NOT_VALID = 'The address is not a valid URL.';

const isDecodable = ({ pathname }: URL): boolean =>
  orNull(() => decodeURIComponent(pathname)) !== null;

/** Next would answer stray slashes with a redirect that drops the snapshot. */
function setPath(url: URL, path: string): void {
  url.pathname = path.replaceAll(FOR_COLON, ':');
  url.pathname = url.pathname.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '');
}

export function parseAddress(target: string): Address {
  if (target.length > LIMITS.urlLength)
    throw new UserError(`The address is too long: the limit is ${LIMITS.urlLength} characters.`);
  const url = target.startsWith('/') ? URL.parse(`http://localhost${target}`) : null;
  if (!url || !isDecodable(url)) throw new UserError(NOT_VALID);

  const [, snapshot, rest = '/'] = /^\/at\/([^/]+)(\/.*)?$/.exec(url.pathname) ?? [];
  setPath(url, snapshot ? rest : url.pathname);
  const carried = snapshot && url.pathname === `/${IN_QUERY}` && url.searchParams.get('path');
  if (carried) {
    setPath(url, carried);
    if (!isDecodable(url)) throw new UserError(NOT_VALID);
    url.searchParams.delete('path');
  }
  const named = snapshot === IN_QUERY ? undefined : snapshot;
  return { url, at: named ?? (url.searchParams.get('at') || null) };
}

/** What an address says of its moment, besides the snapshot. */
export const momentIn = ({ searchParams }: URL): Omit<Moment, 'snapshot'> => ({
  on: searchParams.get('on'),
  failing: searchParams.get('failing'),
  read: searchParams.get('read'),
});

/** The context of a permalink, or why there is none. */
export async function frozenAt(
  lookups: Pick<Lookups, 'snapshot'>,
  { snapshot: id, on, failing, read = null }: Moment,
): Promise<ViewContext | UserError> {
  for (const [name, day] of Object.entries({ on, read }))
    if (day !== null && !daySchema.safeParse(day).success)
      return new UserError(`${name}: ${quoted(day)} is not a date such as 2026-08-23.`);
  // An outage must not read as "this link is dead".
  const index = await lookups.snapshot(id).catch(() => undefined);
  if (index === undefined)
    return new UserError(
      `${IS_PUBLISHED ? 'Its data could not be loaded' : 'The database cannot be reached'}, so this snapshot cannot be read now. Try again shortly.`,
      'unavailable',
    );
  if (!index)
    return new UserError(
      `There is no snapshot ${quoted(id)} here. The link may be cut short, or from another installation.`,
      'not-found',
    );
  try {
    return frozenContext(index, on, failing, read);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}

/** The snapshot that an address shows: the one that it names, or else the live one. */
export async function chooseSnapshot(
  { url, at }: Address,
  lookups: Pick<Lookups, 'snapshot'>,
  live: () => ViewContext | Promise<ViewContext>,
): Promise<Pick<RequestContext, 'url' | 'context' | 'moment' | 'isFrozen' | 'problem'>> {
  const asked = momentIn(url);
  const frozen = at === null ? null : await frozenAt(lookups, { snapshot: at, ...asked });
  if (frozen === null || frozen instanceof UserError) {
    const context = await live();
    return { url, context, moment: momentOf(context), isFrozen: false, problem: frozen };
  }
  const moment = { snapshot: frozen.index.facts.id, ...asked };
  return { url, context: frozen, moment, isFrozen: true, problem: null };
}
