import { z } from 'zod';
import { UserError } from '@/lib/domain/errors';
import { paramsIn } from '@/lib/domain/path-params';
import { toMarkdown } from '@/lib/document/markdown';
import { quoted } from '@/lib/answers/context';
import { parseQuery } from '@/lib/answers/query';
import { type Answer, type Format, API_ROOT } from '@/lib/answers/endpoint';
import type { RequestContext } from '@/lib/answers/request-context';
import { ENDPOINTS } from '@/lib/routes/table';

/** Asks the API route that a request's address names. */
export function askApi(request: RequestContext): { answer: Answer<unknown>; format: Format } {
  const { pathname, searchParams } = request.url;
  for (const endpoint of ENDPOINTS) {
    const values = paramsIn(API_ROOT + endpoint.path.replace(/\{(\w+)\}/g, '[$1]'), pathname);
    if (!values) continue;
    const { format } = parseQuery(
      z.object({ format: z.enum(endpoint.formats).default('json') }),
      searchParams,
    );
    const answer = endpoint.answer(request, { ...Object.fromEntries(searchParams), ...values });
    return { answer, format };
  }
  throw new UserError(`There is no API route ${quoted(pathname)}.`, 'not-found', [
    { label: 'the API reference', path: '/api' },
  ]);
}

export async function renderAnswer(answer: Answer<unknown>, format: Format): Promise<string> {
  if (format === 'csv' && answer.csv) return answer.csv();
  if (format === 'markdown' && answer.report) return toMarkdown(answer.report());
  return JSON.stringify(format === 'report' ? answer.table?.() : await answer.json());
}
