import { errorBody, UserError } from '@/lib/domain/errors';
import { withQuery, type Query } from '@/lib/domain/links';
import { ENDPOINTS } from '@/lib/routes/table';
import type { RequestContext } from '@/lib/answers/request-context';
import { samplesOf } from '@/lib/answers/samples';
import { API_ROOT } from '@/lib/answers/endpoint';
import { jsonExcerpt, textExcerpt } from './excerpt';
import { OTHER_ROUTES } from './other-routes';

export interface RouteExample {
  /** The path and query to ask for. */
  request: string;
  /** Whether it answers from a snapshot, and so can be frozen. */
  isOfData: boolean;
  /** Its answer in short. Null in a frozen page for what no snapshot holds. */
  answer: string | null;
}

/** Puts each value in the path if that has a place for it, and otherwise in the query. */
function requestTo(route: string, values: Query): string {
  const path = route.replace(/\{(\w+)\}/g, (_, name: string) =>
    encodeURIComponent(values[name] ?? ''),
  );
  const rest = Object.entries(values).filter(([name]) => !route.includes(`{${name}}`));
  return withQuery(path, Object.fromEntries(rest));
}

const given = (values: Query): Record<string, string> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value ?? '']));

/** With no data yet, or no database, the real answer is an error. */
async function orError(answer: () => Promise<string>): Promise<string> {
  try {
    return await answer();
  } catch (error) {
    if (error instanceof UserError) return jsonExcerpt(errorBody(error));
    throw error;
  }
}

/** A request to each route, by its path in the OpenAPI document, and what the route answers to it. */
export async function examplesOf(asker: RequestContext): Promise<Map<string, RouteExample>> {
  const samples = samplesOf(asker.context);
  const examples = new Map<string, RouteExample>();
  for (const endpoint of ENDPOINTS) {
    const [path, values] = [API_ROOT + endpoint.path, endpoint.example(samples)];
    const answer = await orError(async () =>
      jsonExcerpt(await endpoint.answer(asker, given(values)).json()),
    );
    examples.set(path, { request: requestTo(path, values), isOfData: true, answer });
  }
  for (const route of OTHER_ROUTES) {
    const values = route.example(samples);
    const [request, isOfData] = [requestTo(route.path, values), route.input !== null];
    const url = new URL(request, asker.url);
    const answer =
      asker.isFrozen && !isOfData
        ? null
        : await orError(async () =>
            textExcerpt(await route.answer({ ...asker, url }, given(values)), route.gist),
          );
    examples.set(route.path, { request, isOfData, answer });
  }
  return examples;
}
