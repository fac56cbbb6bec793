import { UserError } from '@/lib/domain/errors';
import type { Report } from '@/lib/document/report';
import { type Endpoint, API_ROOT } from '@/lib/answers/endpoint';
import type { Problem, RequestContext } from '@/lib/answers/request-context';
import type { Asker } from '@/lib/answers/sharing';

interface PageAnswer<T> {
  view?: T;
  /** The mistake in the question. It is not thrown, so that the form can stay on the page. */
  problem?: Problem;
  sharing?: { report: Report | undefined; api: { path: string; name: string } };
}

/** Asks an API route a page's own query. With `fields`, it does so only if one of them is filled in. */
export async function askForPage<T>(
  request: RequestContext,
  endpoint: Endpoint<Asker, T>,
  ...fields: string[]
): Promise<PageAnswer<T>> {
  const query = Object.fromEntries(request.url.searchParams);
  if (fields.length > 0 && !fields.some((name) => query[name]?.trim())) return {};
  try {
    const answer = endpoint.answer(request, query);
    const api = { path: API_ROOT + endpoint.path, name: endpoint.path.slice(1) };
    return { view: await answer.json(), sharing: { report: answer.report?.(), api } };
  } catch (error) {
    if (error instanceof UserError) return { problem: error };
    throw error;
  }
}
