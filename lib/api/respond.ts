import { Readable } from 'node:stream';
import { JsonStreamStringify } from 'json-stream-stringify';
import { errorBody, INTERNAL_ERROR, UserError, type ErrorFields } from '@/lib/domain/errors';
import type { Params } from '@/lib/domain/path-params';
import { keepingQuestion } from '@/lib/answers/query';
import { MEDIA_TYPES, API_ROOT } from '@/lib/answers/endpoint';
import { currentRequest, type Problem, type RequestContext } from '@/lib/answers/request-context';
import { ENDPOINTS } from '@/lib/routes/table';
import { askApi, renderAnswer } from './ask';

const CHUNK_LENGTH = 64 * 1024;

export const textResponse = (body: BodyInit, type: string, status = 200): Response =>
  new Response(body, { status, headers: { 'content-type': `${type}; charset=utf-8` } });

const failure = (status: number, error: ErrorFields): Response =>
  Response.json(errorBody(error), { status, headers: { 'cache-control': 'no-cache' } });

function problemResponse({ code, message, status, suggestions }: Problem, url: URL): Response {
  const page = ENDPOINTS.find(({ path }) => API_ROOT + path === url.pathname)?.page;
  return failure(status, {
    code,
    message,
    suggestions: keepingQuestion(suggestions, page, url.searchParams),
  });
}

/**
 * Makes a Next route handler. Whatever goes wrong comes back in the one error shape, except that a
 * handler that `showsProblems` answers for a snapshot that cannot be read.
 */
export const route =
  (
    handle: (request: RequestContext, params: Params) => Response | Promise<Response>,
    { showsProblems = false } = {},
  ) =>
  async (_: Request, props: { params: Promise<object> }): Promise<Response> => {
    const request = currentRequest();
    if (request.problem && !showsProblems) return problemResponse(request.problem, request.url);
    try {
      const response = await handle(request, { ...(await props.params) });
      const control =
        request.isFrozen && response.ok ? 'public, max-age=31536000, immutable' : 'no-cache';
      response.headers.set('cache-control', control);
      return response;
    } catch (error) {
      if (error instanceof UserError) return problemResponse(error, request.url);
      console.error(error);
      return failure(500, INTERNAL_ERROR);
    }
  };

function jsonStream(value: unknown): ReadableStream<Uint8Array> {
  const text = new JsonStreamStringify(value, undefined, undefined, false, CHUNK_LENGTH);
  return Readable.toWeb(Readable.from(text, { objectMode: false })) as ReadableStream<Uint8Array>;
}

export async function answerApi(request: RequestContext): Promise<Response> {
  const { answer, format } = askApi(request);
  const body =
    format === 'json' && answer.lazyJson
      ? jsonStream(answer.lazyJson())
      : await renderAnswer(answer, format);
  return textResponse(body, MEDIA_TYPES[format]);
}
